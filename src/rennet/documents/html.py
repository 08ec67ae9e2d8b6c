"""HTML, a whole page or a fragment: the text that a reader sees, in the markup as it was typed."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from rennet.documents.job import DocumentJob
from rennet.documents.passages import DraftedPassage, translate_passages
from rennet.documents.tally import Tally
from rennet.errors import Error
from rennet.formats.encoding import browser_codec, choose_encoding, decode, encode_like, exact_codec
from rennet.formats.html_tokens import HtmlToken, escape, tokens, unescape, unescape_xml
from rennet.formats.inline_tags import Fragment, Kind, Passage, has_letters, laid_out, render
from rennet.formats.xml import check_tags, declared_encoding
from rennet.text.annotation import Draft

MAX_DEPTH = 512


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_ENDS_PARAGRAPH = _names(
    """address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre search section
    summary table ul xmp"""
)
_BLOCKS = _ENDS_PARAGRAPH | _names(
    """audio base body button canvas caption col colgroup datalist frame frameset head html iframe
    label legend link meta noembed noframes noscript object optgroup option select tbody td template
    textarea tfoot th thead title tr video"""
)
_VOID = _names("area base br col embed frame hr img input link meta param source track wbr")
_CODE = _names("code kbd samp var pre xmp math svg")  # translate="yes" overrules these
_UNSEEN = _names("script style textarea iframe noembed noframes")
_READINGS = _names("rt rp rtc")  # within <ruby>
_XHTML = re.compile(r"""\A\s*<\?xml\s|\sxmlns\s*=\s*["']http://www\.w3\.org/1999/xhtml""")
# A start tag, the elements that it ends unasked, and those past which it does not look.
_IMPLIED_ENDS = [
    (_ENDS_PARAGRAPH, _names("p"), _BLOCKS),
    (_names("li"), _names("li"), _names("ul ol menu")),
    (_names("dd dt"), _names("dd dt"), _names("dl")),
    (_names("td th tr tbody tfoot"), _names("td th"), _names("table")),
    (_names("tr tbody tfoot"), _names("tr"), _names("table")),
    (_names("tbody tfoot"), _names("thead tbody"), _names("table")),
    (_names("option optgroup"), _names("option"), _BLOCKS),
    (_READINGS | _names("rb"), _names("rb rt rp"), _names("ruby")),
    (_names("rb rtc"), _names("rtc"), _names("ruby")),
    (_names("body"), _names("head"), _names("html")),
]
_ATTRIBUTES = _names("alt title placeholder aria-label aria-description aria-placeholder")
_DESCRIPTIONS = _names(
    "description keywords og:title og:description twitter:title twitter:description"
)


def translate_html(markup: str, translate: Callable[[list[str]], list[str]]) -> str:
    def drafts(lines: list[str]) -> list[Draft]:
        return list(map(Draft, translate(lines)))

    return _translate(markup, DocumentJob(translate=drafts, name="The HTML"))


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    declared = declared_encoding(data[:200])
    lookup = exact_codec if declared or job.name.lower().endswith(".xhtml") else browser_codec
    encoding = choose_encoding(data, job.name, job.encoding, declared or _charset(data), lookup)
    markup = _translate(decode(data, job.name, encoding), job)
    return encode_like(data, markup, encoding, "xmlcharrefreplace")


def _charset(data: bytes) -> str | None:
    """What a <meta> near the top declares."""
    for token in tokens(data[:4096].decode("latin-1")):
        if token.kind == "start" and token.name == "meta":
            match = re.search(r"""charset\s*=\s*["']?([\w.:-]+)""", token.spelt, re.IGNORECASE)
            if match:
                return match[1]
    return None


def _translate(markup: str, job: DocumentJob) -> str:
    page = HtmlPage(markup, job.name)
    return page.written(translate_passages(page.passages(), job), job.tally)


@dataclass(frozen=True)
class _Element:
    name: str
    translated: bool
    preformatted: bool
    is_reading: bool = False


