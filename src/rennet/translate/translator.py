"""The translator that `rennet.load` gives."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, overload

from rennet.errors import Error
from rennet.folder import Paths
from rennet.plugins import Plugins, with_plugins
from rennet.text.annotation import AnnotatedText, ModelOutput, Output
from rennet.text.writing import one_line
from rennet.translate.entries import Entries
from rennet.translate.pipeline import Options, Pipeline, open_pipeline
from rennet.translate.result import Translation


class Translator:
    """A model ready to translate, from `rennet.load` or `rennet.train`. Threads may share it."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self.source_language, self.target_language = pipeline.saved.manifest.languages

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

    def remember(self, source: str, target: str) -> None:
        """Add a pair to the memory. The next call uses it, exactly or as a near match."""
        if not all(isinstance(text, str) and text.strip() for text in (source, target)):
            raise Error("remember takes two strings that are not empty: a source and its target.")
        self._pipeline.memory.add(source, one_line(target).strip())

    def _translate(self, texts: Sequence[str], options: Options) -> list[Translation]:
        results = []
        for source, text in zip(texts, self._pipeline.run(texts, options), strict=True):
            best, *others = (
                self._result(source, text, outputs, options, rank)
                for rank, outputs in enumerate(text.n_best(options.n_best))
            )
            results.append(replace(best, alternatives=tuple(others)) if others else best)
        return results

    def _result(
        self, source: str, text: AnnotatedText, outputs: list[Output], options: Options, rank: int
    ) -> Translation:
        memory = None if options.raw else self._pipeline.memory
        sources = [segment.source for segment in text.segments]
        scores = [output.score for output in outputs if output.score is not None]
        draft = self._pipeline.draft(text, outputs)
        return Translation(
            source,
            draft.text,
            sum(scores) / len(scores) if scores else 0.0,
            draft.confidence,
            _draft=draft,
            _sentences=_attended(outputs),
            _attend=None if options.attention else partial(self._attend, source, options, rank),
            _look_up=partial(memory.nearest_to_any, source, sources)
            if memory and sources
            else None,
            _spelt=not self._pipeline.sentences,
        )

    def _attend(self, source: str, options: Options, rank: int) -> tuple[ModelOutput, ...]:
        """Translate once more, and this time keep the attention."""
        (text,) = self._pipeline.run([source], replace(options, attention=True))
        return _attended(list(text.n_best(options.n_best))[rank])


def _attended(outputs: Sequence[Output]) -> tuple[ModelOutput, ...]:
    return tuple(output.attended for output in outputs if output.attended)


@with_plugins
def load(
    path: Paths | None = None,
    *,
    engine: Literal["onnx", "torch"] = "onnx",
    threads: int | None = None,
    device: str = "auto",
    exact: bool = False,
    reverse: bool = False,
    glossary: Entries | None = None,
    memory: Entries | None = None,
    plugin: Plugins | None = None,
) -> Translator:
    """Open a model folder, or without one the bundled French-English model.

    Several folders translate as one ensemble. `reverse` is a model's other direction.
    `exact` gives up speed for float32 and an unpruned search, which the torch engine always has.
    `glossary` and `memory` are bilingual files, pairs of strings, or a dict.
    `plugin` is the file or the class of an attention that is your own.
    """
    pipeline = open_pipeline(
        path,
        engine=engine,
        threads=threads,
        device=device,
        exact=exact,
        reverse=reverse,
        glossary=glossary,
        memory=memory,
    )
    return Translator(pipeline)
