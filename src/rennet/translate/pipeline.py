"""A text's way through the model, from top to bottom of `Pipeline.run`."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import regex

from rennet.folder import Paths, SavedModel, open_ensemble
from rennet.text.access_keys import put_access_key
from rennet.text.annotation import (
    AnnotatedText,
    Draft,
    ModelInput,
    ModelOutput,
    Origin,
    Output,
    Segment,
    Span,
)
from rennet.text.casing import Truecaser
from rennet.text.copies import Copies
from rennet.text.lexicon import words_of
from rennet.text.numbers import NumberFormats
from rennet.text.postprocessing import Postprocessor, as_it_stands
from rennet.text.preprocessing import Preprocessor
from rennet.text.writing import LETTER
from rennet.tokens.reserved import HOLE, RESERVED, SLOTS
from rennet.translate.annotator import Annotator
from rennet.translate.checks import Checks
from rennet.translate.confidence import confidence, doubt_below, fault_cost, lone_word_answer
from rennet.translate.entries import Entries, read_entries
from rennet.translate.glossary import Glossary
from rennet.translate.memory import NEAR, TranslationMemory
from rennet.translate.raw import RawTranslator
from rennet.translate.strangeness import NOTE, Strangeness

_AT_A_TIME = 2000  # texts or segments whose hypotheses are held at once

_VERY_NEAR = 0.9  # such a match knows a lone word better than the lexicon
_MISLED = 0.4  # in dropped and invented words
_LOOSENING = (0, 0.12, 1)  # is taken off the similarity of matches that mislead; 1 silences them
_ORIGINS: tuple[Origin, ...] = ("model", "near match", "memory")  # a text has its weakest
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
    """It keeps nothing between calls but its memory, so threads can share one."""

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
        slots = SLOTS if manifest.knows_slots else ""
        self.truecaser = truecaser = Truecaser(conventions, saved.lexicon, manifest.target_language)
        self.preprocess = Preprocessor(conventions, truecaser, slots, sentences=sentences)
        terms, known = (
            None if entries is None else read_entries(entries, manifest.languages, encoding)
            for entries in (glossary, memory)
        )
        pairs = zip(terms.sources, terms.targets, strict=True) if terms else ()
        listed = Glossary(pairs, any_case=conventions.source_case != "kept") if terms else None
        self.annotator = Annotator(
            saved,
            truecaser,
            self.preprocess,
            listed,
            TranslationMemory(known, saved.lexicon.corrections),
        )
        formats = NumberFormats(*(manifest.languages if sentences else (None, None)))
        self._postprocess = Postprocessor(conventions, truecaser, formats, sentences=sentences)
        self._checks = Checks(
            saved.lexicon,
            Copies(conventions, truecaser, saved.lexicon, formats) if slots else None,
            partial(self.annotator.spans, every_mark=True)
            if conventions.marks.strip("'")
            else None,
        )
        self._cost = partial(fault_cost, saved.lexicon) if saved.lexicon.words else None
        self._strangeness = Strangeness(saved)
        self._doubt = doubt_below(manifest.scores.get("chrf", 100))

    @property
    def memory(self) -> TranslationMemory:
        return self.annotator.memory

    def with_memory(self, memory: TranslationMemory) -> Self:
        """One that shares all else with this one."""
        other = copy(self)
        other.annotator = copy(self.annotator)
        other.annotator.memory = memory
        return other

    def run(self, texts: Sequence[str], options: Options) -> list[AnnotatedText]:
        """Each text, with its segments found and translated."""
        annotated = [self.annotator.with_branches(text, raw=options.raw) for text in texts]
        segments = [segment for text in annotated for segment in text.segments]
        for start in range(0, len(segments), _AT_A_TIME):
            self.translate_segments(segments[start : start + _AT_A_TIME], options)
        return annotated

    def translate_segments(
        self, segments: Sequence[Segment], options: Options, prefix: str = ""
    ) -> None:
        """Pre-process, search and post-process; then check, and try the failures once more.

        Glossary terms, names and numbers are first left in place, since the model writes best
        around a word that it can read. They go in slots if the output lacks one or invents one.
        """
        self._translate_asides(segments, options)
        for segment in segments:
            if options.raw:
                segment.model_input = ModelInput(segment.source, segment.source)
            elif self._needs_model(segment):
                hidden = _hidden_at_first(segment.spans, prefix)
                segment.model_input = self.preprocess(segment.source, hidden)
            else:
                segment.outputs = segment.outputs or [self._postprocess.without_model(segment)]
        searched = [segment for segment in segments if segment.model_input]
        self._search(searched, options, prefix)
        if options.raw:
            return
        if not prefix:
            self._ask_lexicon(searched, options)
        self._loosen([each for each in searched if each.matches], options, prefix)
        failed = [each for each in searched if self._checks.fails(each)]
        self._translate_asides(failed, options)
        for segment in failed:
            segment.model_input = self.preprocess(segment.source, segment.spans)
        self._search(failed, options, prefix)

    def translation(self, text: AnnotatedText, outputs: Sequence[Output]) -> str:
        """The whole text's translation, given an output for each of its segments."""
        joined, _ = self.join(text, outputs)
        joined = put_access_key(joined, text.access_key)
        return joined.strip(" \t") if joined.isspace() or not self.sentences else joined

    def join(self, text: AnnotatedText, outputs: Sequence[Output]) -> tuple[str, list[int]]:
        return text.join(outputs, self._conventions.spaced_marks)

    def drafts(self, texts: Sequence[str], options: Options = Options()) -> list[Draft]:
        """For a caller that needs no alternatives and no attention."""
        batches = (texts[at : at + _AT_A_TIME] for at in range(0, len(texts), _AT_A_TIME))
        done = (text for batch in batches for text in self.run(batch, options))
        return [self.draft(text, text.best) for text in done]

    def draft(self, text: AnnotatedText, outputs: Sequence[Output]) -> Draft:
        """Its confidence is the mean of its segments', but one doubtful segment is enough."""
        sizes = [len(segment.source) for segment in text.segments]
        trusted = sum(size * output.confidence for size, output in zip(sizes, outputs, strict=True))
        origins = {output.origin for output in outputs}
        return Draft(
            self.translation(text, outputs),
            trusted / sum(sizes) if sizes else 1.0,
            next(each for each in _ORIGINS if each in origins or not origins),
            any(output.confidence < self._doubt for output in outputs),
            next((output.note for output in outputs if output.note), ""),
        )

    def translate(self, texts: Sequence[str], options: Options = Options()) -> list[str]:
        return [draft.text for draft in self.drafts(texts, options)]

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
                cost=None if options.raw else self._cost,
                matches=[equals[0].matches for equals in group.values()] if self.memory else None,
            )
            for equals, hypotheses in zip(group.values(), found, strict=True):
                for segment in equals:
                    segment.outputs = [self._output(segment, each, options) for each in hypotheses]

    def _output(self, segment: Segment, written: ModelOutput, options: Options) -> Output:
        sure = confidence(self._conventions, self.saved.lexicon, written)
        if options.raw:
            return as_it_stands(segment, written, sure, attention=options.attention)
        is_near = _is_near(segment, NEAR)
        is_vouched_for = is_near or any(span.kind == "term" for span in segment.spans)
        if not is_vouched_for and self._strangeness.is_strange(written):
            return self._postprocess.without_model(segment)._replace(confidence=0.0, note=NOTE)
        output = self._postprocess(segment, written, sure, attention=options.attention)
        return output._replace(written=written, origin="near match" if is_near else "model")

    def _translate_asides(self, segments: Sequence[Segment], options: Options) -> None:
        """Each on its own, so that neither it nor its sentence disturbs the other."""
        asides = [span for each in segments for span in each.spans if span.kind == "aside"]
        if not asides:
            return
        plain = replace(options, n_best=1, attention=False)
        inside = self.drafts([span.source[1:-1] for span in asides], plain)
        drafts = dict(zip(asides, inside, strict=True))
        for segment in segments:
            segment.spans = tuple(
                _filled(span, drafts[span]) if span in drafts else span for span in segment.spans
            )

    def _loosen(self, segments: Sequence[Segment], options: Options, prefix: str) -> None:
        """Give the matches ever less say where they mislead, as one that lacks a negation would."""
        for less in _LOOSENING:
            segments = [s for s in segments if self._checks.misled(s, s.outputs[0]) > _MISLED]
            segments = list(filter(_repeats_its_match, segments)) if less == 1 else segments
            looser = [
                replace(
                    s,
                    matches=[m._replace(similarity=min(m.similarity, 1) - less) for m in s.matches],
                )
                for s in segments
            ]
            self._search(looser, options, prefix)
            for segment, again in zip(segments, looser, strict=True):
                first, second = (
                    self._checks.misled(segment, s.outputs[0]) for s in (segment, again)
                )
                if second < first - _MISLED:
                    segment.outputs = again.outputs
        for segment in filter(_repeats_its_match, segments):  # no try has done better
            if self._checks.misled(segment, best := segment.outputs[0]) > _MISLED:
                segment.outputs[0] = best._replace(confidence=min(best.confidence, self._doubt / 2))

    def _ask_lexicon(self, segments: Sequence[Segment], options: Options) -> None:
        """For a word alone, the corpus's own translation beats a guess."""
        asked = [
            (segment, *answer)
            for segment in segments
            if segment.model_input
            and not (segment.spans or _is_near(segment, _VERY_NEAR))
            and (written := segment.outputs[0].written)
            if (answer := lone_word_answer(self.saved.lexicon, self._conventions, written))
        ]
        found = self.raw.translate(
            [segment.model_input.text for segment, *_ in asked if segment.model_input],
            beam=1,
            attention=options.attention,
            prefixes=[text for _, text, _ in asked],
            whole=True,
        )
        for (segment, _, chance), (written,) in zip(asked, found, strict=True):
            best = self._postprocess(segment, written, chance, attention=options.attention)
            others = [each for each in segment.outputs if each.text != best.text]
            best = best._replace(score=segment.outputs[0].score)
            segment.outputs = [best, *others][: options.n_best]


def open_pipeline(
    path: Paths | None,
    *,
    engine: str = "onnx",
    threads: int | None = None,
    device: str = "auto",
    exact: bool = False,
    reverse: bool = False,
    glossary: Entries | None = None,
    memory: Entries | None = None,
) -> Pipeline:
    """With no path, that of the bundled model."""
    saved = open_ensemble(path, reverse=reverse)
    raw = RawTranslator.open(*saved, engine=engine, threads=threads, device=device, exact=exact)
    return Pipeline(saved[0], raw, glossary=glossary, memory=memory)


def _repeats_its_match(segment: Segment) -> bool:
    written = segment.outputs[0].written
    return written is not None and words_of(written.text) == words_of(segment.matches[0].text)


def _is_near(segment: Segment, similarity: float) -> bool:
    return bool(segment.matches) and segment.matches[0].similarity >= similarity


def _filled(aside: Span, inside: Draft) -> Span:
    text = aside.source[0] + inside.text + aside.source[-1]
    return replace(aside, text=text, confidence=inside.confidence)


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
