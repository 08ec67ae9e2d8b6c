"""What a corpus shows about how its text is written. It is stored in the model's manifest."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Literal

import numpy as np
import regex
from pydantic import BaseModel, ConfigDict

from rennet.text.marks import BRACKETS, DOUBLE_QUOTES, paired_marks
from rennet.text.spans import CODE
from rennet.text.writing import (
    ENDED,
    FULL_STOPS,
    LETTER,
    LETTERS,
    LONG_WORD,
    NAME,
    NUMBER,
    TERMINAL,
    plain,
)

# usual: capitals open sentences and names. lower: there are none. kept: a capital is a letter of
# its own (as in Klingon or X-SAMPA), or the script has no case.
Case = Literal["usual", "lower", "kept"]


SAMPLE_CHARACTERS = 2_000_000
SMALL_SAMPLE = 5000  # pairs, for the conventions that most of a corpus must show
MAX_WORDS = 3000
_TAUGHT_SHARE, _TAUGHT_COUNT = 0.015, 20  # of the sources that must have a pair of marks

STOP = regex.compile(rf"(?r) ?[{FULL_STOPS}]$")
_SEVERAL = regex.compile(rf"\p{{Ll}}{{3}} ?[{TERMINAL}] +\p{{Lu}}|[。！？]\p{{L}}")
_INNER_DOT = regex.compile(r"\b(\p{L}{1,5}|\d{1,2})\. +(?=\w)")
_SHORT_WORD = regex.compile(r"\b\p{L}{1,5}+(?![\w'])")
_SMALL_NUMBER = regex.compile(r"\b\d{1,2}\.(?!\d)")
_OPENING_WORD = regex.compile(rf"(?:^|[\n:\"«“„{TERMINAL}])[^\p{{L}}\n]*+\p{{L}}*+")
_INNER_CAPITAL = regex.compile(r"\p{Ll}\p{Lu}")


class Conventions(BaseModel):
    """The defaults suit a corpus of single, ordinary sentences of which nothing else is known."""

    model_config = ConfigDict(frozen=True)

    several_sentences: bool = False  # most sources are passages, so a line is not split
    wordless: bool = False  # sources without a letter, such as numbers, get translated too
    abbreviations: tuple[str, ...] = ()  # without their dot; "0" stands for ordinal numbers
    stop: str = ""  # the full stop, where the model has hardly seen a sentence without an ending

    characters: str = ""  # those that the sources use more than by chance; empty if unknown
    ordinary: tuple[str, ...] = ()  # look like tags or placeholders, but the targets translate them

    marks: str = "'"  # the opening quotes and brackets that are so common that the model knows them
    target_quotes: str = ""  # the targets' usual pair of quotation marks; empty if unknown
    spaced_marks: str = ""  # punctuation that the targets set off by a space, as `:` in French

    source_case: Case = "usual"
    target_case: Case = "usual"
    passes_capital: bool = False  # a target nearly always opens with one where its source does
    source_titles: bool = False  # the sources have labels In Title Case, so the model reads it
    target_titles: bool | None = None  # likewise the targets; None if unknown
    words: str = ""  # the commonest source words as spelt inside a sentence, between spaces
    target_names: str = ""  # likewise, the target words that keep a capital there

    copies_numbers: bool = False  # the targets mostly have the sources' numbers as they are
    copies_names: bool = False  # and likewise their capitalised words,
    translated_names: str = ""  # but not these

    confidence: tuple[float, ...] = ()  # a weight for each feature; empty before calibration


def learn_conventions(
    sources: Sequence[str], targets: Sequence[str], job: str, *, earlier: Conventions | None = None
) -> Conventions:
    """The conventions of a corpus. `earlier` are those of the model that is being adapted to it."""
    stride = 1 + sum(map(len, sources)) // SAMPLE_CHARACTERS
    text = "\n".join(map(plain, sources[::stride]))
    copying = _copying(sources[::stride], targets[::stride]) if job == "sentences" else {}
    copying["target_quotes"] = _usual_quotes(targets[::stride])
    stride = 1 + len(sources) // SMALL_SAMPLE
    pairs = list(zip(map(plain, sources[::stride]), map(plain, targets[::stride]), strict=True))
    conventions = Conventions(
        source_case=_case([source for source, _ in pairs]),
        target_case=_case([target for _, target in pairs]) if job == "sentences" else "kept",
    )
    if job == "sentences" and pairs:
        conventions = conventions.model_copy(update=_of_sentences(text, pairs) | copying)
    return _merged(earlier, conventions) if earlier else conventions


def _of_sentences(text: str, pairs: list[tuple[str, str]]) -> dict[str, object]:
    target_words = _spellings("\n".join(target for _, target in pairs))
    wordless = sum(not LETTER.search(source) and source != target for source, target in pairs)
    return {
        "several_sentences": sum(bool(_SEVERAL.search(s)) for s, _ in pairs) > 0.6 * len(pairs),
        "wordless": wordless > 0.02 * len(pairs),
        "abbreviations": _abbreviations(text),
        "stop": _stop(pairs),
        "characters": _characters(text),
        "ordinary": _ordinary(pairs),
        "passes_capital": fmean([t[:1].isupper() for s, t in pairs if s[:1].isupper()] or [0])
        > 0.9,
        "source_titles": _has_titles([source for source, _ in pairs]),
        "target_titles": _has_titles([target for _, target in pairs]),
        "marks": _marks([source for source, _ in pairs]),
        "spaced_marks": _spaced_marks("\n".join(target for _, target in pairs)),
        "words": " ".join(_spellings(text)),
        "target_names": " ".join(word for word in target_words if not word.islower()),
    }


def _copying(sources: Sequence[str], targets: Sequence[str]) -> dict[str, object]:
    """Each name counts once, so that neither Tom nor a country's name decides for all of them."""
    names: Counter[str] = Counter()
    numbers = 0
    for source, target in zip(sources, targets, strict=True):
        for number in NUMBER.findall(source):
            numbers += (1 if number in target else -1) * (len(number) > 2 and number.isdigit())
        if not source[1:].islower():
            for name in NAME.findall(_OPENING_WORD.sub(" ", source)):
                names[name] += 1 if name in target else -1
    translated = sorted(plain(name) for name, balance in names.items() if balance <= 0)
    copies = len(translated) < 0.6 * len(names)
    return {
        "copies_numbers": numbers > 0,
        "copies_names": copies,
        "translated_names": " ".join(translated) if copies else "",
    }


