"""The end of a run: tune the search, score the model, write its report, and mark it finished."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from rennet.config import Search, Settings
from rennet.corpus.clean import MAX_CHARACTERS
from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import sample
from rennet.folder import REPORT, Manifest, open_model
from rennet.report.training import write_report
from rennet.report.verdict import source_gain
from rennet.scoring import score
from rennet.scoring.metrics import BLEU, CHRF, Array
from rennet.scoring.results import metrics_for
from rennet.scoring.scores import choose_tokenizer
from rennet.text.annotation import AnnotatedText, ModelOutput
from rennet.training.checkpoints import CheckpointWriter
from rennet.training.schedule import Clock, dev_sizes
from rennet.translate.confidence import calibrate
from rennet.translate.pipeline import Options, Pipeline
from rennet.translate.raw import RawTranslator

FEWEST_TUNING_PAIRS, MOST_TUNING_PAIRS = 200, 1200
_PENALTY_STEP, _HIGHEST_PENALTY = 0.5, 3.0
_WORTHWHILE = 0.1  # of BLEU and chrF together
_TOO_SHORT = 0.95  # of the references' length
_WEAK = 50  # chrF. A stronger model gains more BLEU from the length penalty alone
_HARMLESS = 0.5  # of BLEU and chrF together, which is well within a dev set's noise


class _Trial(NamedTuple):
    quality: float
    chrf: float
    length: float  # against the references


def finish(writer: CheckpointWriter, dev: Corpus, *, threads: int, clock: Clock) -> None:
    manifest, saved = writer.manifest, open_model(writer.path)
    raw = RawTranslator.open(saved, threads=threads)
    count = dev_sizes(manifest.run)[1]
    sources = sample(dev.sources, count)
    references = [saved.target.prepare(text) for text in sample(dev.targets, count)]
    settings = _tuned(manifest, raw, sources, references)
    pipeline = Pipeline(saved, replace(raw, search=settings.search))
    translated = pipeline.run(sources, Options(attention=True))
    texts = [pipeline.translation(text, text.best) for text in translated]
    scores = score(texts, references, language=manifest.target_language)
    figures: dict[str, float | str] = {"pairs": float(len(texts))}
    figures |= {metric.name: scores.value(metric) for metric in metrics_for(manifest.job)}
    figures |= source_gain(sources, scores, manifest.job)
    if manifest.job == "sentences":
        figures["bleu_signature"] = scores.bleu_signature
    sentences = _single_passes(pipeline.raw, translated, texts)
    unseen = (sentences, references) if manifest.run.holds_out else ([], [])
    changes = {
        "settings": settings,
        "scores": figures,
        "conventions": calibrate(manifest.conventions, saved.lexicon, *unseen),
        "run": manifest.run.model_copy(update={"finished": True, "seconds": clock.read()}),
    }
    with writer.writing():
        (writer.path / REPORT).unlink(missing_ok=True)  # a link there must not be followed
        write_report(writer.path, manifest.model_copy(update=changes), sentences, scores)
    writer.save({"made": None}, **changes)


def _tuned(
    manifest: Manifest, raw: RawTranslator, sources: Sequence[str], references: Sequence[str]
) -> Settings:
    settings = manifest.settings
    wanted = settings.recipe.tuned_search and settings.search.beam > 1
    if not wanted or manifest.job == "words" or len(sources) < FEWEST_TUNING_PAIRS:
        return settings
    sources = [source[:MAX_CHARACTERS] for source in sample(sources, MOST_TUNING_PAIRS)]
    references = sample(references, MOST_TUNING_PAIRS)
    floor = round(min(sum(map(len, references)) / sum(map(len, sources)), 100), 2)
    search = best_search(raw, sources, references, manifest.target_language, floor)
    return settings.model_copy(update={"search": search})


def _single_passes(
    raw: RawTranslator, translated: Sequence[AnnotatedText], texts: Sequence[str]
) -> list[ModelOutput]:
    """One pass of the model for each pair. A line that was split or changed is decoded again."""

    def whole(line: AnnotatedText, text: str) -> ModelOutput | None:
        passes = [output.attended for output in line.best if output.attended]
        return passes[0] if len(passes) == 1 and passes[0].text == text else None

    found = list(map(whole, translated, texts))
    others = (line.text for line, each in zip(translated, found, strict=True) if each is None)
    again = iter(raw.translate([text[:MAX_CHARACTERS] for text in others], attention=True))
    return [each or next(again)[0] for each in found]


def best_search(
    raw: RawTranslator,
    sources: Sequence[str],
    references: Sequence[str],
    language: str | None,
    floor: float,
) -> Search:
    """A weak model whose output is too short gets the length floor, unless that does harm: text
    that is unlike the corpus needs it more than the dev set shows.

    Then the length penalty moves in steps, for as long as BLEU and chrF together gain. It goes up
    if the output is shorter than the references, and else down. Scores are too noisy to choose the
    direction by.
    """
    tokenizer = choose_tokenizer(language, references)

    @cache
    def statistics(text: str, reference: str) -> tuple[Array, Array]:
        scores = score([text], [reference], tokenize=tokenizer)
        return scores.statistics(BLEU)[0], scores.statistics(CHRF)[0]

    @cache
    def trial(penalty: float, floor: float) -> _Trial:
        found = raw.with_search(length_penalty=penalty, length_floor=floor).translate(sources)
        texts = [best.text for (best,) in found]
        bleu, chrf = zip(*map(statistics, texts, references), strict=True)
        scores = float(BLEU.formula(np.sum(bleu, 0))), float(CHRF.formula(np.sum(chrf, 0)))
        length = sum(map(len, texts)) / max(sum(map(len, references)), 1)
        return _Trial(sum(scores), scores[1], length)

    best = raw.search.length_penalty
    plain = trial(best, 0.0)
    is_wanted = plain.length < _TOO_SHORT and plain.chrf < _WEAK
    if not is_wanted or trial(best, floor).quality < plain.quality - _HARMLESS:
        floor = 0.0
    step = _PENALTY_STEP if trial(best, floor).length < 1 else -_PENALTY_STEP
    while (
        0 <= best + step <= _HIGHEST_PENALTY
        and trial(best + step, floor).quality > trial(best, floor).quality + _WORTHWHILE
    ):
        best += step
    return raw.search.model_copy(update={"length_penalty": best, "length_floor": floor})
