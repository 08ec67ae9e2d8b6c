"""What an output must have of its source, and the second try for one that lacks it."""

from collections.abc import Callable

from rennet.text.annotation import Output, Segment, Span
from rennet.text.copies import Copies, Copy, intact, invents
from rennet.text.lexicon import Lexicon, words_of
from rennet.text.structure import lost_marks
from rennet.translate.glossary import holds


class Checks:
    """`copies` is None for a model that has no slots, and `with_marks` for one that reads no marks.

    `with_marks` gives a text's protected spans with all its quotes and brackets among them.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        copies: Copies | None,
        with_marks: Callable[[str], tuple[Span, ...]] | None,
    ) -> None:
        self._lexicon, self._copies, self._with_marks = lexicon, copies, with_marks

    def fails(self, segment: Segment) -> bool:
        """Drop the outputs that lack a term, name, number or mark. If the best did, guard them."""
        best, source = segment.outputs[0], segment.source
        if best.note:
            del segment.outputs[1:]
            return False
        terms = [span for span in segment.spans if span.kind == "term"]
        copies = self._copies_in(segment, best.text)
        segment.outputs = [
            each
            for each in segment.outputs
            if holds(each.text, terms)
            and intact(each.text, copies)
            and not invents(each.text, copies, source)
            and not (self._with_marks and lost_marks(source, each.text))
        ]
        if segment.outputs and segment.outputs[0] is best:
            return False
        if self._with_marks and lost_marks(source, best.text):
            segment.spans = self._with_marks(source)
            copies = self._copies_in(segment, best.text)
        segment.protect(copy.span for copy in copies)
        return True

    def misled(self, segment: Segment, output: Output) -> float:
        """By how many faults the output translates its best match's source better than its own."""
        if not (segment.matches and (written := output.written)):
            return 0
        match, words = segment.matches[0], words_of(written.text)
        own, other = words_of(written.source), words_of(match.source)
        if not self._lexicon.words:
            return float(set(own) != set(other) and words == words_of(match.text))
        ours, theirs = (sum(self._lexicon.faults(each, words)[:2]) for each in (own, other))
        return ours - theirs

    def _copies_in(self, segment: Segment, output: str) -> list[Copy]:
        assert segment.model_input
        names = segment.model_input.casing.style in ("plain", "uncapitalised")
        return self._copies.find(segment, output, names=names) if self._copies else []