def _merged(earlier: Conventions, conventions: Conventions) -> Conventions:
    """An adapted model still knows its first corpus, which is mostly the larger."""

    def union(first: Sequence[str], second: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*first, *second]))

    def case(before: Case, now: Case) -> Case:
        """A list of terms in lower case says nothing of how sentences are written."""
        return before if now == "lower" and not conventions.stop else now

    update = {
        "source_case": case(earlier.source_case, conventions.source_case),
        "target_case": case(earlier.target_case, conventions.target_case),
        "abbreviations": union(earlier.abbreviations, conventions.abbreviations),
        "ordinary": union(earlier.ordinary, conventions.ordinary),
        "characters": "".join(union(earlier.characters, conventions.characters)),
        "words": " ".join(union(earlier.words.split(), conventions.words.split())),
        "target_names": " ".join(
            union(earlier.target_names.split(), conventions.target_names.split())
        ),
        "copies_numbers": earlier.copies_numbers or conventions.copies_numbers,
        "copies_names": earlier.copies_names or conventions.copies_names,
        "translated_names": " ".join(
            union(earlier.translated_names.split(), conventions.translated_names.split())
        ),
        "marks": "".join(union(earlier.marks, conventions.marks)),
        "target_quotes": conventions.target_quotes or earlier.target_quotes,
        "spaced_marks": "".join(union(earlier.spaced_marks, conventions.spaced_marks)),
        "source_titles": earlier.source_titles or conventions.source_titles,
        "target_titles": earlier.target_titles or conventions.target_titles,
        "confidence": earlier.confidence,
    }
    return conventions.model_copy(update=update)


def _case(lines: list[str]) -> Case:
    cased = [line for line in lines if line.lower() != line.upper()]
    if len(cased) <= len(lines) / 2:
        return "kept"
    if all(line.islower() for line in cased):
        return "lower"
    odd = sum(line.isupper() or bool(_INNER_CAPITAL.search(line)) for line in cased)
    opened = sum(not next(c for c in line if c.lower() != c.upper()).islower() for line in cased)
    return "usual" if odd < 0.2 * len(cased) and opened > 0.8 * len(cased) else "kept"


