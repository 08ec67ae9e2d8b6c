"""Pre-processing: a segment as the model should read it, which is as its corpus would have it."""

from collections.abc import Sequence
from itertools import cycle

import regex

from rennet.text.annotation import SIGN, ModelInput, Segment, Span, mask
from rennet.text.casing import Truecaser, capitalised
from rennet.text.conventions import Conventions
from rennet.text.marks import without_marks
from rennet.text.writing import ENDED, LETTERS, TITLE, one_line, spaced
from rennet.tokens.reserved import HOLE, SLOTS

_UNFINISHED = r"\s*(\.\.\.|[…,;:，；：、])"
_OPEN_ENDING = regex.compile(rf"(?r){_UNFINISHED}$")
_LONE_WORD = regex.compile(rf"({LETTERS.pattern}+)(?:{_UNFINISHED})?")
_TITLED = regex.compile(rf"\b({TITLE.pattern})\.?(?= [\p{{Lu}}{SLOTS}])")


class Preprocessor:
    def __init__(
        self, conventions: Conventions, truecaser: Truecaser, slots: str, *, sentences: bool
    ) -> None:
        self._truecaser, self._slots, self._stop = truecaser, slots, conventions.stop
        self._sentences, self._abbreviations = sentences, frozenset(conventions.abbreviations)

    def __call__(self, source: str, spans: Sequence[Span]) -> ModelInput:
        """With the usual capitals, a full stop, and a slot or nothing for each of `spans`."""
        masked = mask(source, spans)
        if not spans and (alone := self._lone_word(source)):
            return alone
        text, casing = self._truecaser.remove(masked)
        slots = cycle(self._slots or HOLE)  # used again, a slot goes to its spans in turn
        signs = "".join(next(slots) if span.wordlike else HOLE for span in spans)
        if signs:
            text = _with_slots(text, spans, signs)
        text, ending = self._stopped(_TITLED.sub(self._title, text) if self._sentences else text)
        return ModelInput(" ".join(text.split()), masked, tuple(spans), signs, casing, ending)

    def _lone_word(self, source: str) -> ModelInput | None:
        """A word that is no sentence goes to the model bare, as it learnt single words."""
        match = _LONE_WORD.fullmatch(source) if self._sentences else None
        if not match or not (self._stop or source.islower()):  # or the corpus has labels of its own
            return None
        found = self._truecaser.remove_from_word(match[1])
        return found and ModelInput(found[0], source, casing=found[1], ending=match[2] or "")

    def _title(self, match: "regex.Match[str]") -> str:
        """`Mme.` or `Dr` before a name, with a dot only if the corpus gives it one."""
        if match[1] in self._abbreviations:
            return f"{match[1]}."
        return str(match[1] if self._truecaser.spelling(match[1]) else match[0])

    def pair(self, segment: Segment, target: str) -> tuple[str, str]:
        """A segment and its known translation, as the model would read and write them."""
        given = self(segment.source, [span for span in segment.spans if span.kind != "term"])
        if any(span.mark or span.kind == "aside" for span in given.spans):
            target = without_marks(target, asides=any(s.kind == "aside" for s in given.spans))
        text = self.prefix(given, target)
        if given.ending is not None:
            text = _OPEN_ENDING.sub("", text) if given.ending else text
            text += self._stop * (given.text.endswith(self._stop) and not ENDED.search(text))
        return given.text, text

    def prefix(self, model_input: ModelInput, start: str) -> str:
        """The `start` of an output, as the model would have written it."""
        start = SIGN.sub("", one_line(start))
        signed = zip(model_input.spans, model_input.signs, strict=True)
        for span, sign in sorted(signed, key=lambda pair: -len(pair[0].text)):
            spelling = span.text if span.text in start else capitalised(span.text)
            start = start.replace(spelling, sign, 1)
        start = " ".join(start.replace(HOLE, "").split())
        return self._truecaser.as_written_by_model(start, model_input.casing.style)

    def _stopped(self, text: str) -> tuple[str, str | None]:
        """`text` with a full stop if the model needs one, and then the ending that it had."""
        if self._stop and (unfinished := _OPEN_ENDING.search(text)):
            return text[: unfinished.start()] + self._stop, unfinished[1]
        if self._stop and not ENDED.search(text):
            return text + self._stop, ""
        return text, None


def _with_slots(text: str, spans: Sequence[Span], signs: str) -> str:
    """A tag or an invisible character may stand within a word. Any other span parts two."""
    first, *rest = text.split(HOLE)
    for span, sign, after in zip(spans, signs, rest, strict=True):
        glued = span.is_tag or not span.source[0].isprintable()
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