class HtmlPage:
    """The whole page as one passage, and the attributes to translate."""

    def __init__(self, markup: str, name: str) -> None:
        check_tags(markup.count("<"), name)
        self._line_ends = [end.start() for end in re.finditer("\n", markup)]
        self.fragments: Passage = []
        self.attributes: list[tuple[HtmlToken, str]] = []
        self._opened = [_Element("", translated=True, preformatted=False)]
        self._is_xml = name.lower().endswith(".xhtml") or bool(_XHTML.search(markup, 0, 4096))
        for token in tokens(markup, is_xml=self._is_xml):
            fragments = self._read(token)
            ends_reading = token.name in _READINGS and self._is_within("ruby")
            if self._opened[-1].is_reading or ends_reading:
                fragments = [Fragment(Kind.READING, token, key="ruby")]
            self.fragments += fragments
            if len(self._opened) > MAX_DEPTH + 1:
                line = markup.count("\n", 0, token.offset) + 1
                raise Error(
                    f"{name}, line {line}: elements nest more than {MAX_DEPTH} deep, which is the "
                    "limit. Close those that are left open."
                )

    def passages(self) -> list[Passage]:
        values = [laid_out(token.attributes[name]) for token, name in self.attributes]
        return [_part_links(self.fragments), *values]

    def written(self, drafted: Sequence[DraftedPassage], tally: Tally, first_line: int = 1) -> str:
        """The markup, given the translations of `passages`."""

        def place(offset: int) -> str:
            return f"line {first_line + bisect_left(self._line_ends, offset)}"

        text, *values = drafted
        offset = 0
        for line in text.lines:
            own = (each.markup for each in line.fragments if isinstance(each.markup, HtmlToken))
            if token := next((each for each in own if each.spelt.strip()), None):
                offset = token.offset + len(token.spelt) - len(token.spelt.lstrip())
            tally.fill(place(offset), line.source, line.draft)
        for (token, name), value in zip(self.attributes, values, strict=True):
            value.count(tally, place(token.offset))
            if value.is_changed:
                token.set(name, render(value.passage))
        return render(text.passage, escape)

    def _read(self, token: HtmlToken) -> Passage:
        # In HTML proper, a browser shows a CDATA section only within SVG and MathML.
        is_shown = token.kind == "cdata" and (self._is_xml or self._is_within("svg", "math"))
        if token.kind == "text" or is_shown:
            return self._text(token)
        if token.kind == "start":
            return [self._start(token)]
        if token.kind == "end":
            self._close(frozenset([token.name]), frozenset(["table"]))
            return [_fragment(token, Kind.CLOSE)]
        # A template's statement is an OPEN with no partner, so that `if` stays before `endif`.
        kinds = {"variable": Kind.WORD, "statement": Kind.OPEN}
        return [Fragment(kinds.get(token.kind, Kind.ASIDE), token)]

    def _text(self, token: HtmlToken) -> Passage:
        parent = self._opened[-1]
        if parent.name in _UNSEEN:
            return [Fragment(Kind.ASIDE, token)]
        if not parent.translated:
            return [Fragment(Kind.ASIDE if token.spelt.isspace() else Kind.WORD, token)]
        text = (unescape_xml if self._is_xml or token.kind == "cdata" else unescape)(token.spelt)
        return laid_out(text) if parent.preformatted else [Fragment(Kind.TEXT, token, text)]

    def _start(self, token: HtmlToken) -> Fragment:
        for starts, ended, bounds in _IMPLIED_ENDS:
            if token.name in starts:
                self._close(ended, bounds)
        parent = self._opened[-1]
        wanted = _is_wanted(token)
        if parent.translated if wanted is None else wanted:
            self.attributes += [(token, name) for name in _text_attributes(token)]
        if token.name in _VOID or token.closes_itself:
            return _fragment(token, Kind.ASIDE)
        translated = parent.translated and token.name not in _CODE if wanted is None else wanted
        preformatted = parent.preformatted or token.name == "pre"
        is_reading = parent.is_reading or (token.name in _READINGS and self._is_within("ruby"))
        self._opened.append(_Element(token.name, translated, preformatted, is_reading))
        return _fragment(token, Kind.OPEN)

    def _is_within(self, *names: str) -> bool:
        return any(element.name in names for element in reversed(self._opened))

    def _close(self, names: frozenset[str], bounds: frozenset[str]) -> None:
        for depth in reversed(range(len(self._opened))):
            if self._opened[depth].name in names:
                del self._opened[depth:]
                return
            if self._opened[depth].name in bounds:
                return


def _fragment(token: HtmlToken, kind: Kind) -> Fragment:
    if token.name == "br":
        return Fragment(Kind.BREAK, token)
    return Fragment(Kind.WALL if token.name in _BLOCKS else kind, token, key=token.name)


def _is_wanted(token: HtmlToken) -> bool | None:
    """Whether the element asks to be translated; None if it does not say."""
    if "notranslate" in token.attributes.get("class", "").split():
        return False
    return {"no": False, "yes": True, "": True}.get(token.attributes.get("translate", "?").lower())


def _text_attributes(token: HtmlToken) -> Iterator[str]:
    given = token.attributes
    yield from (name for name in given if name in _ATTRIBUTES)
    if token.name in ("option", "optgroup", "track") and "label" in given:
        yield "label"
    about = given.get("name") or given.get("property") or ""
    if token.name == "meta" and about.lower() in _DESCRIPTIONS and "content" in given:
        yield "content"
    is_button = given.get("type", "").lower() in ("button", "reset", "submit")
    # The value of a button with a name is sent to the server, which may depend on it.
    if token.name == "input" and is_button and "value" in given and "name" not in given:
        yield "value"


def _part_links(fragments: Passage) -> Passage:
    """Links with no words around them, as in a menu, are not one sentence. Nor are components."""

    def is_item(fragment: Fragment) -> bool:
        name = str(fragment.key)
        return fragment.kind in (Kind.OPEN, Kind.CLOSE) and (name == "a" or "-" in name)

    parted: Passage = []
    for _, group in groupby(fragments, lambda fragment: fragment.kind is Kind.WALL):
        block, outside, depth = list(group), [], 0
        for fragment in block:
            if is_item(fragment):
                depth = depth + 1 if fragment.kind is Kind.OPEN else max(depth - 1, 0)
            elif not depth:
                outside.append(fragment)
        if not has_letters(outside):
            block = [
                replace(fragment, kind=Kind.WALL) if is_item(fragment) else fragment
                for fragment in block
            ]
        parted += block
    return parted
