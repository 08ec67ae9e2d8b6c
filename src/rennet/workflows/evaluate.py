"""Scoring models, and other systems' output, on one test set."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any
from unicodedata import normalize

from rennet.corpus.locate import on_disk
from rennet.corpus.pairs import Corpus, Data, Reading
from rennet.corpus.profile import Profile
from rennet.corpus.read import as_trained, following, read
from rennet.errors import Error
from rennet.fingerprints import count_among
from rennet.folder import BUNDLED, Paths, SavedModel, has_both_ways, open_model
from rennet.plugins import Plugins, with_plugins
from rennet.report.results import Results
from rennet.scoring import Scores, score
from rennet.scoring.results import FEW_PAIRS, Result, metrics_for, results_of
from rennet.scoring.scores import check_tokenizer
from rennet.training.progress import Progress
from rennet.translate.entries import Entries, read_entries
from rennet.translate.memory import TranslationMemory
from rennet.translate.pipeline import Options, Pipeline, open_pipeline
from rennet.translate.translator import Translator

Note = Callable[[str], None]
Model = str | PathLike[str] | Translator
Models = Model | Iterable[Model] | Mapping[str, Model]
Hypotheses = Paths | Mapping[str, str | PathLike[str] | Iterable[str]]

_BANDS = {"matches from 85%": 0.85, "matches from 75%": 0.75, "no near match": 0.0}
_NOTICEABLE = 1.0  # chrF


@with_plugins
def evaluate(
    data: Data,
    models: Models | None = None,
    *,
    hypotheses: Hypotheses | None = None,
    ensemble: bool = False,
    reverse: bool = False,
    memory: Entries | None = None,
    tokenize: str | None = None,
    beam: int | None = None,
    raw: bool = False,
    threads: int | None = None,
    plugin: Plugins | None = None,
    source_language: str | None = None,
    target_language: str | None = None,
    encoding: str | None = None,
    columns: str | None = None,
    separator: str | None = None,
    quiet: bool = False,
) -> Results:
    """Score models, and other systems' output, on a test set. Gives a dict for each.

    `models` is a folder or a `Translator`, several, or a dict that names them. `hypotheses` is a
    file, several, or a dict from a name to a file or to the translations themselves. The rest are
    the options of `rennet evaluate`, and `quiet` hides its notes.
    """
    reading = Reading(
        source_language=source_language,
        target_language=target_language,
        reverse=reverse,
        encoding=encoding,
        columns=columns,
        separator=separator,
    )
    results = score_systems(
        data,
        reading,
        models=models or (),
        hypotheses=hypotheses or (),
        tokenize=tokenize,
        beam=beam,
        raw=raw,
        threads=threads,
        note=Progress(quiet=quiet).say,
        ensemble=ensemble,
        memory=memory,
    )
    return Results(results)


def score_systems(
    data: Data,
    reading: Reading,
    *,
    models: Models,
    hypotheses: Hypotheses,
    tokenize: str | None,
    beam: int | None,
    raw: bool,
    threads: int | None,
    note: Note,
    ensemble: bool = False,
    memory: Entries | None = None,
) -> list[Result]:
    """The models' results, then the files'. With neither, that of the bundled model.

    With a memory, each model is scored with it too, and all once more for each band of similarity.
    """
    if raw and memory is not None:
        raise Error("--raw is the model's own output, so it takes no --memory.")
    check_tokenizer(tokenize)
    ours, theirs = _named(models), _named(hypotheses)
    names = [name for name, _ in ours + theirs]
    if twice := [name for name in names if names.count(name) > 1]:
        raise Error(f"{twice[0]} is named twice. Name each system once.")
    chosen = dict(ours) if names else {BUNDLED.name: BUNDLED}
    folders = (name for name, model in chosen.items() if isinstance(model, str | PathLike))
    turned = {name for name in folders if reading.reverse and has_both_ways(chosen[name])}
    chosen |= {name: open_model(chosen[name], reverse=True).path for name in turned}
    if ensemble:
        pipelines = {" + ".join(chosen): _joined(list(chosen.values()), threads)}
    else:
        pipelines = {name: _pipeline(model, threads) for name, model in chosen.items()}
    saved = [pipeline.saved for pipeline in pipelines.values()]
    directed = as_trained(reading, saved[0].manifest.languages) if saved else reading
    if turned and not (reading.source_language or reading.target_language):
        directed = following(reading, open_model(chosen[min(turned)]).manifest.languages)
    everything = read(data, directed, keep_empty=True)
    corpus = _with_references(everything, note)
    given = {
        name: _one_for_each(name, _lines(name, each, reading), everything) for name, each in theirs
    }

    each_one = map(open_model, chosen.values()) if ensemble else saved
    for name, model in zip(chosen, each_one, strict=True):
        _note_overlap(name, model, corpus, note)
    remembered = _memory(memory, saved, corpus, reading)
    if remembered:
        pipelines |= {
            f"{name} + memory": p.with_memory(remembered) for name, p in pipelines.items()
        }
    outputs = {
        name: pipeline.translate(corpus.sources, Options(beam=beam, raw=raw))
        for name, pipeline in pipelines.items()
    }
    rate = partial(judge, models=saved, tokenize=tokenize)
    results = rate(outputs | given, corpus, note=note)
    for band, rows in _bands(remembered, corpus.sources).items() if remembered else ():
        some = {
            f"{name}, {band}": [t[row] for row in rows] for name, t in (outputs | given).items()
        }
        sides = ([side[row] for row in rows] for side in (corpus.sources, corpus.targets))
        results += rate(
            some, replace(corpus, sources=next(sides), targets=next(sides)), note=_unsaid
        )
    return results


def _unsaid(note: str) -> None:
    """The notes on the whole hold for its parts."""


def _memory(
    entries: Entries | None, models: Sequence[SavedModel], corpus: Corpus, reading: Reading
) -> TranslationMemory | None:
    if entries is None:
        return None
    own = corpus.source_language, corpus.target_language
    languages = models[0].manifest.languages if models else own
    return TranslationMemory(read_entries(entries, languages, reading.encoding))


def _bands(memory: TranslationMemory, sources: Sequence[str]) -> dict[str, list[int]]:
    """The rows whose best match is in each band."""
    bands: dict[str, list[int]] = {band: [] for band in _BANDS}
    for row, source in enumerate(sources):
        similarity = match.similarity if (match := memory.nearest(source)) else 0
        bands[next(band for band, least in _BANDS.items() if similarity >= least)].append(row)
    return {band: rows for band, rows in bands.items() if rows}


def _named(systems: Models | Hypotheses) -> list[tuple[str, Any]]:
    """Unless a dict names it, a system goes by its path."""
    if isinstance(systems, Mapping):
        return [(str(name), system) for name, system in systems.items()]
    several = isinstance(systems, Iterable) and not isinstance(systems, str)
    listed: Iterable[Any] = systems if several else [systems]  # type: ignore[assignment]
    return [
        (str(_pipeline(each, None).saved.path if isinstance(each, Translator) else each), each)
        for each in listed
    ]


def _pipeline(model: Model, threads: int | None) -> Pipeline:
    if isinstance(model, Translator):
        return model._pipeline  # noqa: SLF001
    if not isinstance(model, str | PathLike):
        raise Error(f"a model is a folder or a Translator, and {model!r:.60} is neither.")
    return open_pipeline(model, threads=threads)


def _joined(models: Sequence[Any], threads: int | None) -> Pipeline:
    if len(models) < 2:
        raise Error("--ensemble joins several models. Name each with -m.")
    if not all(isinstance(model, str | PathLike) for model in models):
        raise Error("ensemble=True joins folders. Give the models' paths.")
    return open_pipeline(models, threads=threads)


def judge(
    outputs: Mapping[str, Sequence[str]],
    corpus: Corpus,
    models: Sequence[SavedModel],
    *,
    tokenize: str | None = None,
    note: Note,
) -> list[Result]:
    """Score every system's output on the same terms. `models` are those among the systems."""
    references = corpus.targets
    plain = [model for model in models if model.manifest.settings.text.preparation != "none"]
    if plain:
        prepare = plain[0].target.prepare
        references = [prepare(text) for text in references]
        outputs = {name: [prepare(text) for text in texts] for name, texts in outputs.items()}
        note(
            f"{plain[0].path.name} writes in lower case, without accents, so all text is scored "
            "in that form. Such scores cannot be compared with those of plain text."
        )
    if len(corpus) < FEW_PAIRS:
        note(f"With fewer than {FEW_PAIRS} pairs, neither a score nor its interval can be trusted.")
    tags = [corpus.target_language, *(model.manifest.target_language for model in models)]
    language = next(filter(None, tags), None)
    systems = {
        name: score(texts, references, language=language, tokenize=tokenize)
        for name, texts in outputs.items()
    }
    for name, scores in systems.items():
        if (lost := _lost_to_unicode_forms(scores)) > _NOTICEABLE:
            note(
                f"{name} and the references encode the same accents differently, which costs "
                f"{lost:.1f} chrF. Bring both to one Unicode form, such as NFC."
            )
    job = models[0].manifest.job if models else Profile.of(corpus).job
    return results_of(systems, metrics_for(job, to_publish=True))