def _spellings(text: str) -> list[str]:
    """The commonest words, each as it is mostly spelt where no sentence opens."""
    usual: dict[str, str] = {}
    for word, _ in Counter(LETTERS.findall(_OPENING_WORD.sub(" ", text))).most_common(MAX_WORDS):
        if word.lower() != word.upper():
            usual.setdefault(word.lower(), word)
    return list(usual.values())


def _abbreviations(text: str) -> tuple[str, ...]:
    """Short words that mostly come with a dot, and with more of the sentence after it."""
    dotted = Counter("0" if word.isdigit() else word for word in _INNER_DOT.findall(text))
    seen = Counter(_SHORT_WORD.findall(text))
    seen["0"] = len(_SMALL_NUMBER.findall(text))
    return tuple(
        sorted(
            word
            for word, count in dotted.items()
            if count > 0.6 * seen[word] and (count > 2 or len(word) <= 3)
        )
    )


def _stop(pairs: list[tuple[str, str]]) -> str:
    """The sources' full stop, unless the corpus itself teaches what to do without an ending."""
    open_ended = [target for source, target in pairs if not ENDED.search(source)]
    closed_anyway = sum(bool(ENDED.search(target)) for target in open_ended)
    if len(open_ended) > 0.05 * len(pairs) or closed_anyway > max(10, len(open_ended) / 2):
        return ""
    stops = Counter(match[0] for source, _ in pairs if (match := STOP.search(source)))
    return str(stops.most_common(1)[0][0]) if stops else ""


def _has_titles(lines: list[str]) -> bool:
    """Whether many lines give every longer word a capital, even one that mostly has none."""
    counts = Counter(word for line in lines for word in LONG_WORD.findall(line)[1:])
    rows = (words[1:] for line in lines if all(map(str.istitle, words := LONG_WORD.findall(line))))
    titles = sum(any(counts[w.lower()] > counts[w] / 2 for w in words) for words in rows)
    return titles > _TAUGHT_SHARE * len(lines)


def _marks(sources: list[str]) -> str:
    """Where quotes are common, a rarer kind of them is understood too."""
    counts = Counter(
        mark for text in sources for mark in {text[at] for at, _ in paired_marks(text)}
    )
    least = max(_TAUGHT_SHARE * len(sources), _TAUGHT_COUNT)
    quotes = sum(count for mark, count in counts.items() if mark not in BRACKETS)
    rare = least / 10 if quotes >= least else least
    return "".join(sorted(m for m, n in counts.items() if n >= (least if m in BRACKETS else rare)))


def _usual_quotes(targets: Sequence[str]) -> str:
    """The opening and the closing mark, each with any space that stands on its inner side."""
    counts = Counter(
        (text[start] + gap, gap + text[end])
        for text in targets
        for start, end in paired_marks(text)
        if text[start] in DOUBLE_QUOTES
        for gap in [text[start + 1] * text[start + 1].isspace()]
    )
    return next(("".join(marks) for marks, count in counts.most_common(1) if count > 2), "")


def _spaced_marks(text: str) -> str:
    """A narrow mark with a space before it, or a wide one with a space after it."""
    narrow = (mark for mark in ":;," if 2 * text.count(f" {mark}") > text.count(mark))
    wide = (
        m
        for m in "。！？，；："
        if 2 * text.count(f"{m} ") > text.count(m) - text.count(f"{m}\n") + 2
    )
    return "".join([*narrow, *wide])


def _characters(text: str) -> str:
    """The characters that come often enough for a model to learn them."""
    counts = np.bincount(np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32))
    return "".join(map(chr, np.flatnonzero(counts > len(text) // 100_000))).replace("\n", "")


def _ordinary(pairs: list[tuple[str, str]]) -> tuple[str, ...]:
    """What would be protected, were it not that the corpus shows it to be part of the language.

    A sign that opens many such spans is a letter there, as ` or $ can be, and stands for them all.
    """
    balance: Counter[str] = Counter()
    for source, target in pairs:
        for match in CODE.finditer(source):
            balance[match[0]] += -1 if match[0] in target else 1
    signs: Counter[str] = Counter()
    for span, count in balance.items():
        signs[span[0]] += 1 if count > 0 else -1
    letters = {sign for sign, count in signs.items() if count >= 5 and not sign.isalnum()}
    spans = {span for span, count in balance.most_common(MAX_WORDS) if count >= 3}
    return tuple(sorted(letters | spans))
