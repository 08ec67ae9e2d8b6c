"""From DATA to pairs: in order, all in one direction, each side on one line, not yet cleaned."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import chain, compress
from pathlib import Path
from typing import Any

from rennet.corpus.direction import Following, labels, wanted
from rennet.corpus.locate import readers_of
from rennet.corpus.pairs import KEEP, Corpus, Data, Fate, Languages, Part, Reading, Row, swapped
from rennet.corpus.statistics import PairStatistics
from rennet.errors import Error

_BREAK = re.compile(r"[\t\n-\r\x1c-\x1e\x85\u2028\u2029]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


Rewrite = Callable[[str, str], tuple[str, str] | None]


@dataclass(frozen=True)
class RawPairs:
    """Every row that was read for a training run, usable or not, and the statistics of each."""

    corpus: Corpus
    statistics: PairStatistics

    def select(self, fate: Fate) -> Corpus:
        chosen, corpus = (self.statistics.fates == fate).tolist(), self.corpus
        sources, targets = (list(compress(s, chosen)) for s in (corpus.sources, corpus.targets))
        return replace(corpus, sources=sources, targets=targets)


def read_pairs(
    data: Data,
    dev: Data | None,
    reading: Reading,
    *,
    rewrite: Rewrite | None = None,
    progress: Callable[[int], None] | None = None,
) -> RawPairs:
    """The training data, and then any dev data. `progress` is told the count of pairs so far.

    `rewrite` is a preset's own preparation of a pair; None from it drops the pair.
    """
    parts = parts_of(data, reading)
    dev_parts = [] if dev is None else parts_of(dev, following(reading, languages_of(parts)))
    corpus, statistics = Corpus([], [], *languages_of(parts + dev_parts)), PairStatistics()
    for number, part in enumerate(parts + dev_parts):
        if number == len(parts):
            statistics.dev_start = len(statistics)
        rows = _rewritten(rows_of(part), rewrite) if rewrite else rows_of(part)
        for sources, targets in statistics.add(part, rows):
            corpus.sources += sources
            corpus.targets += targets
            if progress:
                progress(len(statistics))
    return RawPairs(corpus, statistics)


def _rewritten(rows: Iterator[Row], rewrite: Rewrite) -> Iterator[Row]:
    for line, source, target, fate in rows:
        if fate is not KEEP or not (source and target):
            yield line, source, target, fate
        elif pair := rewrite(source, target):
            yield line, pair[0].strip(), pair[1].strip(), KEEP
        else:
            yield line, source, target, Fate.OUTSIDE_THE_PRESET


def read(data: Data, reading: Reading = Reading(), *, keep_empty: bool = False) -> Corpus:  # noqa: B008
    """`keep_empty` keeps rows with a blank side, so that outputs stay in line with the files."""
    parts = parts_of(data, reading)
    corpus = Corpus([], [], *languages_of(parts))
    for part in parts:
        numbers = []
        for number, source, target in _usable(part, keep_empty=keep_empty):
            numbers.append(number)
            corpus.sources.append(source)
            corpus.targets.append(target)
        corpus.contexts += [part.contexts.get(number, "") for number in numbers]
    if not corpus:
        raise Error(nothing_in(parts))
    return corpus


def pairs_of(parts: list[Part], *, keep_empty: bool = False) -> Iterator[tuple[str, str]]:
    for part in parts:
        for _, source, target in _usable(part, keep_empty=keep_empty):
            yield source, target


def _usable(part: Part, *, keep_empty: bool) -> Iterator[tuple[int, str, str]]:
    for number, (_, source, target, fate) in enumerate(rows_of(part)):
        if fate is KEEP and (keep_empty or (source and target)):
            yield number, source, target


def nothing_in(parts: list[Part]) -> str:
    names = ", ".join(part.name for part in parts)
    return f"No pair in {names} is usable: each is untranslated, unfinished or has an empty side."


def rows_of(part: Part) -> Iterator[Row]:
    for line, source, target, fate in part.rows:
        source, target = source.strip(), target.strip()
        if not (source.isprintable() and target.isprintable()):
            if _SURROGATE.search(source + target):
                raise Error(f"{part.name}, line {line}: half of a character (a lone surrogate).")
            source, target = _one_line(source), _one_line(target)
        yield line, source, target, fate


def _one_line(text: str) -> str:
    """Each line break or tab, with the spaces around it, becomes one space."""
    pieces = _BREAK.split(text.replace("\ufeff", ""))  # joined files leave byte-order marks inside
    return " ".join(filter(None, map(str.strip, pieces)))


def parts_of(data: Data, reading: Reading) -> list[Part]:
    """Everything that can be refused from the start of the files is refused here."""
    items: Iterator[Any] = iter([data] if isinstance(data, str | os.PathLike) else data)
    first = next(items, None)
    if first is None:
        raise Error("There is no data: give at least one file, or some pairs.")
    if not isinstance(first, str | os.PathLike):
        rows = _given_rows(chain([first], items))
        rows = swapped(rows) if reading.reverse else rows
        return [Part("the pairs given", "pairs", wanted(reading), rows, aligned_by_place=True)]
    parts = []
    for reader in readers_of([Path(item) for item in (first, *items)], reading):
        parts.append(reader(reading))
        reading = following(reading, parts[-1].languages)
    source, target = languages_of(parts)
    if source and target and not any(parts[0].languages):
        parts[0].warnings.append(
            f"{parts[0].name} does not name its languages, and is taken as {source} to {target}, "
            "like the rest. If it is not, give --from and --to."
        )
    return parts


def languages_of(parts: list[Part]) -> Languages:
    source, target = (
        next(filter(None, (part.languages[i] for part in parts)), None) for i in (0, 1)
    )
    return source, target


def following(reading: Reading, languages: Languages) -> Reading:
    """The reading of further data, which must be in the languages of the data so far."""
    if not any(languages):
        return reading
    source, target = labels(*languages, reading)
    return Following(**{**asdict(reading), "source_language": source, "target_language": target})


def as_trained(reading: Reading, languages: Languages) -> Reading:
    """Unless the user says otherwise, data that names its languages is read in a model's."""
    told = reading.source_language or reading.target_language or reading.reverse
    return reading if told else following(reading, languages)


def _given_rows(pairs: Iterable[Any]) -> Iterator[Row]:
    for number, pair in enumerate(pairs, 1):
        ordered = isinstance(pair, Iterable) and not isinstance(pair, str | Mapping | set)
        sides = ["" if side is None or side != side else side for side in pair] if ordered else []
        if len(sides) != 2 or not all(isinstance(side, str) for side in sides):
            raise Error(f"Pair {number} is not two strings, source and target: {pair!r:.80}")
        yield number, str(sides[0]), str(sides[1]), KEEP
