"""A translation memory, which holds what has been translated before, and reading such entries."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rennet.corpus.pairs import Data, Languages, Reading
from rennet.errors import Error, OptionNeeded
from rennet.text.writing import plain
from rennet.translate.result import Match


@dataclass(frozen=True)
class MergedFiles:
    """Each is read alone. In a plain list of paths, two files may be the two sides of one."""

    paths: Sequence[Path]


Entries = Data | Mapping[str, str] | MergedFiles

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


def merged(paths: Sequence[Path] | None) -> MergedFiles | None:
    return MergedFiles(paths) if paths else None


def files_behind(path: Path, languages: Languages) -> list[Path]:
    """What `read_entries` opens for a path: the file, the zip that holds it, or a prefix's two."""
    from rennet.corpus.locate import locate

    if holders := [each for each in (path, *path.parents) if each.exists() and not each.is_dir()]:
        return holders
    with suppress(Error):  # reading will report it
        sides = locate(path, Reading(source_language=languages[0], target_language=languages[1]))
        if isinstance(sides, tuple):
            return [Path(side.name) for side in sides]
    return []


def read_entries(
    data: Entries, languages: Languages, encoding: str | None = None
) -> list[tuple[str, str]]:
    """The pairs of a memory or a glossary, in the direction of a model's languages."""
    from rennet.corpus.locate import in_pairs
    from rennet.corpus.read import read

    if isinstance(data, MergedFiles):
        groups = in_pairs(data.paths)
        return [pair for paths in groups for pair in read_entries(paths, languages, encoding)]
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
