"""Post-processing: the model's output as the user should read it, with every span put back."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from rennet.text.annotation import (
    SIGN,
    Casing,
    ModelInput,
    ModelOutput,
    Output,
    Segment,
    Span,
    Token,
    fill,
)
from rennet.text.casing import Truecaser, capitalised
from rennet.text.conventions import Conventions
from rennet.text.numbers import NumberFormats
from rennet.text.placement import Alignment, insert
from rennet.text.spans import in_order
from rennet.text.words import moved, widened
from rennet.text.writing import FULL_STOPS, LETTER, TERMINAL, one_line, spaced
from rennet.tokens.reserved import HOLE, SLOTS

_SPACED_SIGN = regex.compile(f"( ?)([{HOLE}{SLOTS}])")
_GLUED = regex.compile(rf"(?<=[\p{{LC}}\d{SLOTS}])(?=[{SLOTS}])|(?<=[{SLOTS}])(?=[\p{{LC}}\d])")
_CLOSED = regex.compile(rf"(?r)[\s{TERMINAL},;:]+$")
_STOPPED = regex.compile(rf"(?r)\s*[{FULL_STOPS}!]+$")
_SPACES = regex.compile("  +")
_AMOUNT = regex.compile(r"[-−+\p{Sc}]{0,2}\d[\d\s.,’]*+[^\d@]{0,12}")
_NARROW = str.maketrans("，；：、", ",;:,")


# A word or phrase three times over, or a few letters five times over.
_PHRASE_LOOP = regex.compile(r"(?i)\b(\w.{0,58}?)((?:[\s,.;!?-]{1,3}\1\b){2,}+)")
_LETTER_LOOP = regex.compile(r"(\p{L}.{0,11}?)(\1{4,}+)")


class Postprocessor:
    def __init__(
        self,
        conventions: Conventions,
        truecaser: Truecaser,
        formats: NumberFormats,
        *,
        sentences: bool,
    ) -> None:
        self._truecaser, self._formats, self._sentences = truecaser, formats, sentences
        self._opens_with_capital = conventions.target_case == "usual"
        self._spaced_marks = conventions.spaced_marks

    def __call__(
        self, segment: Segment, written: ModelOutput, confidence: float, *, attention: bool
    ) -> Output:
        """Cut loops, then restore the ending, the capitals and the protected spans."""
        given = segment.model_input
        assert given
        whole = _without_spare_signs(one_line(written.text), given.signs.replace(HOLE, "")).strip()
        whole = _GLUED.sub(" ", whole) if given.signs else whole
        whole = _SPACES.sub(" ", whole) if self._sentences and "  " in whole else whole
        text = without_loops(whole, given.text) if self._sentences else whole
        confidence *= (len(text) / len(whole) if whole else 0.0) * _share_translated(segment)
        text = _ended(
            self._formats.localised(text, segment.source), given.ending, self._spaced_marks
        )
        text = self._truecaser.restore(text, given.casing.style, given.masked)
        text, spans = _with_all_spans(text, given, written)
        texts = self._texts(spans, text, segment.source)
        attended = _attended(segment, written, text, texts) if attention else None
        return Output(fill(text, texts), confidence, written.score, attended)

    def without_model(self, segment: Segment) -> Output:
        """The output of a segment that has no word to translate."""
        masked = self._formats.localised(segment.masked, segment.source)
        text = fill(masked, self._texts(segment.spans, masked, segment.source))
        return Output(text, _share_translated(segment))

    def _texts(self, spans: Sequence[Span], signed: str, source: str) -> list[str]:
        """What each span is written as. A glossary term that opens the output gets a capital."""
        texts = [
            self._formats.localised(span.text, source) if _is_amount(span) else span.text
            for span in spans
        ]
        if spans and self._opens_with_capital and SIGN.match(signed):
            first, letter = spans[0], LETTER.search(source)
            translated = first.kind == "term" and first.text.lower() != first.source.lower()
            if translated and first.text.islower() and letter and letter[0].isupper():
                texts[0] = capitalised(first.text)
        return texts


def as_it_stands(
    segment: Segment, written: ModelOutput, confidence: float, *, attention: bool
) -> Output:
    """The model's own output, for --raw."""
    text = one_line(written.text)
    attended = _attended(segment, written, text, []) if attention else None
    return Output(text, confidence, written.score, attended)


def _with_all_spans(text: str, given: ModelInput, written: ModelOutput) -> tuple[str, list[Span]]:
    """`text` with one sign for each span of the input, and the spans in the order of their signs.

    A span whose slot the model wrote takes that slot's place. Attention places the others.
    """
    if not given.needs_attention:
        return text, []
    waiting: dict[str, list[Span]] = {}
    for span, sign in zip(given.spans, given.signs, strict=True):
        waiting.setdefault(sign, []).append(span)
    carried = [waiting[sign].pop(0) for sign in SIGN.findall(text)]
    missing = [span for span in given.spans if span not in carried]
    inserted: list[Span] = []
    if missing or given.casing.stressed:
        alignment = Alignment(written, given.signed, text)
        text = _stressed(text, given.casing, alignment)
        text, inserted = insert(text, missing, given, alignment)
    spans = [(inserted if sign == HOLE else carried).pop(0) for sign in SIGN.findall(text)]
    spans = in_order(given.spans, spans)
    return _touching_as_in_source(text, spans, given), spans


