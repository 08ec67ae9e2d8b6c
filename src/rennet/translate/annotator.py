"""The first half of the pipeline: what in a text is to be translated, and what is to be kept."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from rennet.folder import SavedModel
from rennet.formats.icu import has_branches
from rennet.text.access_keys import take_access_key
from rennet.text.annotation import (
    AnnotatedText,
    Output,
    Segment,
    Span,
)
from rennet.text.casing import Truecaser
from rennet.text.lookalikes import Lookalikes
from rennet.text.preprocessing import Preprocessor
from rennet.text.sentences import Boundaries, split
from rennet.text.spans import SpanFinder
from rennet.text.writing import one_line
from rennet.tokens.reserved import RESERVED
from rennet.translate.branches import annotate_branches
from rennet.translate.glossary import Glossary
from rennet.translate.matching import Matcher
from rennet.translate.memory import TranslationMemory

MIN_LIMIT = 80  # characters of a segment, however short the corpus's sentences are
_LINE = regex.compile(r"(?:[^\r\n]++|\r(?!\n))++")
_KEY_SIGN, _LABEL_WORDS = regex.compile(r"[_&~]\w"), 8
_RESERVED = regex.compile(f"[{RESERVED}]+")


class Annotator:
    def __init__(
        self,
        saved: SavedModel,
        truecaser: Truecaser,
        preprocess: Preprocessor,
        glossary: Glossary | None,
        memory: TranslationMemory,
    ) -> None:
        manifest, conventions = saved.manifest, saved.manifest.conventions
        self._lexicon, self._language = saved.lexicon, manifest.target_language
        self._truecaser, self._preprocess = truecaser, preprocess
        self._glossary, self.memory = glossary, memory
        self._lookalikes = Lookalikes(conventions.characters)
        finder = SpanFinder(conventions, truecaser, knows_phrases=bool(saved.lexicon.words))
        self._finder = finder if manifest.job == "sentences" else None
        splits = self._finder and not conventions.several_sentences
        self._boundaries = Boundaries(conventions, manifest.source_language) if splits else None
        self._limit = max(manifest.max_characters, MIN_LIMIT)

    def with_branches(self, text: str, *, raw: bool) -> AnnotatedText:
        """`annotate`, but the segments of an ICU message lie in a text of its branches."""
        if raw or not has_branches(text) or (self.memory and self.memory.recall(text)):
            return self.annotate(text, raw=raw)
        return annotate_branches(text, self.annotate, self._language)

    def annotate(self, text: str, *, raw: bool = False) -> AnnotatedText:
        """Find each line's protected spans, split it, and look its segments up in the memory."""
        key = ""
        if self._finder and not raw:
            text = self._lookalikes.removed(text)
            if _KEY_SIGN.search(text) and text.count(" ") < _LABEL_WORDS:
                text, key = take_access_key(text, self._truecaser.is_ordinary)
        if not text.isprintable():
            text = _LINE.sub(lambda line: one_line(line[0]), text)
        lines = [Segment(line.start(), line[0]) for line in _LINE.finditer(text) if line[0].strip()]
        if raw:
            return AnnotatedText(text, lines)
        segments = [each for line in lines for each in self._segments(line)]
        return AnnotatedText(text, segments, _changed_between(lines, segments), key)

    def spans(self, line: str, *, every_mark: bool = False) -> tuple[Span, ...]:
        """The protected spans of a line, and its glossary terms."""
        if self._finder:
            spans = self._finder.find(line, every_mark=every_mark)
        else:  # in a word list, only our own reserved characters are protected
            spans = [Span(m.start(), m[0], m[0], "word") for m in _RESERVED.finditer(line)]
        spans = self._glossary.add_to(line, spans) if self._glossary else spans
        if listed := self._lexicon.terms_in(line):  # the user's own glossary comes first
            spans = Glossary(listed, any_case=True).add_between(line, spans)
        return tuple(spans)

    def _segments(self, line: Segment) -> list[Segment]:
        if not self.memory:
            return self._split(line)
        whole = Segment(line.end - len(line.source.lstrip()), line.source.strip())
        if self._recall(whole):
            return [whole]
        segments = self._split(line)
        matcher = Matcher(self.memory, lambda text: self._split(Segment(0, text)), self._preprocess)
        matcher.add_matches(line.source, [each for each in segments if not self._recall(each)])
        return segments

    def _split(self, line: Segment) -> list[Segment]:
        line.spans = self.spans(line.source)
        return list(split(line, self._boundaries, self._limit))

    def _recall(self, segment: Segment) -> bool:
        if found := self.memory.recall(segment.source):
            segment.spans = (Span(0, segment.source, found.text, "word"),)
            segment.outputs = [Output(found.text, found.confidence, origin=found.origin)]
        return found is not None


def _changed_between(lines: Sequence[Segment], segments: Sequence[Segment]) -> list[Span]:
    """Such as the quotes around a whole sentence, which the target may write differently."""
    changed = [
        replace(span, start=line.start + span.start)
        for line in lines
        for span in line.spans
        if span.mark and span.text != span.source
    ]
    inside = (
        {each.start + span.start for each in segments for span in each.spans} if changed else ()
    )
    return [span for span in changed if span.start not in inside]
