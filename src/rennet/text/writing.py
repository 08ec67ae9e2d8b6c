"""Facts about writing that several steps of text handling share."""

import unicodedata

import regex

from rennet.tokens.reserved import HOLE

# Scripts that put no space between words, for use inside a character class.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
TERMINAL = r"\p{Sentence_Terminal}…"
FULL_STOPS = ".。।۔։።"

ENDED = regex.compile(rf"(?r)[{TERMINAL}][\s\p{{P}}]*$")
LETTER = regex.compile(r"\p{L}")
LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*")
LONG_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]{3,}")  # Title Case gives each of these a capital
_INNER = rf"[^\s\p{{P}}{UNSPACED}{HOLE}]"
# A word as a reader sees it, a mark of punctuation, or one character of a script without spaces.
WORD = regex.compile(rf"{_INNER}++(?:(?:['’-]|(?<=\d)[.,:](?=\d)){_INNER}++)*+|\S\p{{M}}*+")
# Nguyen, McAllister, O'Connor or Jean-Baptiste, but not the L' of L'Italie.
NAME = regex.compile(
    r"(?<![\p{Ll}\p{Lu}\p{M}])(?:O['’])?\p{Lu}[\p{LC}\p{M}]++(?:-\p{Lu}[\p{LC}\p{M}]++)*+"
)
# Dr, Mrs, Mme or Sra: a word without a vowel, or one of the commonest others.
TITLE = regex.compile(r"[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,3}|Ml{2}es?|Mmes?|Srt?a|Dra|Prof")
NUMBER = regex.compile(r"\d++(?:[.,:]\d++|[ \u00a0\u202f]\d{3}(?!\d))*+")

WIDE_MARK = regex.compile("[。！？，；：、」』）]")  # its glyph has the space in it

_BREAK = regex.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_WIDE = regex.compile(rf"[{UNSPACED}\u3000-\u303f\uff00-\uffef]")


def one_line(text: str) -> str:
    """`text` with a space for each character that any program takes for a line break."""
    return text if text.isprintable() else str(_BREAK.sub(" ", text))


def spaced(character: str) -> bool:
    """Whether `character` belongs to writing that puts spaces between words."""
    return not _WIDE.match(character)


def plain(text: str) -> str:
    """One spelling for texts that differ only in accent encoding, apostrophes or spacing."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())
