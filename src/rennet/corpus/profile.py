"""The few statistics of a corpus that training's choices rest on."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import regex

from rennet.config import Job
from rennet.corpus.pairs import Corpus
from rennet.tokens.preparation import foldable
from rennet.tokens.symbols import are_short, are_spaced

FEW_PAIRS = 1000
_SAMPLE = 20_000
_BYTES_A_PIECE = 4.0
_ENDED, _HAN = regex.compile(r"[\p{Sentence_Terminal}…]$"), regex.compile(r"\p{Han}")


def sample(texts: Sequence[str], count: int = _SAMPLE) -> Sequence[str]:
    """At most `count` texts, evenly spread."""
    return texts[:: math.ceil(len(texts) / count) or 1]


@dataclass(frozen=True)
class Profile:
    pairs: int
    job: Job
    target_pieces: int  # in the whole corpus; an estimate
    fold: str
    relevance: float = 1.0  # the share of those pieces that are like the main corpus's

    @classmethod
    def of(cls, corpus: Corpus, job: Job | None = None) -> Self:
        sources, targets = sample(corpus.sources), sample(corpus.targets)
        job, text = job or _job(sources, targets), " ".join(targets)
        if job == "words":
            pieces: float = len(text.split() if are_spaced(targets) else text)
        else:
            pieces = len(text.encode()) / _BYTES_A_PIECE
        fold = foldable(sources) if job == "sentences" else ""
        return cls(len(corpus), job, round((1 + pieces / len(targets)) * len(corpus)), fold)

    def grown(self, factor: float, relevant: float) -> Self:
        """That of an epoch which has so many times the text, and so many of the relevant text."""
        pieces = round(factor * self.target_pieces)
        return replace(self, target_pieces=pieces, relevance=relevant / factor)


def _job(sources: Sequence[str], targets: Sequence[str]) -> Job:
    """A list of words or names has short sources, hardly any full stops, and either single
    words on both sides or spaced symbols on one."""

    def share(test: Callable[[str], bool], texts: Sequence[str]) -> float:
        return sum(map(test, texts)) / len(texts)

    def is_symbols(text: str) -> bool:
        symbols = text.split()
        return len(symbols) > 1 and are_short(symbols)

    def is_single(text: str) -> bool:
        return text.count(" ") < 2 and len(_HAN.findall(text)) < 8

    short = share(lambda text: len(text) <= 40 and not _ENDED.search(text), sources) > 0.9
    short &= share(lambda text: not _ENDED.search(text), targets) > 0.5  # `?` may be a symbol
    single = share(is_single, targets) > 0.9
    single &= share(is_single, sources) > 0.9 or share(is_symbols, sources) > 0.8
    return "words" if short and (single or share(is_symbols, targets) > 0.8) else "sentences"
