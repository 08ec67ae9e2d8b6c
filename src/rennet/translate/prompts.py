"""A segment as the model should read it, and the model's answer as the user should."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from itertools import cycle

import regex

from rennet.config import SLOTS
from rennet.habits import Habits
from rennet.translate import tags
from rennet.translate.capitals import Capitals, Casing, capitalised, is_lone_word
from rennet.translate.links import Links
from rennet.translate.loops import without_loops
from rennet.translate.offsets import moved, widened
from rennet.translate.placement import insert
from rennet.translate.segments import Segment
from rennet.translate.sentence import Sentence, Token
from rennet.translate.spans import Span
from rennet.translate.writing import ENDED, FULL_STOPS, HOLE, LETTER, TERMINAL, one_line, spaced

_SIGN = regex.compile(f"[{HOLE}{SLOTS}]")
_SPACED_SIGN = regex.compile(f"( ?)([{HOLE}{SLOTS}])")
_GLUED = regex.compile(rf"(?<=[\p{{LC}}\d{SLOTS}])(?=[{SLOTS}])|(?<=[{SLOTS}])(?=[\p{{LC}}\d])")
_OPEN_ENDING = regex.compile(r"(?r)\s*(\.\.\.|[…,;:，；：、])$")
_CLOSED = regex.compile(rf"(?r)[\s{TERMINAL},;:]+$")
_STOPPED = regex.compile(rf"(?r)\s*[{FULL_STOPS}!]+$")
_NARROW = str.maketrans("，；：、", ",;:,")
_LIGATURE = regex.compile("[ﬀ-ﬄ]")  # from a PDF


@dataclass(frozen=True, slots=True)
class Prompt:
    segment: Segment
    text: str  # what the model reads
    signs: str = ""  # for each span its slot, or a hole if the model does not see it
    casing: Casing = Casing()  # noqa: RUF009
    ending: str | None = None  # what the output must end in, where the model got a full stop

    @property
    def needs_attention(self) -> bool:
        return bool(self.signs or self.casing.stressed)

    @property
    def signed(self) -> str:
        """The segment, with each span as its sign."""
        return _fill(self.segment.masked, list(self.signs))


@dataclass(frozen=True, slots=True)
class Answer:
    """An output that has a sign for each of `spans`, in that order."""

    signed: str
    spans: tuple[Span, ...] = ()
    kept: float = 1.0  # the share of the model's output that was no loop

    @property
    def text(self) -> str:
        return _fill(self.signed, [span.text for span in self.spans])


class Editor:
    """Edits what goes into the model and what comes out, as the corpus's habits allow."""

    def __init__(self, habits: Habits, slots: str, *, sentences: bool) -> None:
        self._habits, self._slots, self._sentences = habits, slots, sentences
        self._splits_ligatures = sentences and "ﬁ" not in habits.characters
        self.capitals = Capitals(habits)

    def prompt(self, segment: Segment) -> Prompt:
        text, casing = self.capitals.remove(segment.masked)
        slots = cycle(self._slots or HOLE)  # used again, a slot goes to its spans in turn
        signs = "".join(next(slots) if span.wordlike else HOLE for span in segment.spans)
        if signs:
            text = _with_slots(text, segment.spans, signs)
        if self._splits_ligatures:
            text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        ending = None
        if self._habits.stop:
            if unfinished := _OPEN_ENDING.search(text):
                text, ending = text[: unfinished.start()] + self._habits.stop, unfinished[1]
            elif not ENDED.search(text):
                text, ending = text + self._habits.stop * (not is_lone_word(text)), ""
        return Prompt(segment, " ".join(text.split()), signs, casing, ending)

    def as_common_word(self, prompt: Prompt, output: str) -> Prompt | None:
        """A second prompt for a one-word label that the model has taken for a name and copied."""
        word = prompt.segment.masked
        if output != word or not (word.istitle() and self.capitals.is_ordinary(word)):
            return None
        return replace(prompt, text=word.lower(), casing=Casing("title"))

    def answer(self, prompt: Prompt, sentence: Sentence) -> Answer:
        segment, written = prompt.segment, one_line(sentence.text)
        whole = _without_spare_signs(written, prompt.signs.replace(HOLE, "")).strip()
        whole = _GLUED.sub(" ", whole) if prompt.signs else whole
        text = without_loops(whole, prompt.text) if self._sentences else whole
        kept = len(text) / len(whole) if whole else 0.0
        text = self.capitals.restore(
            _ended(text, prompt.ending), prompt.casing.style, segment.masked
        )
        if not prompt.needs_attention:
            return Answer(text, (), kept)
        waiting = {
            sign: [
                span for span, its in zip(segment.spans, prompt.signs, strict=True) if its == sign
            ]
            for sign in prompt.signs
        }
        carried = [waiting[sign].pop(0) for sign in _SIGN.findall(text)]
        missing = [span for span in segment.spans if span not in carried]
        inserted: list[Span] = []
        if missing or prompt.casing.stressed:
            links = Links(sentence, prompt.signed, text)
            text = _stressed(text, prompt.casing, links)
            text, inserted = insert(text, missing, segment, links)
        spans = [(inserted if sign == HOLE else carried).pop(0) for sign in _SIGN.findall(text)]
        return self.opened(Answer(text, tuple(tags.in_order(segment.spans, spans)), kept), segment)

    def opened(self, answer: Answer, segment: Segment) -> Answer:
        """A glossary term that opens the output gets the capital that the source opens with."""
        if not (answer.spans and _SIGN.match(answer.signed)) or self._habits.target_case != "usual":
            return answer
        first, letter = answer.spans[0], LETTER.search(segment.source)
        translated = first.kind == "term" and first.text.lower() != first.source.lower()
        if not (translated and first.text.islower() and letter and letter[0].isupper()):
            return answer
        first = replace(first, text=capitalised(first.text))
        return replace(answer, spans=(first, *answer.spans[1:]))

    def prefix(self, prompt: Prompt, start: str) -> str:
        """The `start` of an output, as the model would have written it."""
        start = _SIGN.sub("", one_line(start))
        signed = zip(prompt.segment.spans, prompt.signs, strict=True)
        for span, sign in sorted(signed, key=lambda pair: -len(pair[0].text)):
            spelling = span.text if span.text in start else capitalised(span.text)
            start = start.replace(spelling, sign, 1)
        start = " ".join(start.replace(HOLE, "").split())
        return self.capitals.as_written_by_model(start, prompt.casing.style)


