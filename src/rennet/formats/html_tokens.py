"""HTML cut into tags and text where a browser would cut it, with every character kept."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

_ATTRIBUTE = r"""([^\s/>][^\s/>=]*+) (?:\s*+=\s*+ ("[^"]*+"?|'[^']*+'?|[^\s>]*+))?"""
_ATTRIBUTES = re.compile(_ATTRIBUTE, re.VERBOSE | re.ASCII)
_CDATA = r"<!\[CDATA\[(?P<content>.*?)(?:\]\]>|\Z)"
_TOKEN = re.compile(
    rf"""(?P<tag> </?(?P<name>[a-zA-Z][^\s/>]*+) (?:[\s/]|{_ATTRIBUTE})*+ >?)
    | (?P<cdata> {_CDATA})
    | (?P<comment> <!--(?:-?>|.*?(?:--!?>|\Z)) | <[!/][^>]*+>?)
    | (?P<variable> <\?(?:php|=).*?(?:\?>|\Z) | <%.*?(?:%>|\Z) | \{{\{{[^{{}}<]*+\}}\}})
    | (?P<statement> <\?[^>]*+>? | \{{%[^{{%]*+%\}})
    | (?P<text> .[^<{{]*+)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
# Elements in which `<` starts no tag.
_RAW = {
    name: rf"(?i:</{name}[\s/>])|\Z"
    for name in ("script", "style", "textarea", "title", "xmp", "iframe", "noembed", "noframes")
}


@dataclass(eq=False)
class HtmlToken:
    kind: str  # start, end, text, cdata, comment, or a template's variable or statement
    spelt: str
    offset: int
    name: str = ""

    def __str__(self) -> str:
        return self.spelt

    @property
    def closes_itself(self) -> bool:
        """As in XHTML. The slash of `<a href=/docs/>` belongs to the value."""
        return self.spelt.endswith("/>") and not any(
            match.end() == len(self.spelt) - 1 for match in self._attributes()
        )

    @cached_property
    def attributes(self) -> dict[str, str]:
        """Values by lower-case name. Of two with one name, the first counts."""
        return {
            match[1].lower(): unescape(_unquoted(match[2] or ""))
            for match in reversed(list(self._attributes()))
        }

    def set(self, name: str, value: str) -> None:
        """Change the value of an attribute that has one."""
        match = next(match for match in self._attributes() if match[1].lower() == name)
        quote, reference = ("'", "&#39;") if match[2].startswith("'") else ('"', "&quot;")
        spelt = quote + escape(value).replace(quote, reference) + quote
        self.spelt = self.spelt[: match.start(2)] + spelt + self.spelt[match.end(2) :]

    def _attributes(self) -> Iterator[re.Match[str]]:
        return _ATTRIBUTES.finditer(self.spelt, len(self.name) + 1)


def tokens(markup: str, *, is_xml: bool = False) -> Iterator[HtmlToken]:
    offset = 0
    while match := _TOKEN.match(markup, offset):
        kind = match.lastgroup or ""
        if kind == "tag":
            kind = "end" if match[0][1] == "/" else "start"
            kind = kind if match[0].endswith(">") else "comment"  # cut off: a browser hides it
        token = HtmlToken(kind, match[0], offset, (match["name"] or "").lower())
        yield token
        offset = match.end()
        is_raw = kind == "start" and token.name in _RAW and not token.closes_itself
        if is_raw:
            # In XML, an end tag within a CDATA section ends nothing.
            stops = f"{_CDATA}|{_RAW[token.name]}" if is_xml else _RAW[token.name]
            found = re.compile(stops, re.DOTALL | re.ASCII).finditer(markup, offset)
            end = next(stop.start() for stop in found if stop.lastgroup is None)
            yield HtmlToken("text", markup[offset:end], offset)
            offset = end


def escape(text: str) -> str:
    return html.escape(text, quote=False).replace("\xa0", "&#160;")


def unescape(spelt: str) -> str:
    return html.unescape(re.sub(r"&#[0-9]{100,};?", "\ufffd", spelt))  # int() refuses vast numbers


def unescape_xml(spelt: str) -> str:
    """Text that may have CDATA sections, in which nothing is escaped."""
    parts = re.split(_CDATA, spelt, flags=re.DOTALL)
    return "".join(part if index % 2 else unescape(part) for index, part in enumerate(parts))


def _unquoted(value: str) -> str:
    return value[1:].removesuffix(value[0]) if value.startswith(("'", '"')) else value
