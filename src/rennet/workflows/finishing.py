"""The end of a run: score the saved folder, write its report, and mark it finished."""

from rennet.corpus.choices import sample
from rennet.corpus.pairs import Corpus
from rennet.folder import REPORT
from rennet.report.training import write_report
from rennet.scoring import score
from rennet.training.clock import Clock
from rennet.training.keeper import Keeper
from rennet.training.pace import dev_sizes
from rennet.translate.confidence import calibrate
from rennet.translate.result import Translation
from rennet.translate.sentence import Sentence
from rennet.translate.translator import Translator, load

_MAX_CHARACTERS = 1000  # of a source in the report


def finish(keeper: Keeper, dev: Corpus, *, threads: int, clock: Clock) -> None:
    manifest, translator = keeper.manifest, load(keeper.path, threads=threads)
    count = dev_sizes(manifest.run)[1]
    references = [translator._raw.saved.target.prepare(t) for t in sample(dev.targets, count)]
    translations = translator.translate(sample(dev.sources, count), attention=True)
    texts = [each.text for each in translations]
    scores = score(texts, references, language=manifest.target_language)
    figures: dict[str, float | str] = {
        "pairs": float(len(texts)),
        "chrf": scores.chrf,
        "exact": scores.exact,
    }
    if manifest.job == "sentences":
        figures |= {"bleu": scores.bleu, "bleu_signature": scores.bleu_signature}
    sentences = _single_passes(translator, translations)
    changes = {
        "scores": figures,
        "habits": calibrate(manifest.habits, sentences, references),
        "run": manifest.run.model_copy(update={"finished": True, "seconds": clock.read()}),
    }
    with keeper.writing():
        (keeper.path / REPORT).unlink(missing_ok=True)  # a link there must not be followed
        write_report(keeper.path, manifest.model_copy(update=changes), sentences, references)
    keeper.save({}, **changes)


def _single_passes(translator: Translator, translations: list[Translation]) -> list[Sentence]:
    """One pass of the model for each pair. A line that was split or changed is decoded again."""

    def is_whole(each: Translation) -> bool:
        return len(each._sentences) == 1 and each._sentences[0].text == each.text

    others = [each.source[:_MAX_CHARACTERS] for each in translations if not is_whole(each)]
    again = iter(translator._raw.translate(others, attention=True))
    return [each._sentences[0] if is_whole(each) else next(again)[0] for each in translations]
