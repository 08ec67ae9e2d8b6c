"""XML from anyone: nothing outside the file is ever loaded, and a fault is named with its line."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, cast

from lxml import etree

from rennet.errors import Error
from rennet.formats.encoding import is_encoding

Element = etree._Element  # noqa: SLF001  (the documented name of lxml's element class)
LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_DEPTH = 256  # libxml2's own limit, which holds unless huge_tree is set

# The parser is given text that is already decoded, so what the file declares no longer holds.
_SAFE: dict[str, Any] = {
    "encoding": "utf-8",
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,
}
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)["']""")

MAX_TAGS = 3_000_000


def declared_encoding(head: bytes) -> str | None:
    """The encoding that a file starting with these bytes declares."""
    match = _DECLARATION.match(head)
    label = match[1].decode() if match else ""
    # A declaration that can be read a byte at a time is not in UTF-16, whatever it says.
    return label if is_encoding(label) and not label.lower().startswith("utf-16") else None


def parse(text: str, name: str) -> Element:
    """The root of a whole document, with its comments and CDATA sections."""
    parser = etree.XMLParser(strip_cdata=False, **_SAFE)
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise _refusal(name, error, parser.error_log) from None


def stream(chunks: Iterable[str], name: str, tags: Collection[str]) -> Iterator[Element]:
    """Each finished element with one of these local names, its ancestors still attached.

    The element, and all that came before it, is forgotten when the next one is asked for.
    """
    parser: Any = etree.XMLPullParser(
        tag=[f"{{*}}{tag}" for tag in tags], remove_comments=True, remove_pis=True, **_SAFE
    )
    try:
        for chunk in chunks:
            parser.feed(chunk.encode())
            yield from _finished(parser)
        parser.close()
        yield from _finished(parser)
    except etree.XMLSyntaxError as error:
        raise _refusal(name, error, parser.feed_error_log) from None


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def line_of(element: Element) -> int:
    return cast(int | None, element.sourceline) or 1


def _finished(parser: Any) -> Iterator[Element]:
    for _, element in parser.read_events():
        yield element
        element.clear()
        while (parent := element.getparent()) is not None:
            while element.getprevious() is not None:
                del parent[0]
            element = parent


def _refusal(name: str, error: etree.XMLSyntaxError, log: Any) -> Error:
    first = next(iter(log.filter_from_errors()), None)  # unlike error.msg, without line and column
    cause = str(first.message if first else error.msg).strip()
    place = f"{name}, line {error.lineno or 1}"
    if "Excessive depth" in cause:
        return Error(f"{place}: elements nest more than {MAX_DEPTH} deep, which is the limit.")
    if "too long" in cause:
        return Error(f"{place}: one piece of text is longer than the limit of 10 MB. Split it.")
    if cause.startswith("Entity '"):
        return Error(
            f"{place}: {cause}. Entities are never loaded from outside the file; "
            "write the text itself in its place."
        )
    return Error(f"{place}: the XML is broken or cut off ({cause}). Mend it, or export it again.")


def check_tags(count: int, name: str) -> None:
    if count > MAX_TAGS:
        raise Error(f"{name} holds more than {MAX_TAGS:,} tags, which is the limit. Split it.")
