"""A text's way through the model, from top to bottom of `Pipeline.run`."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from rennet.folder import Paths, SavedModel, open_ensemble
from rennet.formats.icu import has_branches
from rennet.text.annotation import (
    AnnotatedText,
    Draft,
    ModelInput,
    ModelOutput,
    Output,
    Segment,
    Span,
)
from rennet.text.casing import Truecaser
from rennet.text.copies import Copies, intact, invents
from rennet.text.postprocessing import Postprocessor, as_it_stands
from rennet.text.preprocessing import Preprocessor
from rennet.text.sentences import Boundaries, split
from rennet.text.spans import SpanFinder
from rennet.text.writing import LETTER, one_line
from rennet.tokens.reserved import HOLE, RESERVED, SLOTS
from rennet.translate.branches import annotate_branches
from rennet.translate.confidence import confidence
from rennet.translate.glossary import Glossary, holds
from rennet.translate.memory import Entries, TranslationMemory, read_entries
from rennet.translate.raw import RawTranslator

MIN_LIMIT = 80  # characters of a segment, however short the corpus's sentences are
_AT_A_TIME = 2000  # texts or segments whose hypotheses are held at once
_LINE = regex.compile(r"(?:[^\r\n]++|\r(?!\n))++")
_SURROGATE = regex.compile(r"\p{Cs}")
_RESERVED = regex.compile(f"[{RESERVED}]+")


@dataclass(frozen=True, kw_only=True)
class Options:
    beam: int | None = None
    n_best: int = 1
    attention: bool = False
    raw: bool = False  # each line goes to the model as it stands
    batch_size: int | None = None


class Pipeline:
    """It keeps nothing between calls, so threads can share one."""

    def __init__(
        self,
        saved: SavedModel,
        raw: RawTranslator,
        *,
        glossary: Entries | None = None,
        memory: Entries | None = None,
        encoding: str | None = None,
    ) -> None:
        manifest, conventions = saved.manifest, saved.manifest.conventions
        self.saved, self.raw, self._conventions = saved, raw, conventions
        self.sentences = sentences = manifest.job == "sentences"  # or else single words
        self._slots = SLOTS if manifest.knows_slots else ""
        self._finder = (
            SpanFinder(conventions.characters, conventions.ordinary) if sentences else None
        )
        splits = sentences and not conventions.several_sentences
        self._boundaries = Boundaries(conventions, manifest.source_language) if splits else None
        self._limit = max(manifest.max_characters, MIN_LIMIT)
        self._copies = Copies(conventions)
        self.truecaser = Truecaser(conventions)
        self.preprocess = Preprocessor(
            conventions, self.truecaser, self._slots, sentences=sentences
        )
        self._postprocess = Postprocessor(conventions, self.truecaser, sentences=sentences)
        self._glossary, self.memory = None, None
        if glossary is not None:
            terms = read_entries(glossary, manifest.languages, encoding)
            self._glossary = Glossary(terms, any_case=conventions.source_case != "kept")
        if memory is not None:
            self.memory = TranslationMemory(read_entries(memory, manifest.languages, encoding))

    def run(self, texts: Sequence[str], options: Options) -> list[AnnotatedText]:
        """Each text, with its segments found and translated."""
        annotated = [self._with_branches(text, raw=options.raw) for text in texts]
        segments = [segment for text in annotated for segment in text.segments]
        for start in range(0, len(segments), _AT_A_TIME):
            self.translate_segments(segments[start : start + _AT_A_TIME], options)
        return annotated

    def _with_branches(self, text: str, *, raw: bool) -> AnnotatedText:
        if raw or not has_branches(text) or (self.memory and self.memory.exact(text)):
            return self.annotate(text, raw=raw)
        return annotate_branches(text, self.annotate, self.saved.manifest.target_language)

    def annotate(self, text: str, *, raw: bool = False) -> AnnotatedText:
        """Find each line's protected spans, split it, and look its segments up in the memory."""
        if not text.isprintable():
            text = _LINE.sub(lambda line: one_line(line[0]), text)
        lines = (Segment(line.start(), line[0]) for line in _LINE.finditer(text) if line[0].strip())
        found = (each for line in lines for each in ([line] if raw else self._segments(line)))
        return AnnotatedText(text, list(found))

    def translate_segments(
        self, segments: Sequence[Segment], options: Options, prefix: str = ""
    ) -> None:
        """Pre-process, search and post-process; then check, and try the failures once more.

        Glossary terms, names and numbers are first left in place, since the model writes best
        around a word that it can read. They go in slots if the output lacks one or invents one.
        """
        for segment in segments:
            if options.raw:
                segment.model_input = ModelInput(segment.source, segment.source)
            elif self._needs_model(segment):
                hidden = _hidden_at_first(segment.spans, prefix)
                segment.model_input = self.preprocess(segment.source, hidden)
            else:
                segment.outputs = [self._postprocess.without_model(segment)]
        searched = [segment for segment in segments if segment.model_input]
        self._search(searched, options, prefix)
        if not options.raw:
            self._search([each for each in searched if self._needs_retry(each)], options, prefix)

    def translation(self, text: AnnotatedText, outputs: Sequence[Output]) -> str:
        """The whole text's translation, given an output for each of its segments."""
        joined, _ = text.join(outputs)
        return joined.strip(" \t") if joined.isspace() or not self.sentences else joined

    def drafts(self, texts: Sequence[str], options: Options = Options()) -> list[Draft]:
        """For a caller that needs no alternatives and no attention."""
        batches = (texts[at : at + _AT_A_TIME] for at in range(0, len(texts), _AT_A_TIME))
        done = (text for batch in batches for text in self.run(batch, options))
        return [self.draft(text, text.best) for text in done]

    def draft(self, text: AnnotatedText, outputs: Sequence[Output]) -> Draft:
        sizes = [len(segment.source) for segment in text.segments]
        trusted = sum(size * output.confidence for size, output in zip(sizes, outputs, strict=True))
        sure = trusted / sum(sizes) if sizes else 1.0
        return Draft(self.translation(text, outputs), sure, "model", sure < 0.5)

    def translate(self, texts: Sequence[str], options: Options = Options()) -> list[str]:
        return [draft.text for draft in self.drafts(texts, options)]

    def spans(self, line: str) -> tuple[Span, ...]:
        """The protected spans of a line, and its glossary terms."""
        if self._finder:
            spans = self._finder.find(line)
        else:  # in a word list, only our own reserved characters are protected
            spans = [Span(m.start(), m[0], m[0], "word") for m in _RESERVED.finditer(line)]
        return tuple(self._glossary.add_to(line, spans) if self._glossary else spans)

    def _segments(self, line: Segment) -> list[Segment]:
        whole = Segment(line.end - len(line.source.lstrip()), line.source.strip())
        if self._recall(whole):
            return [whole]
        line.spans = self.spans(line.source)
        segments = list(split(line, self._boundaries, self._limit))
        for segment in segments:
            self._recall(segment)
        return segments

    def _recall(self, segment: Segment) -> bool:
        """If the memory has the segment, make it one span whose text is the stored translation."""
        text = self.memory.exact(segment.source) if self.memory else None
        if text is not None:
            segment.spans = (Span(0, segment.source, text, "word"),)
        return text is not None

    def _needs_model(self, segment: Segment) -> bool:
        if self.sentences and not self._conventions.wordless:
            return bool(LETTER.search(segment.masked))
        return bool(segment.masked.replace(HOLE, "").strip())

    def _search(self, segments: Sequence[Segment], options: Options, prefix: str) -> None:
        """Fill in the outputs. Equal inputs are searched once, with attention only if needed."""
        groups: dict[bool, dict[tuple[str, str], list[Segment]]] = {}
        for segment in segments:
            given = segment.model_input
            assert given
            key = (
                _encodable(given.text),
                prefix and self.preprocess.prefix(given, _encodable(prefix)),
            )
            attention = options.attention or given.needs_attention
            groups.setdefault(attention, {}).setdefault(key, []).append(segment)
        for attention, group in groups.items():
            found = self.raw.translate(
                [text for text, _ in group],
                beam=options.beam,
                n_best=options.n_best,
                attention=attention,
                batch_size=options.batch_size,
                prefixes=[start for _, start in group] if prefix else None,
            )
            for equals, hypotheses in zip(group.values(), found, strict=True):
                for segment in equals:
                    segment.outputs = [self._output(segment, each, options) for each in hypotheses]

    def _output(self, segment: Segment, written: ModelOutput, options: Options) -> Output:
        sure = confidence(self._conventions, written)
        if options.raw:
            return as_it_stands(segment, written, sure, attention=options.attention)
        return self._postprocess(segment, written, sure, attention=options.attention)

    def _needs_retry(self, segment: Segment) -> bool:
        """Drop the outputs that lack a term, name or number. If the best did, set a new input."""
        first, best = segment.model_input, segment.outputs[0]
        assert first
        terms = [span for span in segment.spans if span.kind == "term"]
        names = first.casing.style in ("plain", "uncapitalised")
        copies = self._copies.find(segment, best.text, names=names) if self._slots else []
        segment.outputs = [
            each
            for each in segment.outputs
            if holds(each.text, terms)
            and intact(each.text, copies)
            and not invents(each.text, copies, segment.source)
        ]
        if segment.outputs and segment.outputs[0] is best:
            second = None if terms else self.preprocess.as_common_word(first, best.text)
        else:
            segment.protect(copies)
            second = self.preprocess(segment.source, segment.spans)
        segment.model_input = second or first
        return second is not None


def open_pipeline(
    path: Paths | None,
    *,
    engine: str = "onnx",
    threads: int | None = None,
    device: str = "auto",
    exact: bool = False,
    glossary: Entries | None = None,
    memory: Entries | None = None,
) -> Pipeline:
    """With no path, that of the bundled model."""
    saved = open_ensemble(path)
    raw = RawTranslator.open(*saved, engine=engine, threads=threads, device=device, exact=exact)
    return Pipeline(saved[0], raw, glossary=glossary, memory=memory)


def _hidden_at_first(spans: Sequence[Span], prefix: str) -> list[Span]:
    """All but the glossary terms. One that the prefix has must not be translated a second time."""
    return [
        span
        for span in spans
        if span.kind != "term"
        or _RESERVED.search(span.source)
        or span.text.lower() in prefix.lower()
    ]


def _encodable(text: str) -> str:
    return text if text.isprintable() else str(_SURROGATE.sub("�", text))
