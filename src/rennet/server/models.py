"""The models being served, and which of them a request means."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from rennet.folder import REVERSE, has_both_ways
from rennet.formats.languages import UNDETERMINED, client_distance
from rennet.server.refusal import Refusal
from rennet.tokens.reserved import UNKNOWN
from rennet.translate.entries import Entries
from rennet.translate.pipeline import Pipeline, open_pipeline
from rennet.translate.translator import Translator

AUTO = "auto"
_SAMPLE = 200  # characters that are enough to tell a language


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    translator: Translator
    pipeline: Pipeline  # that of the translator, for looking inside
    source: str
    target: str

    def lines(self, lines: list[str]) -> list[str]:
        return [found.text for found in self.translator.translate(lines)]


class Unsupported(Refusal):
    """No model translates between the languages asked for."""


class Models:
    def __init__(self, models: Sequence[Model]) -> None:
        self.all = tuple(models)

    def named(self, name: str | None) -> Model:
        for model in self.all:
            if name in (None, model.name):
                return model
        names = ", ".join(model.name for model in self.all)
        raise Refusal(400, f"No model is named {name}. There are: {names}.")

    def choose(self, source: str, target: str, name: str | None = None, text: str = "") -> Model:
        """The model whose languages are nearest; of equals, the first on the command line."""
        auto = source.lower() == AUTO
        fits: dict[Model, int] = {}
        for model in self.all if name is None else [self.named(name)]:
            reads = 0 if auto else client_distance(source, model.source)
            writes = client_distance(target, model.target)
            if reads is not None and writes is not None:
                fits[model] = reads + writes
        if not fits:
            pairs = ", ".join(dict.fromkeys(f"{m.source} to {m.target}" for m in self.all))
            which = "No model here translates" if name is None else f"{name} does not translate"
            raise Unsupported(400, f"{which} {source} to {target}. This server has: {pairs}.")
        nearest = [model for model in fits if fits[model] == min(fits.values())]
        if auto and len(nearest) > 1:
            likely = self.detect(text)
            return max(nearest, key=lambda model: likely[model.source])
        return nearest[0]

    def detect(self, text: str) -> dict[str, float]:
        """A share of 100 for each served language, likeliest first.

        A vocabulary spells text in its own language in fewer pieces than any other does. Each
        further piece halves a language's share.
        """
        pieces: dict[str, int] = {}
        for model in self.all:
            saved = model.pipeline.saved
            for code, vocabulary in ((model.source, saved.source), (model.target, saved.target)):
                spelt = vocabulary.encode([vocabulary.prepare(text[:_SAMPLE])])[0]
                # A vocabulary of whole words has one piece for any word that it lacks.
                cost = len(spelt) + 2 * spelt.count(UNKNOWN)
                pieces[code] = min(cost, pieces.get(code, cost))
        fewest = min(pieces.values())
        odds = {
            code: 0.5 ** (pieces[code] - fewest) for code in sorted(pieces, key=pieces.__getitem__)
        }
        return {code: round(100 * odds[code] / sum(odds.values()), 1) for code in odds}

    def targets(self) -> dict[str, list[str]]:
        """Every language, with those that it is translated to."""
        codes = dict.fromkeys(code for model in self.all for code in (model.source, model.target))
        return {
            code: list(dict.fromkeys(model.target for model in self.all if model.source == code))
            for code in codes
        }


def open_models(
    paths: Sequence[Path | None],
    *,
    source: str | None = None,
    target: str | None = None,
    glossary: Entries | None = None,
    memory: Entries | None = None,
    threads: int | None = None,
) -> Models:
    """`source` and `target` are for the models that do not name their languages."""
    models: dict[str, Model] = {}
    for path, reverse in chain.from_iterable(map(_directions, paths)):
        pipeline = open_pipeline(
            path, reverse=reverse, glossary=glossary, memory=memory, threads=threads
        )
        named, given = (
            pipeline.saved.manifest.languages,
            (target, source) if reverse else (source, target),
        )
        reads, writes = (a or b or UNDETERMINED for a, b in zip(named, given, strict=True))
        stem = path.resolve().name + f"-{REVERSE}" * reverse if path else f"{reads}-{writes}"
        stem = stem.encode(errors="replace").decode()  # a folder's name need not be Unicode
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        name = next(name for name in names if name not in models)
        models[name] = Model(name, Translator(pipeline), pipeline, reads, writes)
    return Models(list(models.values()))


def _directions(path: Path | None) -> list[tuple[Path | None, bool]]:
    both = path and has_both_ways(path)
    return [(path, False), (path, True)] if both else [(path, False)]
