"""Hypotheses scored against references, with the BLEU tokeniser that suits their language."""

import string
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import regex

from rennet.errors import Error
from rennet.scoring.metrics import BLEU, CHRF, CHRF_PLUS, EXACT, SYMBOL_ERROR, Array, Metric
from rennet.tokens.symbols import are_spaced

# The others need MeCab or a download.
TOKENIZERS = ("13a", "intl", "zh", "char", "none")

_BY_LANGUAGE = {
    **dict.fromkeys(("zh", "zho", "chi", "cmn", "yue", "wuu", "lzh"), "zh"),
    **dict.fromkeys(("ja", "jpn", "ko", "kor"), "char"),
}
# Scripts in which spaces do not mark off words, or mark off whole phrases as in Korean.
_UNSPACED = (
    r"[\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Yi}]"
)
_TOKENIZER_SAMPLE = 200
_CHRF_ORDER, _CHRF_WORD_ORDER = 6, 2


class Scores:
    """Scores from 0 to 100. Each is worked out when it is first read."""

    def __init__(
        self, hypotheses: Sequence[str], references: Sequence[str], tokenizer: str
    ) -> None:
        self.hypotheses = list(hypotheses)
        self.references = list(references)
        self.tokenizer = tokenizer

    @property
    def bleu(self) -> float:
        return self.value(BLEU)

    @property
    def chrf(self) -> float:
        return self.value(CHRF)

    @property
    def bleu_signature(self) -> str:
        return self._bleu[1]

    @property
    def chrf_signature(self) -> str:
        return self.signature(CHRF)

    def signature(self, metric: Metric) -> str:
        """sacreBLEU's account of how BLEU, chrF or chrF++ was worked out."""
        from sacrebleu.metrics import chrf

        if metric is BLEU:
            return self._bleu[1]
        words = _CHRF_WORD_ORDER if metric is CHRF_PLUS else 0
        return str(chrf.CHRF(word_order=words, references=[self.references[:1]]).get_signature())

    def value(self, metric: Metric) -> float:
        return float(metric.formula(self.statistics(metric).sum(axis=0)))

    def statistics(self, metric: Metric) -> Array:
        """What `metric.formula` needs, [sentence, statistic]."""
        if metric is BLEU:
            return self._bleu[0]
        if metric is CHRF:
            return self._chrf
        if metric is CHRF_PLUS:
            return np.hstack([self._chrf, self._words])
        if metric is SYMBOL_ERROR:
            return self._edits
        counted = self._same if metric is EXACT else 1 - self._same
        return np.column_stack([counted, np.ones_like(counted)])

    @cached_property
    def _bleu(self) -> tuple[Array, str]:
        """A pair at a time, as sacreBLEU would hold the n-grams of every reference at once."""
        from sacrebleu.metrics import bleu

        scorer = bleu.BLEU(tokenize=self.tokenizer, force=True)
        pairs = zip(self.hypotheses, self.references, strict=True)
        found = (scorer.corpus_score([one], [[other]]) for one, other in pairs)
        rows = [[each.sys_len, each.ref_len, *each.counts, *each.totals] for each in found]
        return np.array(rows, dtype=np.float64), str(scorer.get_signature())

    @cached_property
    def _chrf(self) -> Array:
        return self._matches(_character_ngrams)

    @cached_property
    def _words(self) -> Array:
        return self._matches(_word_ngrams)

    def _matches(self, ngrams: Callable[[str], list[Counter[str]]]) -> Array:
        """For each order, the n-grams of the hypothesis, of the reference and of both."""
        rows = [
            [
                (written.total() * bool(wanted), wanted.total(), (written & wanted).total())
                for written, wanted in zip(ngrams(one), ngrams(other), strict=True)
            ]
            for one, other in zip(self.hypotheses, self.references, strict=True)
        ]
        return np.array(rows, dtype=np.float64).reshape(len(rows), -1)

    @cached_property
    def _same(self) -> Array:
        pairs = zip(self.hypotheses, self.references, strict=True)
        return np.array([one.split() == other.split() for one, other in pairs], dtype=np.float64)

    @cached_property
    def _edits(self) -> Array:
        from rapidfuzz.distance import Levenshtein

        pairs = zip(self.hypotheses, self.references, strict=True)
        symbols = str.split if are_spaced(self.references) else str.strip
        split = ((symbols(one), symbols(other)) for one, other in pairs)
        rows = [(Levenshtein.distance(one, other), len(other)) for one, other in split]
        return np.array(rows, dtype=np.float64)


def _character_ngrams(text: str) -> list[Counter[str]]:
    from sacrebleu.metrics.helpers import extract_all_char_ngrams

    return extract_all_char_ngrams(text, _CHRF_ORDER)


def _word_ngrams(text: str) -> list[Counter[str]]:
    """chrF++ cuts one mark of punctuation off each word: from its end, or else from its start."""
    from sacrebleu.metrics.helpers import extract_word_ngrams

    words: list[str] = []
    for word in text.split():
        cut = -1 if word[-1] in string.punctuation else int(word[0] in string.punctuation)
        words += filter(None, (word[:cut], word[cut:]))
    return [extract_word_ngrams(words, order + 1) for order in range(_CHRF_WORD_ORDER)]


def score(
    hypotheses: Sequence[str],
    references: Sequence[str],
    *,
    language: str | None = None,
    tokenize: str | None = None,
) -> Scores:
    """Score one hypothesis for each reference. `language` is that of the references."""
    check_tokenizer(tokenize)
    if len(hypotheses) != len(references):
        raise Error(
            f"There are {len(hypotheses):,} translations for {len(references):,} references. "
            "Give one for each."
        )
    if not references:
        raise Error("There is nothing to score. Give at least one pair.")
    return Scores(hypotheses, references, tokenize or choose_tokenizer(language, references))


def check_tokenizer(name: str | None) -> None:
    if name is not None and name not in TOKENIZERS:
        raise Error(f"There is no tokeniser {name!r}. Choose one of: {', '.join(TOKENIZERS)}.")


def choose_tokenizer(language: str | None, references: Sequence[str]) -> str:
    """By the language tag, else by the script. Romanised text has words, whatever its tag."""
    text = "".join(references[:: len(references) // _TOKENIZER_SAMPLE + 1])
    letters, han, unspaced = (
        len(regex.findall(script, text)) for script in (r"\p{L}", r"\p{Han}", _UNSPACED)
    )
    tagged = _BY_LANGUAGE.get(regex.split("[-_]", (language or "").lower())[0])
    if tagged and han + unspaced > 0.02 * letters:
        return tagged
    if han + unspaced <= 0.25 * letters:
        return "13a"
    return "char" if unspaced > 0.1 * han else "zh"
