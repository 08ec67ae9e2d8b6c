"""Protected spans: the parts of a line that must come through byte for byte."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import regex

from rennet.formats.placeholders import PRINTF, takes_next_argument
from rennet.text.annotation import Span
from rennet.text.structure import Structure
from rennet.text.writing import TERMINAL, UNSPACED
from rennet.tokens.reserved import RESERVED

if TYPE_CHECKING:
    from rennet.text.casing import Truecaser
    from rennet.text.conventions import Conventions

# Every repeat below is possessive or bounded, and one that can fail far from its start may not
# start inside a run of its own characters. That keeps the search linear.
_W = rf"[\w--[{UNSPACED}]]"
_ATTRIBUTES = r"""(?:\s(?:[^<>"']++|"[^<"]*+"|'[^<']*+'|["'])*+)?"""
_PICTURE = r"\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}"
_BLOCKS = "br|hr|p|div|li|[ou]l|t[dhr]|table|h[1-6]|d[dlt]|blockquote|title|option"
_URL_PART = r"""[^\s<>"«»“”()\[\]\u3000-\u303f\uff00-\uffef.,;:!?'’…*]"""
_URL_REST = rf"(?:[.,;:!?'*]{{0,8}}+(?:{_URL_PART}++|\([^\s()<>]*+\)|\[[^\s\[\]<>]*+\]))"
_BBCODE = r"(?:[bius]|url|color|size|quote|code)(?:=[^\[\]]*+)?"
# Weblate's [X8X] and OmegaT's <x1/> may stand for anything. One that touches a word is formatting.
_OPAQUE = rf"(?:\[X\d++X\]|<(?!(?i:{_BLOCKS})\b)\w[\w:.-]*+{_ATTRIBUTES}(?:/|(?<=/))>)++"
_LEADER = r"(?<![.·…_])(?:[.·]{4,}+|[.·](?: [.·]){3,}+|…{2,}+|_{3,}+(?!\w))"  # Chapter one..... 5
_NUMERAL = r"(?:\d{1,3}+(?:\.\d{1,2}+)*+|\p{L}|[ivx]{2,5}+|[IVX]{2,5}+)"
_LIST_MARK = (
    rf"[-–—*•>]|#{{1,6}}|\[[ xX]\]|\(?{_NUMERAL}\)|\[{_NUMERAL}\]|\d{{1,2}}(?:\.\d{{1,2}})*+\."
    rf"|(?:{_NUMERAL}\.(?!\s\p{{Lu}}\.)|\d{{1,2}}(?:\.\d{{1,2}})++)(?=\s++[\p{{Lu}}\p{{Pi}}\"¿¡])"
)
_PATTERNS = {
    "break": [rf"</?(?i:{_BLOCKS}){_ATTRIBUTES}/?>", r"(?:\\[nrt])++", r"\\N", _LEADER],
    "opening": [
        rf"<\w[\w:.-]*+{_ATTRIBUTES}(?<!/)>",
        rf"\[{_BBCODE}\]",
        rf"(?<![\w'’>\]]){_OPAQUE}(?={_W})",
    ],
    "closing": [
        rf"</\w[\w:.-]*+{_ATTRIBUTES}(?<!/)>",
        rf"\[/{_BBCODE}\]",
        rf"(?<=[{_W}.!?…,;:]){_OPAQUE}(?!\w)",
    ],
    "symbol": [
        r"<[!?][^<>]*+>",
        r"\]\([^\s()]++\)",  # the end of a Markdown link
        r"\{\\[^{}]*+\}",  # subtitle styles
        r"\x1b\[[\d;]*+m",  # terminal colours
        r"[#*\d]\ufe0f?\u20e3",
        rf"[{_PICTURE}][{_PICTURE}\p{{M}}\u200d\p{{Block=Tags}}]*+",
        r"(?<=\p{Ll})\([esx]{1,2}\)",  # file(s)
        r"(?<!\S)[:;]-?[()DP](?!\S)",
        rf"^\s*+\K(?:(?:{_LIST_MARK})\s++){{0,2}}(?:{_LIST_MARK})(?=\s)",
    ],
    "word": [
        rf"<\w[\w:.-]*+{_ATTRIBUTES}/?>",
        r"<%[^<>]*+>",
        r"\b\p{Lu}{1,3}+&\p{Lu}{1,3}+\b|(?<![\w/])\p{Lu}(?:/\p{Lu})++(?![\w/])",  # R&B, N/A
        r"(?<![\d.,])[-−]?\d++(?:[.,]\d++)?(?:%%|\s?°[CF]\b)",
        r"[$%#]?\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}",
        r"%[A-Z_]{2,}+%",
        rf"(?!(?<=\d)%\p{{L}}{{2}})(?:{PRINTF}(?:[a-zA-Z@]|<PRI\w++>)|%%|%\d++)",
        r"\[[A-Z\d_]++\]",
        r"\$\(\w++\)|\$t\([^()]*+\)|\$[A-Za-z_]\w++",
        r"(?<![^\s(\"'«“]):[a-z]\w++",
        r"&(?:[a-zA-Z]\w{1,30}|#\d{1,7}|#[xX]\p{AHex}{1,6});",
        r"(?<!\w)`[^`]{1,200}+`(?!\w)",
        rf"(?<![a-zA-Z])(?:[a-zA-Z]{{2,12}}+://|www\.|mailto:){_URL_REST}++",
        rf"(?<![{_W}.%+-])[{_W}.%+-]++@[{_W}-]++(?:\.[{_W}-]++)++",
        rf"(?<![{_W}.-])(?P<dotted>(?:[{_W}-]++[./](?=\w)){{1,8}}(?<=\.)[a-z][a-z\d]*+|\.[a-z]{{2}}\w*+)"
        rf"(?!{_W})(?:/{_URL_REST}*+)?",  # a host or a file
        rf"(?<![^\s(\"'])(?:[~.]?/|[A-Z]:\\)(?=[\w.]){_URL_REST}++",
        rf"(?<![^\s(])(?:[@#]|--(?=[a-z])){_W}++(?:-{_W}++)*+",
        r"(?<!\w)_*+[a-zA-Z\d]++(?:_++[a-zA-Z\d]++)++_*+(?!\w)",
        rf"(?<![{_W}+/=])[{_W}+/=]{{64,}}+",  # a key or a checksum: no language has such words
    ],
}
CODE = regex.compile(
    "|".join(f"(?P<{kind}>{'|'.join(patterns)})" for kind, patterns in _PATTERNS.items()), regex.V1
)
# Without one of these, a line holds nothing that CODE finds.
_HINT = regex.compile(
    r"[[^\p{L}\p{M}\d\s.,!?'’。，！？\-]\u20e3ℹ]"
    r"|\.(?:\w|\.\.\.| \. )|--| - |(?<!\w)'",
    regex.V1,
)
_ITEM = regex.compile(r"\s*+(?:[-\d]|\p{L}{1,5}+\.\s)")
_USUAL_ENDINGS = frozenset(
    [
        "com",
        "org",
        "net",
        "edu",
        "gov",
        "io",
        "fr",
        "uk",
        "txt",
        "pdf",
        "html",
        "json",
        "xml",
        "csv",
        "doc",
        "zip",
    ]
)
_KEY = regex.compile(rf"(?<=^|[\s{UNSPACED}\p{{P}}])[^\s{UNSPACED}]{{64}}")
_SCRIPTS = (
    "Latin Greek Cyrillic Armenian Hebrew Arabic Syriac Thaana Nko Devanagari Bengali Gurmukhi "
    "Gujarati Oriya Tamil Telugu Kannada Malayalam Sinhala Thai Lao Tibetan Myanmar Georgian "
    "Hangul Ethiopic Cherokee Canadian_Aboriginal Khmer Mongolian Hiragana Katakana Han Yi Tifinagh"
)
_SCRIPT = regex.compile("|".join(rf"(?P<{name}>\p{{{name}}})" for name in _SCRIPTS.split()))
_GLUE = regex.compile(r" ?|[-/:.x×_]")


_TAG_NAME = regex.compile(r"[\w:.-]+")


class SpanFinder:
    """Finds code, structure, and whatever else the corpus gave the model no chance to learn."""

    def __init__(
        self, conventions: "Conventions", truecaser: "Truecaser", *, knows_phrases: bool
    ) -> None:
        abbreviations = (f"{word}." for word in conventions.abbreviations)
        self._ordinary = frozenset([*conventions.ordinary, *abbreviations])  # only look like code
        self._spelling = truecaser.spelling
        self._structure = Structure(conventions, truecaser.is_ordinary, knows_phrases=knows_phrases)
        self._known = frozenset(conventions.characters + " ") - frozenset(RESERVED)
        self._unseen = _unseen(conventions.characters)

    def find(self, line: str, *, every_mark: bool = False) -> list[Span]:
        """The protected spans of `line`, in order. `every_mark` adds those that the model knows."""
        if self._known.issuperset(line) and not _may_hold_code(line):
            return []
        code = [_span(match) for match in CODE.finditer(line) if self._is_code(match)]
        found, done = [], 0
        for span in self._structure.add_to(line, code, every_mark=every_mark):
            found += [*map(_span, self._unseen.finditer(line, done, span.start)), span]
            done = span.end
        return _joined(line, [*found, *map(_span, self._unseen.finditer(line, done))])

    def _is_code(self, match: "regex.Match[str]") -> bool:
        if dotted := match["dotted"]:  # `config.yaml` is, but not `i.e` or `sleeps.he`
            first, *_, last = parts = dotted.split(".")
            is_prose = all(0 < len(part) < 2 or self._spelling(part) for part in parts)
            is_short = len(first) == 1 and len(last) < 3
            if (is_prose or is_short) and last not in _USUAL_ENDINGS:
                return False
        return self._ordinary.isdisjoint((match[0], match[0][0]))


def _span(match: "regex.Match[str]") -> Span:
    return Span(match.start(), match[0], match[0], match.lastgroup)


def _may_hold_code(line: str) -> bool:
    return bool(_HINT.search(line) or _ITEM.match(line) or (len(line) >= 64 and _KEY.search(line)))


def _unseen(characters: str) -> "regex.Pattern[str]":
    """Matches text in a script that is not among `characters`, and symbols that are not."""
    letters = {letter: _SCRIPT.match(letter) for letter in characters if letter.isalpha()}
    known = {rf"\p{{{match.lastgroup}}}" if match else each for each, match in letters.items()}
    scripts = "".join(sorted(known)) if characters else r"\p{L}"
    foreign = rf"[\p{{L}}--[\p{{Common}}\p{{Inherited}}{scripts}]]"
    phrase = rf"{foreign}(?:[ ,\p{{Cf}}]{{0,2}}+{foreign}|[\p{{M}}、，ー・])*+[。！？؟।]?"
    seen = "".join(rf"\U{ord(each):08x}" for each in characters if not each.isalnum())
    # Common punctuation stays in even if unseen: a sentence that is cut up by it comes out worse.
    read = rf"\s{TERMINAL}\p{{Quotation_Mark}},;:\-{seen}" if characters else r"\s\p{P}\p{S}"
    symbol = rf"[[[\p{{S}}\p{{P}}\p{{C}}\p{{No}}]--[{read}]]{RESERVED}]"
    digits = r"\d++(?:[.,:]\d++)*+"
    amount = (
        rf"(?<!\d[.,:]?)(?:{digits}{symbol}|{symbol}{digits})(?:{symbol}|{digits})*+"  # 1/2, 5€
    )
    link = rf"(?<=\w )(?=[&+=<>×≠≤≥] \w){symbol}"  # without it, Tom & Anne would read as one name
    patterns = (
        rf"(?P<foreign>{phrase})|(?P<word>{amount}|{link})|(?P<symbol>(?:{symbol}\p{{M}}*+)++)"
    )
    return regex.compile(patterns, regex.V1)


def _joined(line: str, found: list[Span]) -> list[Span]:
    """Neighbours such as `%d/%d` or a row of emoji travel as one."""
    joined: list[Span] = []
    for span in found:
        across = span.kind == "word" and [each.kind for each in joined[-2:]] == ["word", "symbol"]
        if across and _GLUE.fullmatch(line, joined[-2].end, span.start):
            joined.pop()
        alike = joined and span.kind == joined[-1].kind and span.kind in ("word", "symbol")
        if alike and _GLUE.fullmatch(line, joined[-1].end, span.start):
            start = joined.pop().start
            span = Span(start, text := line[start : span.end], text, span.kind)
        joined.append(span)
    return joined


def tag_pairs(spans: Sequence[Span]) -> dict[Span, Span]:
    """The closing tag of each opening tag that has one among `spans`."""
    found: dict[Span, Span] = {}
    waiting: dict[str, list[Span]] = {}
    for span in spans:
        if span.is_tag:
            opened = waiting.setdefault(_tag_name(span), [])
            if span.kind == "opening":
                opened.append(span)
            elif opened:
                found[opened.pop()] = span
    return found


def _tag_name(span: Span) -> str:
    """Opaque codes all have one name, so each closes the last that opened."""
    if span.mark or span.source.endswith(("/>", "X]")):
        return span.mark
    return str(_TAG_NAME.search(span.source)[0].lower())


def in_order(source: Sequence[Span], output: Sequence[Span]) -> list[Span]:
    """`output`, but with the order of `source` wherever another order would break something.

    A pair of tags may move as a whole, but not into or out of another. Placeholders without a name
    or a number, such as %s and {}, take their arguments in turn.
    """
    result = list(output)
    groups = [[span for span in source if span.kind == "word" and takes_next_argument(span.text)]]
    partners = tag_pairs(source)
    if _nesting(output, partners) != _nesting(source, partners):
        groups.append([span for span in source if span.is_tag])
    for group in groups:
        members, turn = set(group), iter(group)
        result = [next(turn) if span in members else span for span in result]
    return result


def _nesting(spans: Sequence[Span], partners: dict[Span, Span]) -> dict[Span, object]:
    """For each tag: the pair that is open before it, and how many lone tags have gone by."""
    closers = set(partners.values())
    places: dict[Span, object] = {}
    opened: list[Span] = []
    lone = 0
    for span in spans:
        if not span.is_tag:
            continue
        places[span] = (opened[-1] if opened else None, lone)
        if span in partners:
            opened.append(span)
        elif span not in closers:
            lone += 1
        elif opened:
            opened.pop()
    return places
