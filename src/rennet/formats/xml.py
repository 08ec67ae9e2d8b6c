"""XML from anyone: nothing outside the file is ever loaded, and a fault is named with its line."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, cast

from lxml import etree

from rennet.errors import Error

Element = etree._Element  # noqa: SLF001  (the documented name of lxml's element class)
LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_DEPTH = 256
MAX_STRETCH = 200_000_000  # bytes that a stream may run on for without finishing an element

# The parser is given text that is already decoded, so what the file declares no longer holds.
_SAFE: dict[str, Any] = {
    "encoding": "utf-8",
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    # Trados embeds the original file as one text, which libxml2 would otherwise hold to 10 MB.
    # Before 2.11, this would also switch off its guard against entity bombs.
    "huge_tree": etree.LIBXML_VERSION >= (2, 11),
}
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)["']""")

MAX_TAGS = 3_000_000


def declared_encoding(head: bytes) -> str | None:
    """The encoding that a file starting with these bytes declares."""
    match = _DECLARATION.match(head)
    return match[1].decode() if match else None


def parse(text: str, name: str) -> Element:
    """The root of a whole document, with its comments and CDATA sections."""
    parser = etree.XMLParser(strip_cdata=False, **_SAFE)
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise _refusal(name, error, parser.error_log) from None
    _check_depth(root, name)
    return root


def stream(chunks: Iterable[str], name: str, tags: Collection[str]) -> Iterator[Element]:
    """Each finished element with one of these local names, its ancestors still attached.

    The element, and all that came before it, is forgotten when the next one is asked for.
    """
    parser: Any = etree.XMLPullParser(
        tag=[f"{{*}}{tag}" for tag in tags], remove_comments=True, remove_pis=True, **_SAFE
    )
    line = start = 1
    stretch = 0
    try:
        for chunk in chunks:
            data = chunk.encode()
            line, stretch = line + data.count(b"\n"), stretch + len(data)
            if stretch > MAX_STRETCH:
                raise Error(
                    f"{name}, after line {start}: a unit or an embedded file is larger than the "
                    f"limit of {MAX_STRETCH // 10**6} MB. Export it again without embedded files."
                )
            parser.feed(data)
            for element in _finished(parser, name):
                start, stretch = line, 0
                yield element
        _check_depth(parser.close(), name)
        yield from _finished(parser, name)
    except etree.XMLSyntaxError as error:
        raise _refusal(name, error, parser.feed_error_log) from None


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def line_of(element: Element) -> int:
    return cast(int | None, element.sourceline) or 1


def inherited(element: Element, attribute: str) -> str | None:
    values = (above.get(attribute) for above in (element, *element.iterancestors()))
    return next((value for value in values if value), None)


def _check_depth(element: Element, name: str) -> None:
    """Of all that is held of this element's document."""
    if beyond := cast(list[Element], element.xpath("/*" * (MAX_DEPTH + 1))):
        raise _too_deep(f"{name}, line {line_of(beyond[0])}")


def _too_deep(place: str) -> Error:
    return Error(f"{place}: elements nest more than {MAX_DEPTH} deep, which is the limit.")


def _finished(parser: Any, name: str) -> Iterator[Element]:
    for count, (_, element) in enumerate(parser.read_events()):
        if not count:
            _check_depth(element, name)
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
        return _too_deep(place)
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