def as_seen(prompt: Prompt, answer: Answer, sentence: Sentence) -> Sentence:
    """`sentence` with the user's own source and the final output, and its tokens placed in them."""
    segment, sources = prompt.segment, [span.source for span in prompt.segment.spans]
    outputs = [span.text for span in answer.spans]
    return replace(
        sentence,
        source=segment.source,
        text=answer.text,
        source_tokens=_placed(sentence.source_tokens, sentence.source, prompt.signed, sources),
        target_tokens=_placed(sentence.target_tokens, sentence.text, answer.signed, outputs),
    )


def _placed(
    tokens: tuple[Token, ...], text: str, signed: str, spans: list[str]
) -> tuple[Token, ...]:
    found = moved(tokens, text, signed)
    if not spans:
        return tuple(found)
    widths = {m.start(): len(span) for m, span in zip(_SIGN.finditer(signed), spans, strict=True)}
    filled = _fill(signed, spans)
    return tuple(
        Token(filled[start:end] if _SIGN.search(label) else label, start, end)
        for label, start, end in widened(found, len(signed), widths)
    )


def _fill(signed: str, texts: list[str]) -> str:
    turn = iter(texts)
    return str(_SIGN.sub(lambda _: next(turn), signed)) if texts else signed


def _with_slots(text: str, spans: tuple[Span, ...], signs: str) -> str:
    """A tag or an invisible character may stand within a word. Any other span parts two."""
    first, *rest = text.split(HOLE)
    for span, sign, after in zip(spans, signs, rest, strict=True):
        glued = span.kind == "tag" or not span.source[0].isprintable()
        if sign != HOLE:
            first += _space(first[-1:]) + sign + _space(after[:1])
        elif after[:1] in (".", ","):
            first = first.rstrip()
        elif not glued:
            first += " " * (first[-1:].isalnum() and after[:1].isalnum() and spaced(first[-1]))
        first += after
    return first


def _space(neighbour: str) -> str:
    return " " if neighbour.isalpha() and spaced(neighbour) else ""


def _without_spare_signs(text: str, given: str) -> str:
    """Without the slots that the model repeated or made up."""
    if not _SIGN.search(text):
        return text
    left = Counter(given)

    def keep(match: "regex.Match[str]") -> str:
        left[match[2]] -= 1
        if left[match[2]] >= 0:
            return str(match[0])
        return str(match[1]) if text[match.end() : match.end() + 1].isalnum() else ""

    return str(_SPACED_SIGN.sub(keep, text))


def _ended(text: str, ending: str | None) -> str:
    if ending is None:
        return text
    body = str((_CLOSED if ending else _STOPPED).sub("", text, count=1))
    return body + (ending.translate(_NARROW) if spaced(body[-1:]) else ending)


def _stressed(text: str, casing: Casing, links: Links) -> str:
    for start, end in casing.stressed:
        first, last = links.stretch(start, end)
        if first < last:
            start, end = links.words[first][0], links.words[last - 1][1]
            upper = (each.upper() if len(each.upper()) == 1 else each for each in text[start:end])
            text = text[:start] + "".join(upper) + text[end:]
    return text
