"""The words of a TMX or XLIFF segment, without its inline codes."""

import re

from rennet.corpus.xml import Element, local_name

_FORMATTING = {"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec", "sm", "em"}  # may be within a word
_STANDALONE = {"ph", "x", "cp"}  # a line break, a picture, a variable, a control character
FORMATTING, STANDALONE = "\x01", "\x02"  # XML cannot hold either
_CODES = re.compile(r"[\x01\x02][ \x01\x02]*")
_FIRST_UNSPACED = "\u2e80"  # Chinese and Japanese start here, and Korean follows them


def words_of(segment: Element | None) -> str:
    if segment is None:
        return ""
    return without_codes(_marked(segment)) if len(segment) else segment.text or ""


def without_codes(marked: str) -> str:
    """Take out the marks of codes, and neither join two words nor leave two spaces."""

    def gap(codes: re.Match[str]) -> str:
        before, after = (
            marked[codes.start() - 1 : codes.start()],
            marked[codes.end() : codes.end() + 1],
        )
        if not before.strip() or not after:
            return ""
        apart = " " in codes[0] or (STANDALONE in codes[0] and _are_two_words(before, after))
        return " " if apart else ""

    return _CODES.sub(gap, marked)


def _are_two_words(before: str, after: str) -> bool:
    """Whether a space belongs between these characters, where a code stood alone between them."""
    if after >= _FIRST_UNSPACED and not "가" <= after <= "힣":
        return False
    if after.isalnum():
        return before not in "([{'’\"“-/"
    return before in ".:;!?" and after not in ".,:;!?)]}”»"


def _marked(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        name = local_name(child) if isinstance(child.tag, str) else "x"  # an undefined entity
        if name in _STANDALONE:
            pieces.append(STANDALONE)
        elif name in _FORMATTING or child.get("mtype") == "x-sdl-deleted":
            pieces.append(FORMATTING)
        else:  # hi, g, pc and mrk hold words of the segment
            pieces.append(_marked(child))
        pieces.append(child.tail or "")
    return "".join(pieces)
