"""Finding the parts of a line that must come through byte for byte."""

from dataclasses import dataclass
from typing import Literal

import regex

from rennet.config import MARKS, SLOTS
from rennet.habits import Habits
from rennet.translate.writing import HOLE, TERMINAL, UNSPACED

# A word (a placeholder, an address), foreign text and a glossary term play a part in the sentence.
# It is whole without a mark (an emoji or a symbol) or a tag. No sentence goes across a break.
Kind = Literal["word", "foreign", "term", "mark", "tag", "break"]


@dataclass(frozen=True, eq=False, slots=True)
class Span:
    """`source` stands in the input from `start` on, and `text` must stand in the output."""

    start: int
    source: str
    text: str
    kind: Kind

    @property
    def end(self) -> int:
        return self.start + len(self.source)

    @property
    def wordlike(self) -> bool:
        return self.kind in ("word", "foreign", "term")


# Every repeat below is possessive or bounded, and one that can fail far from its start may not
# start inside a run of its own characters. That keeps the search linear.
_W = rf"[\w--[{UNSPACED}]]"
_ATTRIBUTES = r"""(?:\s(?:[^<>"']++|"[^<"]*+"|'[^<']*+'|["'])*+)?"""
_PICTURE = r"\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}"
_BLOCKS = "br|hr|p|div|li|[ou]l|t[dhr]|table|h[1-6]|d[dlt]|blockquote|title|option"
_URL_PART = r"""[^\s<>"«»“”()\[\]\u3000-\u303f\uff00-\uffef.,;:!?'’…*]"""
_URL_REST = rf"(?:[.,;:!?'*]{{0,8}}+(?:{_URL_PART}++|\([^\s()<>]*+\)|\[[^\s\[\]<>]*+\]))"
_PRINTF = r"%(?:\d+\$|\(\w+\))?[-+#0']{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d+|\*))?(?:hh?|ll?|[Lzjt])?"
_PATTERNS = {
    "break": [rf"</?(?i:{_BLOCKS}){_ATTRIBUTES}/?>", r"(?:\\[nrt])++", r"\\N"],
    "tag": [
        rf"</?\w[\w:.-]*+{_ATTRIBUTES}(?<!/)>",
        r"\[/?(?:[bius]|url|color|size|quote|code)(?:=[^\[\]]*+)?\]",
    ],
    "mark": [
        r"<[!?][^<>]*+>",
        r"\]\([^\s()]++\)",  # the end of a Markdown link
        r"\{\\[^{}]*+\}",  # subtitle styles
        r"\x1b\[[\d;]*+m",  # terminal colours
        r"[#*\d]\ufe0f?\u20e3",
        rf"[{_PICTURE}][{_PICTURE}\p{{M}}\u200d\p{{Block=Tags}}]*+",
        r"(?<=\p{Ll})\([esx]{1,2}\)",  # file(s)
        r"(?<!\S)[:;]-?[()DP](?!\S)",
        r"^\s*+\K(?:[-–—*•>]|#{1,6}|\d{1,2}[.)])(?=\s)",  # an item of a list
    ],
    "word": [
        rf"<\w[\w:.-]*+{_ATTRIBUTES}/?>",
        r"<%[^<>]*+>",
        r"\b\p{Lu}{1,3}+&\p{Lu}{1,3}+\b",  # R&B
        r"(?<![\d.,])[-−]?\d++(?:[.,]\d++)?(?:%%|\s?°[CF]\b)",
        r"[$%#]?\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}",
        r"%[A-Z_]{2,}+%",
        rf"(?!(?<=\d)%\p{{L}}{{2}})(?:{_PRINTF}(?:[a-zA-Z@]|<PRI\w++>)|%%|%\d++)",
        r"\[[A-Z\d_]++\]",
        r"\$\(\w++\)|\$[A-Za-z_]\w++",
        r"&(?:[a-zA-Z]\w{1,30}|#\d{1,7}|#[xX]\p{AHex}{1,6});",
        r"(?<!\w)`[^`]{1,200}+`(?!\w)",
        rf"(?<![a-zA-Z])(?:[a-zA-Z]{{2,12}}+://|www\.|mailto:){_URL_REST}++",
        rf"(?<![{_W}.%+-])[{_W}.%+-]++@[{_W}-]++(?:\.[{_W}-]++)++",
        r"(?<![\w.-])(?:[\w-]++\.(?=\w)){1,8}"  # a host or a file
        r"(?:com|org|net|edu|gov|io|fr|uk|txt|pdf|html?|json|xml|csv|docx?|xlsx?|png|jpe?g|zip|py)"
        rf"\b(?:/{_URL_REST}*+)?",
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
_HINT = regex.compile(r"[[^\p{L}\p{M}\d\s.,!?'’\"«»。，！？\-]\u20e3ℹ]|\.\w|--", regex.V1)
_ITEM = regex.compile(r"\s*+[-\d]")
_KEY = regex.compile(rf"(?<=^|[\s{UNSPACED}\p{{P}}])[^\s{UNSPACED}]{{64}}")
_SCRIPTS = (
    "Latin Greek Cyrillic Armenian Hebrew Arabic Syriac Thaana Nko Devanagari Bengali Gurmukhi "
    "Gujarati Oriya Tamil Telugu Kannada Malayalam Sinhala Thai Lao Tibetan Myanmar Georgian "
    "Hangul Ethiopic Cherokee Canadian_Aboriginal Khmer Mongolian Hiragana Katakana Han Yi Tifinagh"
)
_SCRIPT = regex.compile("|".join(rf"(?P<{name}>\p{{{name}}})" for name in _SCRIPTS.split()))
_RESERVED = HOLE + SLOTS + MARKS
_GLUE = regex.compile(r" ?|[-/:.x×_]")


class Finder:
    """Finds code, and whatever else the corpus gave the model no chance to learn."""

    def __init__(self, habits: Habits) -> None:
        self._ordinary = frozenset(habits.ordinary)
        self._known = frozenset(habits.characters + " ") - frozenset(_RESERVED)
        self._unseen = _unseen(habits.characters)

    def find(self, line: str) -> list[Span]:
        """The protected spans of `line`, in order."""
        if self._known.issuperset(line) and not _may_hold_code(line):
            return []
        found: list[tuple[int, int, Kind]] = []
        done = 0
        for match in CODE.finditer(line):
            if self._ordinary.isdisjoint((match[0], match[0][0])):
                found += self._strange(line, done, match.start())
                found.append((match.start(), match.end(), match.lastgroup))
                done = match.end()
        found += self._strange(line, done, len(line))
        return [
            Span(start, text := line[start:end], text, kind)
            for start, end, kind in _joined(line, found)
        ]

    def _strange(self, line: str, start: int, end: int) -> list[tuple[int, int, Kind]]:
        return [
            (*match.span(), match.lastgroup) for match in self._unseen.finditer(line, start, end)
        ]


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
    # A model makes more of an unseen comma or quotation mark than of a sentence cut up by them.
    read = rf"\s{TERMINAL}\p{{Quotation_Mark}},;:\-{seen}" if characters else r"\s\p{P}\p{S}"
    symbol = rf"[[[\p{{S}}\p{{P}}\p{{C}}\p{{No}}]--[{read}]]{_RESERVED}]"
    digits = r"\d++(?:[.,:]\d++)*+"
    amount = (
        rf"(?<!\d[.,:]?)(?:{digits}{symbol}|{symbol}{digits})(?:{symbol}|{digits})*+"  # 1/2, 5€
    )
    link = rf"(?<=\w )(?=[&+=<>×≠≤≥] \w){symbol}"  # without it, Tom & Anne would read as one name
    patterns = rf"(?P<foreign>{phrase})|(?P<word>{amount}|{link})|(?P<mark>(?:{symbol}\p{{M}}*+)++)"
    return regex.compile(patterns, regex.V1)


def _joined(line: str, found: list[tuple[int, int, Kind]]) -> list[tuple[int, int, Kind]]:
    """Neighbours such as `%d/%d` or a row of emoji travel as one."""
    joined: list[tuple[int, int, Kind]] = []
    for start, end, kind in found:
        across = kind == "word" and [each[2] for each in joined[-2:]] == ["word", "mark"]
        if across and _GLUE.fullmatch(line, joined[-2][1], start):
            joined.pop()
        alike = joined and kind == joined[-1][2] and kind in ("word", "mark")
        if alike and _GLUE.fullmatch(line, joined[-1][1], start):
            start = joined.pop()[0]
        joined.append((start, end, kind))
    return joined
