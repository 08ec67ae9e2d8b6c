"""Python's regular expressions in JavaScript's syntax, so that no pattern is written twice.

Only the constructs that rennet's patterns use are known, and any other raises ValueError.
The result needs the `u` flag but not the newer `v`, which older phones lack.
"""

import re
from typing import Any

import regex

_WORD = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}"
# As the inside of a class. JavaScript's own \w and \d know only ASCII.
_CLASSES = {
    "w": _WORD, "d": r"\p{Nd}", "D": r"\P{Nd}", "s": r"\p{White_Space}", "S": r"\P{White_Space}",
}  # fmt: skip
_SPECIAL = {
    "^": "^",
    "$": "$",
    ".": r"[^\n]",
    r"\W": f"[^{_WORD}]",
    r"\b": f"(?:(?<=[{_WORD}])(?![{_WORD}])|(?<![{_WORD}])(?=[{_WORD}]))",
}
_BLOCKS = {"Block=Tags": r"\u{e0000}-\u{e007f}"}
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_FLAGS = {regex.IGNORECASE: "i", regex.DOTALL: "s"}


def to_javascript(pattern: "regex.Pattern[str]") -> dict[str, Any]:
    """What the `Pattern` class in `static/python/pattern.js` is made from."""
    parser = _Parser(pattern)
    return {
        "source": parser.whole(),
        "flags": "u" + "".join(letter for flag, letter in _FLAGS.items() if pattern.flags & flag),
        "groups": parser.groups,
        "backwards": parser.backwards,
    }


