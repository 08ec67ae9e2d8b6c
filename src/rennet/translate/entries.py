"""Reading the pairs of a glossary or a translation memory."""

from collections.abc import Mapping

from rennet.corpus.pairs import Data, Reading

Entries = Data | Mapping[str, str]


def read_entries(data: Entries, reading: Reading) -> list[tuple[str, str]]:
    from rennet.corpus.read import read

    corpus = read(list(data.items()) if isinstance(data, Mapping) else data, reading)
    return list(zip(corpus.sources, corpus.targets, strict=True))
