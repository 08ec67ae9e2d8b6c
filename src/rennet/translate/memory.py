"""A translation memory, which holds what has been translated before, and reading such entries."""

from collections.abc import Iterable, Mapping, Sequence

from rennet.corpus.pairs import Data, Languages, Reading
from rennet.errors import Error, OptionNeeded
from rennet.text.writing import plain
from rennet.translate.result import Match

Entries = Data | Mapping[str, str]

NEAR = 0.7  # the least similarity of a near match


class TranslationMemory:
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

    def nearest_to_any(self, text: str, sentences: Sequence[str]) -> Match | None:
        """The nearest entry to a whole text, or failing that to one of its sentences."""
        if whole := self.nearest(text):
            return whole
        matches = filter(None, map(self.nearest, dict.fromkeys(sentences)))
        return max(matches, key=lambda match: match.similarity, default=None)


def read_entries(
    data: Entries, languages: Languages, encoding: str | None = None
) -> list[tuple[str, str]]:
    """The pairs of a memory or a glossary, in the direction of a model's languages."""
    from rennet.corpus.read import read

    reading = Reading(source_language=languages[0], target_language=languages[1], encoding=encoding)
    try:
        corpus = read(list(data.items()) if isinstance(data, Mapping) else data, reading)
    except OptionNeeded as error:
        if error.option == "--encoding":
            raise
        raise Error(  # only the commands that read a corpus have the other options
            f"{error.cause} Save it as text with two columns: each source, a tab, and its target."
        ) from None
    return list(zip(corpus.sources, corpus.targets, strict=True))
