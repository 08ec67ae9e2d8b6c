"""The end of a run: tune the search, score the model, write its report, and mark it finished."""

from collections.abc import Sequence

from rennet.config import Settings
from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import sample
from rennet.folder import REPORT, open_model
from rennet.report.training import write_report
from rennet.scoring import score
from rennet.scoring.results import metrics_for
from rennet.training.clock import Clock
from rennet.training.keeper import Keeper
from rennet.training.pace import dev_sizes
from rennet.translate.confidence import calibrate
from rennet.translate.raw import RawTranslator
from rennet.translate.result import Translation
from rennet.translate.sentence import Sentence
from rennet.translate.translator import Translator
from rennet.workflows.tuning import FEWEST_PAIRS, MOST_PAIRS, best_length_penalty

_MAX_CHARACTERS = 1000  # of a source in the report


def finish(keeper: Keeper, dev: Corpus, *, threads: int, clock: Clock) -> None:
    manifest, raw = keeper.manifest, RawTranslator(open_model(keeper.path), threads=threads)
    count = dev_sizes(manifest.run)[1]
    sources = sample(dev.sources, count)
    references = [raw.saved.target.prepare(text) for text in sample(dev.targets, count)]
    settings = _tuned(raw, sources, references)
    translator = Translator(raw.with_length_penalty(settings.search.length_penalty))
    translations = translator.translate(sources, attention=True)
    texts = [each.text for each in translations]
    scores = score(texts, references, language=manifest.target_language)
    figures: dict[str, float | str] = {"pairs": float(len(texts))}
    figures |= {metric.name: scores.value(metric) for metric in metrics_for(manifest.job)}
    if manifest.job == "sentences":
        figures["bleu_signature"] = scores.bleu_signature
    sentences = _single_passes(translator, translations)
    changes = {
        "settings": settings,
        "scores": figures,
        "habits": calibrate(manifest.habits, sentences, references),
        "run": manifest.run.model_copy(update={"finished": True, "seconds": clock.read()}),
    }
    with keeper.writing():
        (keeper.path / REPORT).unlink(missing_ok=True)  # a link there must not be followed
        write_report(keeper.path, manifest.model_copy(update=changes), sentences, scores)
    keeper.save({}, **changes)


def _tuned(raw: RawTranslator, sources: Sequence[str], references: Sequence[str]) -> Settings:
    manifest, settings = raw.saved.manifest, raw.saved.manifest.settings
    wanted = settings.recipe.tuned_search and settings.search.beam > 1
    if not wanted or manifest.job == "words" or len(sources) < FEWEST_PAIRS:
        return settings
    sources = [source[:_MAX_CHARACTERS] for source in sample(sources, MOST_PAIRS)]
    penalty = best_length_penalty(raw, sources, sample(references, MOST_PAIRS))
    search = settings.search.model_copy(update={"length_penalty": penalty})
    return settings.model_copy(update={"search": search})


def _single_passes(translator: Translator, translations: list[Translation]) -> list[Sentence]:
    """One pass of the model for each pair. A line that was split or changed is decoded again."""

    def is_whole(each: Translation) -> bool:
        return len(each._sentences) == 1 and each._sentences[0].text == each.text

    others = [each.source[:_MAX_CHARACTERS] for each in translations if not is_whole(each)]
    again = iter(translator._raw.translate(others, attention=True))
    return [each._sentences[0] if is_whole(each) else next(again)[0] for each in translations]
