"""What every keyed catalogue is read into: a tree of keys that knows where each part is written.

A catalogue is changed by edits to its text, so all that no edit touches stays byte for byte.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from rennet.errors import Error
from rennet.formats.encoding import Encoding, decode, encode_like
from rennet.formats.inline_tags import Passage
from rennet.formats.placeholders import COMMON, Grammar

MAX_DEPTH = 100
MAX_BYTES = 20_000_000

Keys = tuple[str, ...]  # from the top down


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Value:
    """A text, where it is written, and how to write another in its place."""

    start: int
    end: int
    content: Passage
    spell: Callable[[Passage], str]

    @property
    def text(self) -> str:
        return "".join(fragment.text for fragment in self.content)

    @property
    def is_blank(self) -> bool:
        return not self.text.strip() and all(each.markup is None for each in self.content)

    def replaced_by(self, content: Passage) -> Edit:
        return Edit(self.start, self.end, self.spell(content))


@dataclass(eq=False)
class Item:
    """A key with what it holds: a text, other items, or else data such as a number."""

    key: str
    start: int  # of the key
    end: int  # of what it holds
    value: Value | None = None
    children: "list[Item] | None" = None
    separator: str = ""  # between its children, besides space
    is_for_source: bool = False  # a note or a setting, which a translation can do without
    is_plural: bool = False  # its children are plural forms, whatever they look like

    @property
    def is_empty(self) -> bool:
        return self.value.is_blank if self.value else self.children == []

    def walk(self, keys: Keys = ()) -> "Iterator[tuple[Keys, Item]]":
        """This item and all below it, but for those that only the source needs."""
        yield keys, self
        for child in self.children or ():
            if not child.is_for_source:
                yield from child.walk((*keys, child.key))


@dataclass
class KeyedFile:
    """A format's subclass reads `text` in `parse`."""

    text: str
    name: str
    root: Item = field(init=False)
    language: Value | None = field(default=None, init=False)  # where the file names its own

    title: ClassVar[str]
    comment: ClassVar[str] = "(?!)"  # a pattern for one comment

    def __post_init__(self) -> None:
        self.root = self.parse()

    def parse(self) -> Item:
        raise NotImplementedError

    @classmethod
    def encoding_of(cls, data: bytes, name: str, given: str | None) -> Encoding:
        return given

    @classmethod
    def read(cls, data: bytes, name: str, given: str | None) -> "KeyedFile":
        if len(data) > MAX_BYTES:
            limit = MAX_BYTES // 10**6
            raise Error(f"{name} holds more than {limit} MB, the limit for a catalogue. Split it.")
        return cls(decode(data, name, cls.encoding_of(data, name, given)), name)

    def encoded_like(self, original: bytes, given: str | None) -> bytes:
        return encode_like(original, self.text, self.encoding_of(original, self.name, given))

    def grammars(self, text: str) -> list[Grammar]:
        """The kinds of placeholder that a text of this format may have."""
        return COMMON

    def making_room(self, other: "KeyedFile") -> list[Edit]:
        """What this file needs before it can take items from another."""
        return []

    def values(self) -> Iterator[tuple[Keys, Value]]:
        return ((keys, item.value) for keys, item in self.root.walk() if item.value)

    def edited(self, edits: Iterable[Edit]) -> "KeyedFile":
        """The file after these edits. Reading it again shows that it is still sound."""
        text = apply(self.text, edits)
        return self if text == self.text else type(self)(text, self.name)

    def line_at(self, place: int) -> int:
        return self.text.count("\n", 0, place) + 1

    def broken(self, place: int, cause: str) -> Error:
        return Error(
            f"{self.name}, line {self.line_at(place)}: this is not valid {self.title}: {cause}. "
            "Mend it, or export the file again."
        )

    def check_depth(self, depth: int, place: int) -> None:
        if depth > MAX_DEPTH:
            raise Error(
                f"{self.name}, line {self.line_at(place)}: keys nest more than {MAX_DEPTH} deep, "
                "which is the limit."
            )


def apply(text: str, edits: Iterable[Edit]) -> str:
    """Edits do not overlap. Those that insert at one place keep their order."""
    parts, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        parts += [text[done:start], new]
        done = end
    return "".join(parts) + text[done:]


def dotted(keys: Keys) -> str:
    """An entry's name as programs write it, which is also its context in a memory."""
    return ".".join(filter(None, keys))


def newline_of(text: str) -> str:
    first = re.search(r"\r\n?|\n", text)
    return first[0] if first else "\n"


def as_escapes(characters: str, letter: str = "u") -> str:
    r"""Each UTF-16 unit as `\u00e9`."""
    units = characters.encode("utf-16-be", "surrogatepass").hex()
    return "".join(f"\\{letter}{units[at : at + 4]}" for at in range(0, len(units), 4))


def unescaped(spelt: str, letters: dict[str, str]) -> str:
    r"""`\u00e9` is a UTF-16 unit. Any other character stands for itself, unless in `letters`."""

    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else letters.get(escape[2], escape[2])

    text = re.sub(r"\\(?:[uU]([0-9a-fA-F]{4})|(.))", character, spelt, flags=re.DOTALL)
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
