"""Tables whose rows name their own languages, as in `French,English,Il pleut.,It rains.`"""

from collections.abc import Sequence
from functools import lru_cache, partial

from rennet.corpus.direction import wanted
from rennet.corpus.pairs import KEEP, Fate, Reading, Row
from rennet.corpus.readers.columns import ChosenColumns, choose_columns
from rennet.corpus.readers.header import language_columns, read_heading
from rennet.corpus.readers.sides import Sides, offered_languages
from rennet.formats.languages import matches

Rows = Sequence[Sequence[str]]


class Phrasebook:
    """Turns each row so that its source comes first."""

    def __init__(
        self, name: str, named: dict[int, int], sample: Rows, reading: Reading, *, is_whole: bool
    ) -> None:
        """`named` has, for each of the two columns of text, the column that names its language."""
        self.named = list(named.values())
        self._heading = lru_cache(maxsize=4096)(partial(read_heading, reading=reading))
        asked = [language for language in wanted(reading) if language]
        usable = (tags for tags in map(self._languages, sample) if all(tags))
        offered = offered_languages(usable, asked, None)
        if len(asked) == 2 and not is_whole:  # their rows may come later
            offered += [language for language in asked if not matches(language, offered)]
        self._sides = Sides(name, offered, reading, None)
        first, second = named
        self.columns = ChosenColumns(first, second, self._sides.languages)

    def turned(self, line: int, first: str, second: str, cells: Sequence[str]) -> Row:
        tags = self._languages(cells)
        sides = [self._sides[tag] for tag in tags if all(tags)]
        if sides == [1, 0]:
            return line, second, first, KEEP
        return line, first, second, KEEP if sides == [0, 1] else Fate.LANGUAGE_PAIR

    def _languages(self, cells: Sequence[str]) -> tuple[str | None, ...]:
        return tuple(self._heading("".join(cells[i : i + 1])).language for i in self.named)


def find_phrasebook(
    name: str, header: Sequence[str], sample: Rows, reading: Reading, *, is_whole: bool
) -> Phrasebook | None:
    """None for an ordinary table. `is_whole` says that the sample has all of the rows."""
    named = language_columns(sample, reading)
    if not named:
        return None

    def without_names(cells: Sequence[str]) -> list[str]:
        return ["" if i in named and not reading.columns else c for i, c in enumerate(cells)]

    rows = list(map(without_names, sample))
    choice = choose_columns(name, without_names(header), rows, Reading(columns=reading.columns))
    texts = [choice.source, choice.target]
    headings = dict(enumerate(read_heading(cell, reading) for cell in header))
    if set(texts) & set(named) or all(i in headings and headings[i].language for i in texts):
        return None  # each of those columns holds one language, whatever the rows say

    def order(place: int) -> tuple[int, int]:
        role = headings[place].role if place in headings else None
        return {"source": 0, "target": 2}.get(role or "", 1), place

    language_of = dict(zip(sorted(texts, key=order), sorted(named, key=order), strict=True))
    return Phrasebook(name, {i: language_of[i] for i in texts}, sample, reading, is_whole=is_whole)
