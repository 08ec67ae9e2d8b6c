"""Pre-processing: a segment as the model should read it, which is as its corpus would have it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

import regex

from rennet.text.annotation import SIGN, Casing, ModelInput, Span, mask
from rennet.text.casing import Truecaser, capitalised, is_lone_word
from rennet.text.conventions import Conventions
from rennet.text.writing import ENDED, one_line, spaced
from rennet.tokens.reserved import HOLE

_OPEN_ENDING = regex.compile(r"(?r)\s*(\.\.\.|[…,;:，；：、])$")
_LIGATURE = regex.compile("[ﬀ-ﬄ]")  # as in text copied from a PDF


class Preprocessor:
    def __init__(
        self, conventions: Conventions, truecaser: Truecaser, slots: str, *, sentences: bool
    ) -> None:
        self._truecaser, self._slots, self._stop = truecaser, slots, conventions.stop
        self._splits_ligatures = sentences and "ﬁ" not in conventions.characters

    def __call__(self, source: str, spans: Sequence[Span]) -> ModelInput:
        """With the usual capitals, a full stop, and a slot or nothing for each of `spans`."""
        masked = mask(source, spans)
        text, casing = self._truecaser.remove(masked)
        slots = cycle(self._slots or HOLE)  # used again, a slot goes to its spans in turn
        signs = "".join(next(slots) if span.wordlike else HOLE for span in spans)
        if signs:
            text = _with_slots(text, spans, signs)
        if self._splits_ligatures:
            text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text, ending = self._stopped(text)
        return ModelInput(" ".join(text.split()), masked, tuple(spans), signs, casing, ending)

    def as_common_word(self, first: ModelInput, output: str) -> ModelInput | None:
        """A second input for a one-word label that the model has taken for a name and copied."""
        word = first.masked
        if output != word or not (word.istitle() and self._truecaser.is_ordinary(word)):
            return None
        return replace(first, text=word.lower(), casing=Casing("title"))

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
            return text + self._stop * (not is_lone_word(text)), ""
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
