"""The PO parser. It keeps the lines of a file, so that one entry can change and all else stay."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from rennet.errors import Error
from rennet.formats.encoding import Encoding, codec_of

_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_STRINGS = re.compile(
    rf"\s*+(msgctxt|msgid_plural|msgid|msgstr(?:\[[0-9]+\])?)?(?:\s*+{_STRING.pattern})+\s*"
)
_AFTER_NEWLINE = re.compile(r'(?<=\\n"\n)|(?<=\\n"\r\n)')
_ESCAPED = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPES = {code: f"\\{code:03o}" for code in range(32)} | {
    ord(character): f"\\{letter}" for letter, character in _ESCAPED.items()
}
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]{1,2})|(.))")
_BYTE = re.compile("[\udc80-\udcff]")  # how a byte above 127 is held until it is decoded
_HEADER = re.compile(rb'(?<![^\r\n])[ \t]*+msgid\s*+""\s*+msgstr((?:\s*+["#][^\r\n]*+)++)')
_CHARSET = re.compile(r"charset=\s*([\w.:-]+)", re.IGNORECASE | re.ASCII)
_UTF8 = codecs.lookup("utf-8")
_SHAPE = re.compile(r"(msgctxt )?msgid (msgstr|msgid_plural( msgstr\[[0-9]+\])+)")


@dataclass(eq=False)
class Entry:
    line: int
    comments: list[str] = field(default_factory=list)  # blank lines and obsolete entries too
    fields: dict[str, list[str]] = field(default_factory=dict)  # each keyword's lines
    charset: codecs.CodecInfo = _UTF8  # of the bytes that its strings spell as escapes

    def __str__(self) -> str:
        return "".join(line for lines in (self.comments, *self.fields.values()) for line in lines)

    def __getitem__(self, keyword: str) -> str:
        text = self._unescaped(keyword)
        if not _BYTE.search(text):
            return text
        # One character may be part escape and part letter, so the string is decoded as a whole.
        return self.charset.decode(self.charset.encode(text, "surrogateescape")[0])[0]

    def _unescaped(self, keyword: str) -> str:
        lines = (line for line in self.fields.get(keyword, []) if not _is_comment(line))
        return _value("".join(lines))

    def spell_out_bytes(self) -> None:
        """Write characters in the place of escapes that hold only in the entry's charset."""
        for keyword in self.fields:
            if _BYTE.search(self._unescaped(keyword)):
                self.write(keyword, self[keyword])

    @property
    def is_header(self) -> bool:
        return bool(self.fields) and not self["msgid"] and "msgctxt" not in self.fields

    @property
    def forms(self) -> list[str]:
        return [keyword for keyword in self.fields if keyword.startswith("msgstr")]

    @property
    def flags(self) -> set[str]:
        lines = (self.comments[index].strip() for index in self._own_comments("#,"))
        return {flag.strip() for line in lines for flag in line[2:].split(",")}

    def obsolete_above(self) -> list["Entry"]:
        """The entries that `#~` has turned into comments. They are comments if they are broken."""
        if any("#~" in line for line in self.comments):
            lines = [re.sub(r"^\s*#~(?!\|)", " ", line) for line in self.comments]
            with suppress(Error):
                return list(entries(lines, "", self.charset, self.line - len(lines)))
        return []

    def write(self, keyword: str, text: str) -> None:
        """Set a string, with a line in the file for each of its own, as gettext lays it out."""
        parts = re.findall(r"[^\n]*\n|[^\n]+", text)
        for old in self.fields.values():  # the file's last line may have had no ending
            old[-1] = old[-1].rstrip("\r\n") + self._newline
        wrapped = _AFTER_NEWLINE.split("".join(self.fields.get(keyword, [])[1:]))
        spelling = {_value(spelt): spelt for spelt in wrapped}  # of the lines that stay
        lines = [
            spelling.get(part, f'"{part.translate(_ESCAPES)}"{self._newline}') for part in parts
        ]
        first = lines.pop() if len(lines) == 1 else f'""{self._newline}'
        self.fields[keyword] = [f"{keyword} {first}", *lines]

    def stand_alone(self, newline: str) -> None:
        """Make it ready for another file: after a blank line, with no obsolete entries above."""
        comments = [self.comments[index] for index in self._own_comments("#")]
        self.comments = [line.rstrip("\r\n") + newline for line in ("", *comments)]
        for lines in self.fields.values():
            lines[:] = [line.rstrip("\r\n") + newline for line in lines]

    def disarm_obsolete(self, is_chosen: Callable[["Entry"], bool]) -> None:
        """Turn some of the obsolete entries above into plain comments."""
        first = self.line - len(self.comments)
        for old in filter(is_chosen, self.obsolete_above()):
            start = old.line - first
            for index in range(start, start + sum(map(len, old.fields.values()))):
                self.comments[index] = self.comments[index].replace("#~", "# ~", 1)

    def set_note(self, start: str, note: str) -> None:
        """Write a translator's comment, in the place of any that has the same start."""
        own = self._own_comments("#")
        old = [index for index in own if self.comments[index].lstrip("# ").startswith(start)]
        # gettext puts a translator's comments before the other kinds.
        later = [index for index in own if self.comments[index].lstrip()[1:2] in tuple(".:,|")]
        at = min([*old, *later, len(self.comments)])
        kept = [line for index, line in enumerate(self.comments) if index not in old]
        self.comments = [*kept[:at], f"# {note}{self._newline}", *kept[at:]]

    def mark_fuzzy(self) -> None:
        if "fuzzy" in self.flags:
            return
        # gettext heeds an entry's last line of flags alone.
        if flags := self._own_comments("#,"):
            self.comments[flags[-1]] = self.comments[flags[-1]].replace("#,", "#, fuzzy,", 1)
        else:
            previous = self._own_comments("#|")
            at = previous[0] if previous else len(self.comments)
            self.comments.insert(at, "#, fuzzy" + self._newline)

    @property
    def _newline(self) -> str:
        first = self.fields["msgid"][0]
        return first[len(first.rstrip("\r\n")) :]

    def _own_comments(self, kind: str) -> list[int]:
        """Where the comments of a kind are, leaving out those of obsolete entries above."""
        own: list[int] = []
        for index, line in enumerate(self.comments):
            if line.lstrip().startswith("#~"):
                own.clear()
            elif line.lstrip().startswith(kind):
                own.append(index)
        return own


