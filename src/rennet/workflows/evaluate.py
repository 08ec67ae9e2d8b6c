"""Scoring models, and other systems' output, on one test set."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from pathlib import Path
from unicodedata import normalize

from rennet.corpus.locate import on_disk
from rennet.corpus.pairs import Corpus, Data, Reading
from rennet.corpus.profile import Profile
from rennet.corpus.read import as_trained, read
from rennet.errors import Error
from rennet.fingerprints import count_among
from rennet.folder import BUNDLED, SavedModel, open_model
from rennet.scoring import Scores, score
from rennet.scoring.results import FEW_PAIRS, Result, metrics_for, results_of
from rennet.scoring.scores import check_tokenizer
from rennet.translate.pipeline import Options, open_pipeline

Note = Callable[[str], None]

_NOTICEABLE = 1.0  # chrF


def evaluate(
    data: Data,
    reading: Reading,
    *,
    models: Sequence[Path],
    hypotheses: Sequence[Path],
    tokenize: str | None,
    beam: int | None,
    raw: bool,
    threads: int | None,
    note: Note,
    ensemble: bool = False,
) -> list[Result]:
    """The models' results, then the files'. With neither, that of the bundled model."""
    check_tokenizer(tokenize)
    names = [str(path) for path in (*models, *hypotheses)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise Error(f"{twice[0]} is named twice. Name each system once.")
    if ensemble and len(models) < 2:
        raise Error("--ensemble joins several models. Name each with -m.")
    systems = [models] if ensemble else [[path] for path in models]
    pipelines = {" + ".join(map(str, s)): open_pipeline(s, threads=threads) for s in systems}
    if not names:
        pipelines = {BUNDLED.name: open_pipeline(None, threads=threads)}
    saved = [pipeline.saved for pipeline in pipelines.values()]
    directed = as_trained(reading, saved[0].manifest.languages) if saved else reading
    everything = read(data, directed, keep_empty=True)
    corpus = _with_references(everything, note)
    given = {str(path): _read_hypotheses(path, everything, reading) for path in hypotheses}

    each_one = map(open_model, models) if ensemble else saved
    for name, model in zip(models or pipelines, each_one, strict=True):
        _note_overlap(str(name), model, corpus, note)
    outputs = {
        name: pipeline.translate(corpus.sources, Options(beam=beam, raw=raw))
        for name, pipeline in pipelines.items()
    }
    return judge(outputs | given, corpus, saved, tokenize=tokenize, note=note)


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
    return results_of(systems, metrics_for(job))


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


def _read_hypotheses(path: Path, corpus: Corpus, reading: Reading) -> list[str]:
    """One for each reference. The file may have lines for the rows that lack one, or not."""
    lines = [line.strip() for line in on_disk(path, reading).lines()]
    if sum("\t" in line for line in lines) > len(lines) / 2:
        raise Error(
            f"{path} has several columns. Give a file of translations alone, one on a line."
        )
    pairs, rows = sum(map(bool, corpus.targets)), _last_filled(corpus.targets)
    if _last_filled(lines) == pairs:  # blank lines at the end do not make it a line for each row
        return lines[:pairs]
    if len(lines) >= rows and not any(lines[len(corpus) :]):
        return list(compress(lines, corpus.targets))
    if len(lines) == pairs:
        return lines
    raise Error(
        f"{path} has {len(lines):,} lines, but the data has {len(corpus):,} pairs. "
        "Give one translation on each line, in the order of the data."
    )
