"""A text that is an ICU message: each of its plural or select branches is translated as a line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from rennet.formats.icu import BranchedMessage, has_branches, read_branches
from rennet.text.annotation import AnnotatedText, Output


@dataclass(frozen=True, slots=True)
class _Branched(AnnotatedText):
    """Its `text` has the messages' texts, each on lines of its own. Segments point into that."""

    parts: tuple[tuple[str, BranchedMessage | None], ...] = ()  # the source, cut at line breaks

    def join(self, outputs: Sequence[Output], spaced_marks: str = "") -> tuple[str, list[int]]:
        """A message that lost a placeholder comes back as it was."""
        joined, starts = AnnotatedText.join(self, outputs, spaced_marks)
        lines = iter(joined.split("\n"))
        written = []
        for source, message in self.parts:
            sizes = [text.count("\n") + 1 for text in (message.texts if message else [source])]
            texts = ["\n".join(islice(lines, size)) for size in sizes]
            written.append((message.assemble(texts) or source) if message else texts[0])
        return "\n".join(written), starts


def annotate_branches(
    text: str, annotate: Callable[[str], AnnotatedText], language: str | None
) -> AnnotatedText:
    """`annotate(text)`, but for the ICU messages in it: the whole text, or some of its lines."""
    if not has_branches(text):
        return annotate(text)
    whole = read_branches(text, language)
    lines = ((line, read_branches(line, language)) for line in text.split("\n"))
    parts = ((text, whole),) if whole else tuple(lines)
    texts = (each for source, message in parts for each in (message.texts if message else [source]))
    inner = annotate("\n".join(texts))
    return _Branched(inner.text, inner.segments, inner.between, parts=parts)