def entry_of(number: int, strings: dict[str, str]) -> Entry:
    """An entry with these keywords and their texts."""
    spelt = {keyword: [f'"{text.translate(_ESCAPES)}"\n'] for keyword, text in strings.items()}
    return Entry(number, fields=spelt)


def entries(
    lines: Iterable[str], name: str, encoding: Encoding = None, first: int = 1
) -> Iterator[Entry]:
    """From lines with their endings. The last entry holds only the comments that end the file."""
    charset = codec_of(encoding)
    if charset.name.startswith("utf-16"):  # gettext cannot read it: an editor made it from UTF-8
        charset = _UTF8
    entry, between, number = Entry(first, charset=charset), [], first - 1
    for number, line in enumerate(lines, first):
        if _is_comment(line):
            between.append(line)
            continue
        match = _STRINGS.fullmatch(line)
        if not match or not (match[1] or entry.fields):
            raise _broken(
                name, number, "this is neither a keyword with a quoted string nor a comment"
            )
        keyword = match[1]
        if keyword in ("msgctxt", "msgid") and list(entry.fields) not in ([], ["msgctxt"]):
            yield _checked(entry, name)
            entry = Entry(number, charset=charset)
        if keyword in entry.fields:
            raise _broken(name, number, f"the entry has {keyword} twice")
        if entry.fields:
            next(reversed(entry.fields.values())).extend(between)
        else:
            entry.line, entry.comments = number, between
        entry.fields.setdefault(keyword or next(reversed(entry.fields)), []).append(line)
        between = []
    if entry.fields:
        yield _checked(entry, name)
    yield Entry(number + 1, between, charset=charset)


def _is_comment(line: str) -> bool:
    return line.isspace() or line.lstrip().startswith("#")


def _checked(entry: Entry, name: str) -> Entry:
    if not _SHAPE.fullmatch(" ".join(entry.fields)):
        cause = "an entry needs msgid and msgstr, or msgid, msgid_plural and msgstr[0]"
        raise _broken(name, entry.line, cause)
    try:
        for keyword, lines in entry.fields.items():
            if "\\" in "".join(lines):
                entry[keyword]
    except UnicodeError:
        cause = f"the bytes that this entry writes as escapes are not {entry.charset.name} text"
        raise _broken(name, entry.line, cause) from None
    return entry


def _broken(name: str, line: int, cause: str) -> Error:
    return Error(f"{name}, line {line}: {cause}. Mend it, or export the file again.")


def _value(lines: str) -> str:
    return "".join(_ESCAPE.sub(_unescape, spelt) for spelt in _STRING.findall(lines))


def _unescape(escape: re.Match[str]) -> str:
    octal, hexadecimal, letter = escape.groups()
    if letter:
        return _ESCAPED.get(letter, escape[0])
    byte = int(octal, 8) % 256 if octal else int(hexadecimal, 16)
    return bytes([byte]).decode("ascii", "surrogateescape")


def header_field(header: Entry, name: str) -> str:
    match = re.search(rf"^{name}:(.*)", header["msgstr"], re.MULTILINE | re.IGNORECASE)
    return match[1].strip() if match else ""


def set_header_field(header: Entry, name: str, value: str) -> None:
    line, text = f"{name}: {value}", header["msgstr"]
    text, found = re.subn(rf"(?im)^{name}:.*", lambda _: line, text)
    header.write("msgstr", text if found else f"{text.rstrip()}\n{line}\n".lstrip())


def declared_charset(data: bytes) -> str | None:
    """From the bytes of a file, in which the header may be cut into strings anywhere."""
    header = _HEADER.search(data.removeprefix(codecs.BOM_UTF8))
    strings = re.sub(rb'"\s*+"', b"", header[1]) if header else b""
    return charset_in(strings)


def charset_in(header: bytes) -> str | None:
    match = _CHARSET.search(header.decode("latin-1"))
    return match[1] if match and match[1] != "CHARSET" else None  # as a template has it