def _touching_as_in_source(text: str, spans: Sequence[Span], given: ModelInput) -> str:
    """A placeholder that touches a word in the source, as in `%dkg`, does so in the output too."""
    around = given.masked.split(HOLE)
    sides = {
        span: around[at : at + 2] for at, span in enumerate(given.spans) if span.kind == "word"
    }
    parts = SIGN.split(text)
    for at, span in enumerate(spans):
        before, after = sides.get(span, ("", ""))
        if _is_letter(before[-1:]) and _is_letter(parts[at].rstrip(" ")[-1:]):
            parts[at] = parts[at].rstrip(" ")
        if _is_letter(after[:1]) and _is_letter(parts[at + 1].lstrip(" ")[:1]):
            parts[at + 1] = parts[at + 1].lstrip(" ")
    return "".join(map(str.__add__, parts, [*SIGN.findall(text), ""]))


def _is_amount(span: Span) -> bool:
    """Such as 3,5 °C, which is protected for its unit and not for its separator."""
    return span.kind == "word" and span.text == span.source and bool(_AMOUNT.fullmatch(span.text))


def _is_letter(character: str) -> bool:
    """Of a script in which a missing space means something."""
    return character.isalpha() and spaced(character)


def _share_translated(segment: Segment) -> float:
    """Text in a script unknown to the model comes through, but nobody should trust that.

    An aside has a confidence of its own.
    """
    lost = sum(
        len(span.source) * (1 if span.kind == "foreign" else 1 - span.confidence)
        for span in segment.spans
    )
    return 1 - lost / len(segment.source) if lost else 1.0


def _attended(segment: Segment, written: ModelOutput, signed: str, texts: list[str]) -> ModelOutput:
    """`written` with the user's own source and the final output, and its tokens placed in them."""
    given = segment.model_input
    assert given
    sources = [span.source for span in given.spans]
    return replace(
        written,
        source=segment.source,
        text=fill(signed, texts),
        source_tokens=_placed(written.source_tokens, written.source, given.signed, sources),
        target_tokens=_placed(written.target_tokens, written.text, signed, texts),
    )


def _placed(
    tokens: tuple[Token, ...], text: str, signed: str, spans: list[str]
) -> tuple[Token, ...]:
    found = moved(tokens, text, signed)
    if not spans:
        return tuple(found)
    widths = {m.start(): len(span) for m, span in zip(SIGN.finditer(signed), spans, strict=True)}
    filled = fill(signed, spans)
    return tuple(
        Token(filled[start:end] if SIGN.search(label) else label, start, end)
        for label, start, end in widened(found, len(signed), widths)
    )


def _without_spare_signs(text: str, given: str) -> str:
    """Without the slots that the model repeated or made up."""
    if not SIGN.search(text):
        return text
    left = Counter(given)

    def keep(match: "regex.Match[str]") -> str:
        left[match[2]] -= 1
        if left[match[2]] >= 0:
            return str(match[0])
        return str(match[1]) if text[match.end() : match.end() + 1].isalnum() else ""

    return str(_SPACED_SIGN.sub(keep, text))


def _ended(text: str, ending: str | None, spaced_marks: str) -> str:
    if ending is None:
        return text
    body = str((_CLOSED if ending else _STOPPED).sub("", text, count=1))
    ending = ending.translate(_NARROW) if spaced(body[-1:]) else ending
    return body + " " * (ending != "" and ending in spaced_marks and spaced(ending)) + ending


def _stressed(text: str, casing: Casing, alignment: Alignment) -> str:
    for start, end in casing.stressed:
        first, last = alignment.stretch(start, end)
        if first < last:
            start, end = alignment.words[first][0], alignment.words[last - 1][1]
            upper = (each.upper() if len(each.upper()) == 1 else each for each in text[start:end])
            text = text[:start] + "".join(upper) + text[end:]
    return text


def without_loops(output: str, source: str) -> str:
    """Cut a repeat to one turn, or to as many as the source's own longest repeat has."""
    if not _may_loop(output):
        return output
    allowed = max(
        (
            _turns(match)
            for pattern in (_PHRASE_LOOP, _LETTER_LOOP)
            for match in pattern.finditer(source)
        ),
        default=1,
    )

    def cut(match: "regex.Match[str]") -> str:
        turns, unit = _turns(match), match[1]
        if turns <= allowed or any(each.isdigit() or each in SLOTS for each in unit):
            return str(match[0])
        last = list(regex.finditer(regex.escape(unit), match[0], regex.IGNORECASE))[allowed - 1]
        return str(match[0][: last.end()])

    return str(_LETTER_LOOP.sub(cut, _PHRASE_LOOP.sub(cut, output)))


def _may_loop(output: str) -> bool:
    """A loop doubles a word, has one pair of neighbours thrice, or makes one very long word."""
    pairs = list(pairwise(re.findall(r"\w+", output.lower())))
    if len(set(pairs)) < len(pairs) and any(a == b or pairs.count((a, b)) > 2 for a, b in pairs):
        return True
    return max(map(len, output.split()), default=0) >= 16


def _turns(match: "regex.Match[str]") -> int:
    return len(regex.findall(regex.escape(match[1]), match[0], regex.IGNORECASE))