class _Parser:
    def __init__(self, pattern: "regex.Pattern[str]") -> None:
        self._text, self._at, self._flags = pattern.pattern, 0, pattern.flags
        self.backwards = bool(pattern.flags & regex.REVERSE)
        self._behind = self.backwards  # JavaScript reads a lookbehind from right to left
        self._any_case = False  # inside (?i:...)
        self._numbered = self._captures = 0
        # For each of Python's groups, by name or else by number, the captures that may hold it.
        self.groups: dict[str, list[int]] = {}

    def whole(self) -> str:
        self._take(r"\(\?[irs]+\)")
        if self.backwards:
            self.groups["0"] = [self._capture()]
        source = self._alternatives()
        if self._at < len(self._text):
            raise self._unknown()
        return _numbered(f"(?<=(\0{1}\0{source}))" if self.backwards else source, self.groups)

    def _take(self, syntax: str) -> str:
        """Go past this syntax if it comes next."""
        found = re.compile(syntax, re.DOTALL).match(self._text, self._at)
        self._at = found.end() if found else self._at
        return found[0] if found else ""

    def _unknown(self) -> ValueError:
        return ValueError(f"no JavaScript form for place {self._at} of {self._text!r}")

    def _capture(self) -> int:
        self._captures += 1
        return self._captures

    def _alternatives(self) -> str:
        found = [self._sequence()]
        while self._take(r"\|"):
            found.append(self._sequence())
        return "|".join(found)

    def _sequence(self) -> str:
        """What stands before \\K is left out of a match, and so becomes a lookbehind."""
        source, start = "", self._at
        while self._text[self._at : self._at + 1] not in "|)":
            if self._take(r"\\K"):
                source = _Parser(regex.compile(f"(?<={self._text[start : self._at - 2]})")).whole()
            else:
                source += self._repeat()
        return source

    def _repeat(self) -> str:
        """A possessive repeat becomes a lookahead, which never gives back, and its reference."""
        source = self._atom()
        if times := self._take(r"[*+?]|\{\d+(,\d*)?\}"):
            source += times + self._take(r"\?")
            if self._take(r"\+") and not self._behind:
                capture = self._capture()
                return f"(?=(\0{capture}\0{source}))(?:\1{capture}\1)"
        return source

    def _atom(self) -> str:
        if self._take(r"\("):
            return self._group()
        if self._take(r"\["):
            return self._class()
        if special := self._take(r"[.^$]|\\[Wb]"):
            return "." if special == "." and self._flags & regex.DOTALL else _SPECIAL[special]
        if reference := self._take(r"\\[1-9]"):
            return f"(?:\1{self.groups[reference[1]][0]}\1)"
        if named := self._named_class():
            return f"[{named}]"
        character = self._character()
        return f"[{self._range(character, character)}]" if self._any_case else _literal(character)

    def _group(self) -> str:
        kind, outer = self._take(r"\?(<?[=!]|i?:|P<\w+>)"), (self._behind, self._any_case)
        if not kind or kind.startswith("?P"):
            self._numbered += 1
            capture = self._capture()
            self.groups.setdefault(kind[3:-1] or str(self._numbered), []).append(capture)
            kind = f"\0{capture}\0"
        elif kind == "?i:":
            kind, self._any_case = "?:", True
        elif kind != "?:":
            self._behind = kind.startswith("?<")
        source = self._alternatives()
        self._behind, self._any_case = outer
        self._take(r"\)")
        return f"({kind}{source})"

    def _class(self) -> str:
        negated, source = self._take(r"\^"), self._union()
        while self._take("--"):
            source = f"(?:(?!{self._union()}){source})"
        self._take(r"\]")
        if not negated:
            return source
        return f"[^{source[1:]}" if source.startswith("[") else f"(?:(?!{source})[^])"

    def _union(self) -> str:
        nests, members, nested = self._flags & regex.V1, "", []
        while not self._text.startswith(("]", "--") if nests else "]", self._at):
            if nests and self._take(r"&&|\|\||~~"):
                raise self._unknown()
            if nests and self._take(r"\["):
                nested.append(self._class())
            elif named := self._named_class():
                members += named
            else:
                first = self._character()
                members += self._range(
                    first, self._character() if self._take(r"-(?![]-])") else first
                )
        return f"(?:{'|'.join([*nested, f'[{members}]'])})" if nested else f"[{members}]"

    def _named_class(self) -> str:
        if short := self._take(r"\\[wdDsS]"):
            return _CLASSES[short[1]]
        return _property(name[3:-1]) if (name := self._take(r"\\p\{[\w=]+\}")) else ""

    def _character(self) -> str:
        if code := self._take(r"\\(x\w{2}|u\w{4}|U\w{8})"):
            return chr(int(code[2:], 16))
        if not (written := self._take(r"\\[nrt]|\\[^a-zA-Z\d]|[^\\]")):
            raise self._unknown()
        if written == "?" and self._text[: self._at].endswith("(?"):
            raise self._unknown()
        return _CONTROLS.get(written[1], written[1]) if len(written) > 1 else written

    def _range(self, first: str, last: str) -> str:
        ranges = [(first, last)]
        if self._any_case and first.swapcase() != first:
            ranges.append((first.swapcase(), last.swapcase()))
        return "".join(_literal(a) if a == b else f"{_literal(a)}-{_literal(b)}" for a, b in ranges)


def _numbered(source: str, groups: dict[str, list[int]]) -> str:
    """JavaScript counts captures by where they open, which is known only once all are written.

    Until then a capture's label stands between two NULs, and a reference's between two SOHs.
    """
    numbers = {int(label): n for n, label in enumerate(re.findall("\0([0-9]+)\0", source), 1)}
    for labels in groups.values():
        labels[:] = [numbers[label] for label in labels]
    source = re.sub("\0[0-9]+\0", "", source)
    return re.sub("\1([0-9]+)\1", lambda label: f"\\{numbers[int(label[1])]}", source)


def _literal(character: str) -> str:
    return character if character.isalnum() else f"\\u{{{ord(character):x}}}"


def _property(name: str) -> str:
    if "=" in name:
        return _BLOCKS[name]
    try:
        regex.compile(rf"\p{{Script={name}}}")
    except regex.error:
        return rf"\p{{{name}}}"
    return rf"\p{{Script={name}}}"
