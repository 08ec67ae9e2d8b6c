"""Filling a keyed catalogue that exists: what it lacks is put in, and all else stays as it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rennet.errors import Error
from rennet.formats.keyed.tree import Edit, Item, KeyedFile, Keys, newline_of

_MOST_INDENT = 1000  # characters that are searched for the start of a line


@dataclass(frozen=True)
class _Gap:
    """An item of the source that the translation lacks, and where it belongs."""

    keys: Keys
    item: Item
    beside: Item  # in the translation: the empty item that it replaces, or else a neighbour
    side: int = 0  # before that neighbour (-1), or after it (1)
    separator: str = ""
    previous_end: int | None = None  # in the source, of the item before it


def _gaps(source: Item, earlier: Item, keys: Keys = ()) -> Iterator[_Gap]:
    if earlier.is_empty:
        yield from [] if source.is_empty else [_Gap(keys, source, earlier)]
        return
    if not earlier.children:
        return
    known = {child.key: child for child in earlier.children}
    beside, side, previous_end = earlier.children[0], -1, None
    for child in source.children or ():
        own = (*keys, child.key)
        if child.key in known:
            beside, side = known[child.key], 1
            yield from () if child.is_for_source else _gaps(child, beside, own)
        elif not child.is_for_source:
            yield _Gap(own, child, beside, side, earlier.separator, previous_end)
        previous_end = child.end


def missing_keys(source: KeyedFile, earlier: KeyedFile) -> set[Keys]:
    _check_alike(source, earlier)
    return {keys for gap in _gaps(source.root, earlier.root) for keys, _ in gap.item.walk(gap.keys)}


def _check_alike(source: KeyedFile, earlier: KeyedFile) -> None:
    """Only one of two Rails files may have its keys under a language."""
    tops = [[each.key for each in file.root.children or ()] for file in (source, earlier)]
    if all(tops) and ("" in tops[0]) != ("" in tops[1]) and source.title == "YAML":
        raise _cannot_fill(earlier, "only one of the two files has its keys under a language")


def merged(translated: KeyedFile, earlier: KeyedFile) -> KeyedFile:
    gaps = list(_gaps(translated.root, earlier.root))
    placing = _Placing(translated, earlier)
    edits = [placing.edit(gap) for gap in gaps]
    if gaps and not earlier.root.is_empty:
        edits += earlier.making_room(translated)
    try:
        result = earlier.edited(edits)
    except Error as error:
        raise _cannot_fill(earlier, str(error).partition(": ")[2].partition(". ")[0]) from None
    wanted = {keys: value.text.strip() for keys, value in earlier.values() if not value.is_blank}
    for gap in gaps:
        new = gap.item.walk(gap.keys)
        wanted |= {keys: item.value.text.strip() for keys, item in new if item.value}
    if not wanted.items() <= {keys: value.text.strip() for keys, value in result.values()}.items():
        raise _cannot_fill(earlier, "its layout is too unlike the source's")
    return result


def _cannot_fill(earlier: KeyedFile, cause: str) -> Error:
    return Error(
        f"{earlier.name} cannot take the entries that it lacks: {cause}. Give -o another name, "
        "and copy them across."
    )


class _Placing:
    """Moves an item's text across, with the comments above it, into the other file's layout."""

    def __init__(self, source: KeyedFile, earlier: KeyedFile) -> None:
        self._source, self._text = source.text, earlier.text
        self._newline = newline_of(earlier.text if "\n" in earlier.text else source.text)
        self._comment = re.compile(source.comment)
        self._rest_of_line = re.compile(rf"[ \t]*+,?[ \t]*+(?:{source.comment})?")

    def edit(self, gap: _Gap) -> Edit:
        beside = gap.beside
        indent = _indent(self._text, beside.start)
        moved = self._moved(gap.item, indent)
        if not gap.side:
            after_comment = not gap.keys and indent is None and beside.start == beside.end
            return Edit(beside.start, beside.end, self._newline * after_comment + moved)
        space = " " if indent is None and gap.separator else self._line_for(beside)
        if gap.side < 0:
            return Edit(beside.start, beside.start, moved + gap.separator + space)
        if gap.separator:
            return Edit(beside.end, beside.end, gap.separator + space + moved)
        end = self._end_of_line(self._text, beside.end)
        return Edit(end, end, self._comments_above(gap, space) + space + moved)

    def _line_for(self, neighbour: Item) -> str:
        """A new line, indented to where the neighbour starts."""
        before = _line_before(self._text, neighbour.start)
        return self._newline + re.sub(r"\S", " ", before)

    def _end_of_line(self, text: str, end: int) -> int:
        rest = self._rest_of_line.match(text, end)
        return rest.end() if rest else end

    def _comments_above(self, gap: _Gap, space: str) -> str:
        if gap.previous_end is None:
            return ""
        start = self._end_of_line(self._source, gap.previous_end)
        above = self._source[start : gap.item.start]
        blank = self._newline * bool(re.match(r"\r?\n[ \t]*\r?\n", above))
        comments = (space + each.strip() for each in self._comment.findall(above))
        return blank + re.sub(r"\r?\n", self._newline, "".join(comments))

    def _moved(self, item: Item, indent: str | None) -> str:
        first, *rest = re.split(r"\r\n?|\n", self._source[item.start : item.end])
        old = _indent(self._source, item.start)
        if old is not None and indent is not None:
            rest = [line and indent + line.removeprefix(old) for line in rest]
        return self._newline.join([first, *rest])


def _line_before(text: str, place: int) -> str:
    return re.split(r"[\r\n]", text[max(place - _MOST_INDENT, 0) : place])[-1]


def _indent(text: str, place: int) -> str | None:
    """None if something else stands before it on its line."""
    before = _line_before(text, place)
    return None if before.strip() else before
