"""The translator that `rennet.load` gives."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Literal, overload

import regex

from rennet.corpus.pairs import Reading
from rennet.errors import Error
from rennet.folder import open_model
from rennet.translate.entries import Entries, read_entries
from rennet.translate.glossary import Glossary
from rennet.translate.joining import Part, best_choices, join
from rennet.translate.memory import Memory
from rennet.translate.pipeline import Options, Output, Pipeline
from rennet.translate.raw import RawTranslator
from rennet.translate.result import Match, Translation
from rennet.translate.segments import Segment
from rennet.translate.sentence import Sentence
from rennet.translate.writing import one_line

_LINE = regex.compile(r"(?:[^\r\n]++|\r(?!\n))++")


class Translator:
    """A model ready to translate, from `rennet.load` or `rennet.train`. Threads may share it."""

    def __init__(
        self,
        raw: RawTranslator,
        *,
        glossary: Entries | None = None,
        memory: Entries | None = None,
        encoding: str | None = None,
    ) -> None:
        manifest = raw.saved.manifest
        self.source_language: str | None = manifest.source_language
        self.target_language: str | None = manifest.target_language
        reading = Reading(
            source_language=self.source_language,
            target_language=self.target_language,
            encoding=encoding,
        )
        any_case = manifest.habits.source_case != "kept"
        self._raw = raw
        self._pipeline = Pipeline(
            raw,
            None
            if glossary is None
            else Glossary(read_entries(glossary, reading), any_case=any_case),
            None if memory is None else Memory(read_entries(memory, reading)),
        )

    def __repr__(self) -> str:
        return f"<Translator from {self.source_language or '?'} to {self.target_language or '?'}>"

    @overload
    def translate(  # type: ignore[overload-overlap]
        self,
        text: str,
        *,
        beam: int | None = None,
        n_best: int = 1,
        attention: bool = False,
        raw: bool = False,
        batch_size: int | None = None,
    ) -> Translation: ...

    @overload
    def translate(
        self,
        text: Iterable[str],
        *,
        beam: int | None = None,
        n_best: int = 1,
        attention: bool = False,
        raw: bool = False,
        batch_size: int | None = None,
    ) -> list[Translation]: ...

    def translate(
        self,
        text: str | Iterable[str],
        *,
        beam: int | None = None,
        n_best: int = 1,
        attention: bool = False,
        raw: bool = False,
        batch_size: int | None = None,
    ) -> Translation | list[Translation]:
        """Translate a text, or each of several. The lines of a text stay its lines.

        `n_best` above 1 fills `alternatives`. `attention` gathers the attention in the same pass,
        which otherwise takes a second one when it is first looked at. `raw` gives the model's own
        output for each line: no splitting, protection, glossary or memory.
        """
        options = Options(
            beam=beam, n_best=n_best, attention=attention, raw=raw, batch_size=batch_size
        )
        if isinstance(text, str):
            return self._translate([text], options)[0]
        texts = list(text) if isinstance(text, Iterable) else [text]
        for number, each in enumerate(texts, 1):
            if not isinstance(each, str):
                raise Error(f"text {number} is {each!r:.40}, and only strings can be translated.")
        return self._translate(texts, options)

    def _translate(self, texts: Sequence[str], options: Options) -> list[Translation]:
        return [
            self._result(text, parts, options)
            for text, parts in zip(texts, self._parts(texts, options), strict=True)
        ]

    def _parts(self, texts: Sequence[str], options: Options) -> Iterable[list[Part]]:
        found = [self._segments(text, options.raw) for text in texts]
        outputs = self._pipeline.outputs([each for some in found for _, each in some], options)
        for some in found:
            yield [
                Part(line + each.start, line + each.end, its)
                for (line, each), its in zip(some, islice(outputs, len(some)), strict=True)
            ]

    def _segments(self, text: str, raw: bool) -> list[tuple[int, Segment]]:
        """Each segment, with the start of its line."""
        found = []
        for match in _LINE.finditer(text):
            if (line := one_line(match[0])).strip():
                segments = [Segment(0, line, line)] if raw else self._pipeline.segments(line)
                found += [(match.start(), each) for each in segments]
        return found

    def _frame(self, text: str) -> str:
        """What is kept around the segments of `text`, at the same places."""
        return text if text.isprintable() else str(_LINE.sub(lambda line: one_line(line[0]), text))

    def _result(self, text: str, parts: Sequence[Part], options: Options) -> Translation:
        best, *others = (
            self._translation(text, parts, outputs, options, rank)
            for rank, outputs in enumerate(best_choices(parts, options.n_best))
        )
        return replace(best, alternatives=tuple(others)) if others else best

    def _translation(
        self, text: str, parts: Sequence[Part], outputs: list[Output], options: Options, rank: int
    ) -> Translation:
        def attend() -> tuple[Sentence, ...]:
            (best,) = self._translate([text], replace(options, attention=True))
            return (best, *best.alternatives)[rank]._sentences

        joined, _ = join(self._frame(text), parts, outputs)
        bare = joined.isspace() or not self._pipeline.sentences
        scores = [output.score for output in outputs if output.score is not None]
        sizes = [part.end - part.start for part in parts]
        trusted = sum(size * output.confidence for size, output in zip(sizes, outputs, strict=True))
        places = [part[:2] for part in parts] if self._pipeline.memory and not options.raw else []
        return Translation(
            text,
            joined.strip(" \t") if bare else joined,
            sum(scores) / len(scores) if scores else 0.0,
            trusted / sum(sizes) if sizes else 1.0,
            _sentences=tuple(output.sentence for output in outputs if output.sentence),
            _attend=None if options.attention else attend,
            _look_up=(lambda: self._match(text, places)) if places else None,
            _spelt=not self._pipeline.sentences,
        )

    def _match(self, text: str, places: Sequence[tuple[int, int]]) -> Match | None:
        """The memory's nearest entry to the whole text, or failing that to one of its sentences."""
        memory = self._pipeline.memory
        assert memory
        if whole := memory.nearest(text):
            return whole
        matches = map(memory.nearest, dict.fromkeys(text[start:end] for start, end in places))
        return max(filter(None, matches), key=lambda match: match.similarity, default=None)


def load(
    path: str | PathLike[str] | None = None,
    *,
    engine: Literal["onnx", "torch"] = "onnx",
    threads: int | None = None,
    device: str = "auto",
    exact: bool = False,
    glossary: Entries | None = None,
    memory: Entries | None = None,
) -> Translator:
    """Open a model folder, or without one the bundled French-English model.

    `exact` gives up speed for float32 and an unpruned search, which the torch engine always has.
    `glossary` and `memory` are bilingual files, pairs of strings, or a dict.
    """
    saved = open_model(None if path is None else Path(path))
    raw = RawTranslator(saved, engine=engine, threads=threads, device=device, exact=exact)
    return Translator(raw, glossary=glossary, memory=memory)
