"""Characters that a reader cannot tell from the plain spelling, and a model has never seen."""

import regex

from rennet.text.spans import CODE
from rennet.text.writing import plain

_PLAIN = {
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff\u200e\u200f\u061c", ""),  # invisible
    **dict.fromkeys("\u2010\u2011", "-"),
    **{"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"},  # as in text copied from a PDF
}
_TABLE = str.maketrans(_PLAIN)


class Lookalikes:
    """One that is among the corpus's `characters` is part of its writing, and stays."""

    def __init__(self, characters: str) -> None:
        self._table = {ord(odd): usual for odd, usual in _PLAIN.items() if odd not in characters}
        self._odd = regex.compile("|".join(map(chr, self._table)) or "(?!)")

    def removed(self, text: str) -> str:
        """Code, such as a placeholder or an address, keeps them."""
        if text.isascii() or not self._odd.search(text):
            return text
        parts, done = [], 0
        for code in CODE.finditer(text):
            parts += [text[done : code.start()].translate(self._table), code[0]]
            done = code.end()
        return "".join(parts) + text[done:].translate(self._table)


def key_of(text: str) -> str:
    """One spelling for texts that a reader would call the same."""
    return plain(text if text.isascii() else text.translate(_TABLE))
