"""Pairs as they are read: in order, each side on one line, and not yet cleaned."""

import re
from collections.abc import Iterator

from rennet.corpus.pairs import Corpus, Data, Reading
from rennet.corpus.part import KEEP, Part, Row
from rennet.corpus.parts import languages_of, parts_of
from rennet.errors import Error

_BREAK = re.compile(r"[\t\n-\r\x1c-\x1e\x85\u2028\u2029]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def read(data: Data, reading: Reading = Reading(), *, keep_empty: bool = False) -> Corpus:  # noqa: B008
    """`keep_empty` keeps rows with a blank side, so that outputs stay in line with the files."""
    parts = parts_of(data, reading)
    corpus = Corpus([], [], *languages_of(parts))
    for source, target in pairs_of(parts, keep_empty=keep_empty):
        corpus.sources.append(source)
        corpus.targets.append(target)
    if not corpus:
        raise Error(nothing_in(parts))
    return corpus


def pairs_of(parts: list[Part], *, keep_empty: bool = False) -> Iterator[tuple[str, str]]:
    for part in parts:
        for _, source, target, fate in rows_of(part):
            if fate is KEEP and (keep_empty or (source and target)):
                yield source, target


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
    pieces = _BREAK.split(text.replace("\ufeff", ""))  # joined files leave their marks inside
    return " ".join(filter(None, map(str.strip, pieces)))