def _note_overlap(name: str, model: SavedModel, corpus: Corpus, note: Note) -> None:
    sources = corpus.sources
    if model.manifest.settings.text.preparation != "none":  # it was trained on prepared text
        sources = [model.source.prepare(source) for source in sources]
    if count := sum(count_among(sources, seen) for seen in model.seen()):
        note(
            f"The test data overlaps the training data of {name}: {count:,} of these "
            f"{len(corpus):,} sources are in it. Its scores on new text may be worse."
        )


def _lost_to_unicode_forms(scores: Scores) -> float:
    """Like sacreBLEU, we tell a composed `é` from `e` and an accent. A reader cannot."""
    sides = [scores.hypotheses, scores.references]
    composed = [[normalize("NFC", text) for text in side] for side in sides]
    return 0.0 if composed == sides else score(*composed).chrf - scores.chrf


def _with_references(corpus: Corpus, note: Note) -> Corpus:
    sources = list(compress(corpus.sources, corpus.targets))
    if not sources:
        raise Error("No source in the data has a translation to score against.")
    if lacking := sum(map(bool, corpus.sources)) - sum(map(bool, sources)):
        note(f"Sources left out because they have no reference: {lacking:,}.")
    targets = list(filter(None, corpus.targets))
    return Corpus(sources, targets, corpus.source_language, corpus.target_language)


