"""A line's way through the model: segments, prompts, search, answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from rennet.translate.boundaries import Boundaries
from rennet.translate.confidence import confidence
from rennet.translate.copies import Copies, intact, invents
from rennet.translate.glossary import Glossary, holds
from rennet.translate.memory import Memory
from rennet.translate.prompts import Answer, Editor, Prompt, as_seen
from rennet.translate.raw import RawTranslator
from rennet.translate.segments import Segment, segment, split
from rennet.translate.sentence import Sentence
from rennet.translate.spans import Finder, Span
from rennet.translate.writing import HOLE, LETTER, one_line

MIN_LIMIT = 80  # characters of a segment, however short the corpus's sentences are
_CHUNK = 2000  # segments whose hypotheses are held at once
_SURROGATE = regex.compile(r"\p{Cs}")
_SIGNS = regex.compile(rf"[{HOLE}\ufdd0-\ufdef]+")


@dataclass(frozen=True, kw_only=True)
class Options:
    beam: int | None = None
    n_best: int = 1
    attention: bool = False
    raw: bool = False
    batch_size: int | None = None


class Output(NamedTuple):
    """One translation of a segment."""

    text: str
    confidence: float
    score: float | None = None  # None if the model had no part in it
    sentence: Sentence | None = None  # over the real texts, where attention was asked for


class Pipeline:
    def __init__(
        self, raw: RawTranslator, glossary: Glossary | None = None, memory: Memory | None = None
    ) -> None:
        manifest = raw.saved.manifest
        self.raw, self.memory, self._glossary = raw, memory, glossary
        self._habits = habits = manifest.habits
        self.sentences = manifest.job == "sentences"
        self.editor = Editor(habits, raw.slots, sentences=self.sentences)
        self._copies = Copies(habits)
        self._finder = Finder(habits) if self.sentences else None
        single = self.sentences and not habits.several_sentences
        self._boundaries = Boundaries(habits, manifest.source_language) if single else None
        self._limit = max(raw.max_characters, MIN_LIMIT)

    def segments(self, line: str) -> list[Segment]:
        if remembered := self._remembered(len(line) - len(line.lstrip()), line.strip()):
            return [remembered]
        found = split(line, self.spans(line), self._boundaries, self._limit)
        return [self._remembered(each.start, each.source) or each for each in found]

    def spans(self, line: str) -> list[Span]:
        if self._finder:
            spans = self._finder.find(line)
        else:  # nothing in a word is protected, but for what would be taken for our own signs
            spans = [Span(m.start(), m[0], m[0], "word") for m in _SIGNS.finditer(line)]
        return self._glossary.add_to(line, spans) if self._glossary else spans

    def outputs(self, segments: Sequence[Segment], options: Options) -> Iterator[list[Output]]:
        """The translations of each segment, the best first."""
        for start in range(0, len(segments), _CHUNK):
            yield from (found for _, found in self.run(segments[start : start + _CHUNK], options))

    def run(
        self, segments: Sequence[Segment], options: Options, prefix: str = ""
    ) -> list[tuple[Prompt | None, list[Output]]]:
        """Each segment's prompt and translations.

        Glossary terms, names and numbers are first left in place, since the model writes best
        around a word that it can read. They go in slots if the output lacks one or invents one.
        """
        results: dict[int, tuple[Prompt | None, list[Output]]] = {}
        first: dict[int, Prompt] = {}
        for index, each in enumerate(segments):
            if options.raw:
                first[index] = Prompt(each, each.source)
            elif self._needs_model(each):
                first[index] = self.editor.prompt(_without_terms(each))
            else:
                text = self.editor.opened(Answer(each.masked, each.spans), each).text
                results[index] = None, [Output(text, _share_translated(each))]
        again: dict[int, Prompt] = {}
        for index, found in self._search(first, options, prefix):
            if not options.raw:
                found, second = self._checked(segments[index], first[index], found)
                if second:
                    again[index] = second
            results[index] = first[index], found
        for index, found in self._search(again, options, prefix):
            results[index] = again[index], found
        return [results[index] for index in range(len(segments))]

    def _checked(
        self, whole: Segment, prompt: Prompt, found: list[Output]
    ) -> tuple[list[Output], Prompt | None]:
        """The outputs that lack nothing and, if the best is not among them, a second prompt."""
        terms = [span for span in whole.spans if span.kind == "term"]
        names = prompt.casing.style in ("plain", "uncapitalised")
        copies = self._copies.find(whole, found[0].text, names=names) if self.raw.slots else []
        sound = [
            each
            for each in found
            if holds(each.text, terms)
            and intact(each.text, copies)
            and not invents(each.text, copies, whole.source)
        ]
        if sound and sound[0] is found[0]:
            return sound, None if terms else self.editor.as_common_word(prompt, found[0].text)
        return sound, self.editor.prompt(whole.with_spans([*whole.spans, *copies]))

    def _search(
        self, prompts: dict[int, Prompt], options: Options, prefix: str
    ) -> Iterator[tuple[int, list[Output]]]:
        """Equal prompts are searched once, and attention is gathered only where it is needed."""
        groups: dict[bool, dict[tuple[str, str], list[int]]] = {}
        for index, prompt in prompts.items():
            text = prompt.text if prompt.text.isprintable() else _SURROGATE.sub("�", prompt.text)
            key = text, prefix and self.editor.prefix(prompt, _SURROGATE.sub("�", prefix))
            attention = options.attention or prompt.needs_attention
            groups.setdefault(attention, {}).setdefault(key, []).append(index)
        for attention, group in groups.items():
            found = self.raw.translate(
                [text for text, _ in group],
                beam=options.beam,
                n_best=options.n_best,
                attention=attention,
                batch_size=options.batch_size,
                prefixes=[start for _, start in group] if prefix else None,
            )
            for indices, sentences in zip(group.values(), found, strict=True):
                for index in indices:
                    yield index, [self._output(prompts[index], s, options) for s in sentences]

    def _output(self, prompt: Prompt, sentence: Sentence, options: Options) -> Output:
        sure = confidence(self._habits, sentence)
        if options.raw:
            answer = Answer(one_line(sentence.text))
        else:
            answer = self.editor.answer(prompt, sentence)
            sure *= answer.kept * _share_translated(prompt.segment)
        seen = as_seen(prompt, answer, sentence) if options.attention else None
        return Output(answer.text, sure, sentence.score, seen)

    def _needs_model(self, each: Segment) -> bool:
        if self.sentences and not self._habits.wordless:
            return bool(LETTER.search(each.masked))
        return bool(each.masked.replace(HOLE, "").strip())

    def _remembered(self, start: int, source: str) -> Segment | None:
        text = self.memory.exact(source) if self.memory else None
        return None if text is None else segment(start, source, [Span(start, source, text, "word")])


def _without_terms(whole: Segment) -> Segment:
    """With its glossary terms as plain text, but for any that holds one of our own signs."""
    spans = [span for span in whole.spans if span.kind != "term" or _SIGNS.search(span.source)]
    return whole if len(spans) == len(whole.spans) else whole.with_spans(spans)


def _share_translated(each: Segment) -> float:
    """Text in a script unknown to the model comes through, but nobody should trust that."""
    if not each.spans:
        return 1.0
    return 1 - sum(len(s.source) for s in each.spans if s.kind == "foreign") / len(each.source)
