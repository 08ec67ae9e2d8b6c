"""A translation memory: what has been translated before."""

from collections.abc import Iterable

from rennet.translate.result import Match
from rennet.translate.writing import plain

NEAR = 0.7  # the least similarity of a near match


class Memory:
    """Of two entries for one source, the later wins."""

    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        self._entries = {plain(source): (source, target) for source, target in entries}
        self._keys = list(self._entries)

    def exact(self, text: str) -> str | None:
        entry = self._entries.get(plain(text))
        return entry[1] if entry else None

    def nearest(self, text: str) -> Match | None:
        """Similarity is the share of their characters that two texts have in common, in order."""
        if entry := self._entries.get(key := plain(text)):
            return Match(*entry, 1.0)
        from rapidfuzz import fuzz, process

        found = process.extractOne(key, self._keys, scorer=fuzz.ratio, score_cutoff=100 * NEAR)
        return (
            Match(*self._entries[found[0]], min(round(found[1] / 100, 3), 0.999)) if found else None
        )
