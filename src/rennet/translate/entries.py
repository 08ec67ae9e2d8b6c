"""Reading the pairs of a glossary or a translation memory."""

from collections.abc import Mapping

import regex

from rennet.corpus.pairs import Data, Reading
from rennet.errors import Error

Entries = Data | Mapping[str, str]

# The readers' advice may name options that only the commands for a corpus have.
_NOT_OURS = regex.compile(r"(?<=\.) (?:[^.]|\.(?! ))*?--(?:separator|columns|from|to|reverse)\b.*")
_CURE = " Save it as text with two columns: each source, a tab, and its target."


def read_entries(data: Entries, reading: Reading) -> list[tuple[str, str]]:
    from rennet.corpus.read import read

    try:
        corpus = read(list(data.items()) if isinstance(data, Mapping) else data, reading)
    except Error as error:
        cause, cut = _NOT_OURS.subn("", str(error))
        if not cut:
            raise
        raise Error(cause if "a tab" in cause else cause + _CURE) from None
    return list(zip(corpus.sources, corpus.targets, strict=True))
