"""Splitting a line into sentences, and a sentence longer than any seen into clauses."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from rennet.text.annotation import Segment, Span, mask
from rennet.text.conventions import Conventions
from rennet.text.spans import tag_pairs
from rennet.text.writing import ENDED, LETTER, TERMINAL, TITLE, spaced
from rennet.tokens.reserved import ASIDE, CLOSING_TAG, HOLE

_CELL = regex.compile(r"[^\t]+")
_QUOTE = regex.compile(r'["«»“”„]')

_WRAPPED = 40  # characters: a shorter line without an ending is a heading
_LONGEST_PARAGRAPH, _LONGEST_SENTENCE = 50, 400  # lines; characters
OVERRUN = 1.5  # times the limit: a sentence that has no punctuation is left whole up to here

_CLOSER = rf"[\p{{Pe}}\p{{Pf}}\p{{Terminal_Punctuation}}{CLOSING_TAG}]|[\"'“‘«{ASIDE}](?!\w)"
_END = regex.compile(
    rf"(?P<stop>[{TERMINAL}](?: ?[{TERMINAL}])*+)"
    rf"(?P<closers>(?:(?![,;:]){_CLOSER}|\s(?=[»”›{CLOSING_TAG}](?!\w)))*+)(?P<gap>\s*+)"
)
_SPEECH = regex.compile(r':(?=\s*+[«“„"][^«»“”„"]*+$)')  # opens a quotation of sentences
_VALUE = regex.compile(rf":(?=\s[^\p{{L}}:{HOLE}]*+{HOLE}[^\p{{L}}:]*+$)")  # File: %s
_LABEL = regex.compile(  # Note: It rains.
    rf"[\s{ASIDE}]*+(?:\p{{Lu}}[\p{{L}}\p{{M}}'’-]*+ ?){{1,2}}+"
    rf"\s?:(?=\s++[\p{{Pi}}\"¿¡]?\s?\p{{Lu}})"
)
_RUN_ON = regex.compile(r"(?<=\p{Ll}{2}[.!?])\p{Lu}\p{Ll}++(?![.\w])")  # It rains.We stay.
_LAST_WORD = regex.compile(r"(?r)(\.?)(\w*)$")
_NEXT_WORD = regex.compile(rf"[^\w{HOLE}]{{0,12}}+(\w{{1,30}}|{HOLE})")
_CLAUSES = (
    regex.compile(rf"[;:{TERMINAL}]{CLOSING_TAG}*+\s|[；：]"),
    regex.compile(rf"[,،]{CLOSING_TAG}*+\s|[，、]|\s(?=[–—]\s)"),
)
_LAST_RESORTS = (regex.compile(r"\s"), regex.compile(r"\p{P}"), regex.compile(r"(?s).(?!\p{M})"))


class Boundaries:
    """Where sentences end. The corpus knows its abbreviations; sentencex is asked about others."""

    def __init__(self, conventions: Conventions, language: str | None) -> None:
        self._abbreviations = frozenset(conventions.abbreviations)
        self._words = frozenset(conventions.words.split())
        self._splits_labels = bool(conventions.stop)  # a corpus of labels teaches them itself
        self._language = (language or "en").partition("-")[0]

    def sentence_ends(self, text: str) -> Iterator[int]:
        """The places inside `text` where one sentence is over and another follows."""
        start = 0
        if self._splits_labels and ":" in text and (label := _LABEL.match(text)):
            yield (start := label.end())
        for end in _END.finditer(text, start):
            if end.end() < len(text) and self._is_boundary(text, end):
                if speech := _SPEECH.search(text, start, end.end("closers")):
                    yield speech.end()
                yield (start := end.end("closers"))
        if ":" in text and (label := _VALUE.search(text, start)):
            yield label.end()

    def _is_boundary(self, text: str, end: "regex.Match[str]") -> bool:
        stop, closers = end["stop"], end["closers"]
        apart = end["gap"] or not spaced(stop[-1]) or closers.endswith((CLOSING_TAG, ASIDE))
        following = _NEXT_WORD.match(text, end.end())
        if not apart and (glued := _RUN_ON.match(text, end.end())):
            apart = glued[0].lower() in self._words
        if not (apart or text[end.end()] == ASIDE) or text[end.end()] in ",;:":
            return False
        after = following[1] if following else ""
        if after.islower() and (closers.strip(CLOSING_TAG + ASIDE) or ".." in stop or "…" in stop):
            return False  # "Come!" he said... and so on
        if stop != ".":
            return True
        dot, word = _LAST_WORD.search(text[max(0, end.start() - 30) : end.start()]).groups()
        return not word or self._ends_after(word, after, dotted=bool(dot))

    def _ends_after(self, word: str, after: str, *, dotted: bool) -> bool:
        """Whether a dot between these two words ends a sentence."""
        opens = after[:1].isupper() and after.lower() in self._words  # no name explains the capital
        if ("0" if word.isdigit() and len(word) < 3 else word) in self._abbreviations:
            return opens and not word[0].isupper()
        if len(word) == 1 and word.isalpha() and (dotted or word.isupper()):
            return opens
        if TITLE.fullmatch(word):
            return False
        known = word in self._words or word.lower() in self._words
        if opens or (known and after[:1].isupper()):
            return True
        if after.islower() and not known and len(word) <= 4:
            return False
        import sentencex

        return len(list(sentencex.segment(self._language, f"a {word}. {after or 'A'} a"))) > 1


def sentences_of(lines: Sequence[str], conventions: Conventions, language: str | None) -> list[str]:
    """Of a file that has a sentence or a paragraph on each line, or paragraphs that are wrapped."""
    has_gaps = lines[1:-1].count("") > 1 + len(lines) // _LONGEST_PARAGRAPH
    may_wrap = conventions.stop and (conventions.source_case == "usual" or has_gaps)
    paragraphs: list[list[str]] = []
    for last, line in pairwise(["", *lines]):
        runs_on = len(last) > _WRAPPED and not ENDED.search(last)
        if may_wrap and line and runs_on and (line[0].islower() or has_gaps):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
    boundaries, found = Boundaries(conventions, language), []
    for text in map(" ".join, paragraphs):
        ends = () if conventions.several_sentences else boundaries.sentence_ends(text)
        found += [text[start:end].strip() for start, end in pairwise([0, *ends, len(text)])]
    return [part for text in found for part in _parts(text) if LETTER.search(part)]


def _parts(text: str) -> list[str]:
    """A sentence that runs on and on, as in a transcript, is cut at its clauses."""
    ends = clause_ends(text, 0, len(text), _LONGEST_SENTENCE)
    return [text[start:end].strip() for start, end in pairwise([0, *ends, len(text)])]


def clause_ends(text: str, start: int, end: int, limit: int) -> Iterator[int]:
    """Places that cut `text[start:end]` into even parts of about `limit` characters at most."""
    while end - start > limit:
        ideal = start + (end - start) / math.ceil((end - start) / limit)
        first, last = start + limit // 5, end - limit // 5
        tries = [(places, start + limit) for places in _CLAUSES]
        tries += [(places, start + int(OVERRUN * limit)) for places in _CLAUSES]
        if end - start > OVERRUN * limit:
            tries += [(places, start + limit) for places in _LAST_RESORTS]
        for places, reach in tries:
            if cuts := [match.end() for match in places.finditer(text, first, min(reach, last))]:
                break
        if not cuts and end - start <= OVERRUN * limit:
            return
        start = min(cuts, key=lambda cut: abs(cut - ideal), default=start + limit)
        yield start


def split(line: Segment, boundaries: Boundaries | None, limit: int) -> Iterator[Segment]:
    """The segments of a line. What lies between them is space, tags and symbols, and stays there.

    The search runs on an outline of the line, in which each protected span is one character.
    """
    outline = mask(line.source, line.spans, map(_outline_sign, line.spans))
    cursor = _Cursor(line)
    for cell in _CELL.finditer(outline):
        inner = boundaries.sentence_ends(cell[0]) if boundaries else ()
        for start, end in pairwise([0, *inner, len(cell[0])]):
            for first, last in pairwise([start, *clause_ends(cell[0], start, end, limit), end]):
                segment = cursor.take(cell.start() + first, cell.start() + last)
                if boundaries:
                    _protect_lone_quote(segment)
                yield from _trimmed(segment)


def _outline_sign(span: Span) -> str:
    if span.wordlike:
        return HOLE
    if span.mark:
        return span.source.strip()
    return "\t" if span.kind == "break" else CLOSING_TAG if span.kind == "closing" else ASIDE


class _Cursor:
    """Walks along a line and its outline side by side."""

    def __init__(self, line: Segment) -> None:
        self._line = line
        self._passed = self._longer = 0  # spans so far, and by how much they lengthen the line

    def take(self, start: int, end: int) -> Segment:
        first, skipped = self._advance(start), self._passed
        last = self._advance(end)
        return self._line.part(first, last, self._line.spans[skipped : self._passed])

    def _advance(self, place: int) -> int:
        spans = self._line.spans
        while self._passed < len(spans) and spans[self._passed].start < place + self._longer:
            self._longer += len(spans[self._passed].source) - 1
            self._passed += 1
        return place + self._longer


def _protect_lone_quote(segment: Segment) -> None:
    """The model would close a quotation whose other end is in another sentence."""
    if not _QUOTE.search(segment.source):
        return
    quotes = list(_QUOTE.finditer(masked := segment.masked))
    if len(quotes) == 1:
        before = segment.spans[: masked.count(HOLE, 0, quotes[0].start())]
        start = quotes[0].start() + sum(len(span.source) - 1 for span in before)
        segment.protect([Span(start, quotes[0][0], quotes[0][0], "symbol")])


def _trimmed(segment: Segment) -> Iterator[Segment]:
    """Without the space, symbols and tags at its edges, but for tags that pair with one inside.

    An aside at an edge is a segment of its own.
    """
    spans = segment.spans
    blanks = (("x" if span.wordlike else " ") * len(span.source) for span in spans)
    body = mask(segment.source, spans, blanks)
    start, end = len(body) - len(body.lstrip()), len(body.rstrip())
    for opening, closing in tag_pairs(spans).items():  # inner pairs come first
        if start < opening.start < end or start < closing.start < end:
            start, end = min(start, opening.start), max(end, closing.end)
    inside = [span for span in spans if start <= span.start < end]
    parts = [segment.part(start, end, inside)] if start < end else []
    asides = (span for span in spans if span.kind == "aside" and not start <= span.start < end)
    parts += [segment.part(span.start, span.end, [span]) for span in asides]
    yield from sorted(parts, key=lambda part: part.start)