def _last_filled(lines: Sequence[str]) -> int:
    return max((number for number, line in enumerate(lines, 1) if line), default=0)


def _lines(name: str, system: Any, reading: Reading) -> list[str]:
    if not isinstance(system, str | PathLike):
        if not isinstance(system, Iterable):
            raise Error("hypotheses takes files, or a dict such as {'mine': translations}.")
        return [str(text).strip() for text in system]
    if not os.path.exists(system):  # noqa: PTH110
        raise Error(
            f"There is no file {str(system)!r:.80}. Give a file of translations, or in Python a "
            "dict such as {'mine': translations}."
        )
    lines = [line.strip() for line in on_disk(Path(system), reading).lines()]
    if sum("\t" in line for line in lines) > len(lines) / 2:
        raise Error(
            f"{name} has several columns. Give a file of translations alone, one on a line."
        )
    return lines


def _one_for_each(name: str, lines: list[str], corpus: Corpus) -> list[str]:
    """For each reference. There may be lines for the rows that lack one, or not."""
    pairs, rows = sum(map(bool, corpus.targets)), _last_filled(corpus.targets)
    if _last_filled(lines) == pairs:  # blank lines at the end do not make it a line for each row
        return lines[:pairs]
    if len(lines) >= rows and not any(lines[len(corpus) :]):
        return list(compress(lines, corpus.targets))
    if len(lines) == pairs:
        return lines
    raise Error(
        f"{name} has {len(lines):,} lines, but the data has {len(corpus):,} pairs. "
        "Give one translation on each line, in the order of the data."
    )
