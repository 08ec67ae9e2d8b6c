"""Pairs that other models make: a teacher's translations (Kim and Rush 2016), and
back-translations of text in the target language (Sennrich et al. 2016)."""

from collections.abc import Sequence

from rennet.corpus.clean import MAX_CHARACTERS
from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import sample
from rennet.errors import Error
from rennet.folder import Run, SavedModel
from rennet.formats.languages import base
from rennet.training.progress import Progress
from rennet.translate.raw import RawTranslator

TEXTS_A_MINUTE = 6000  # of the budget, for one network: about a tenth of the time
_AT_A_TIME = 2000


def require_same_languages(teachers: Sequence[SavedModel], corpus: Corpus) -> None:
    for teacher in teachers:
        own, wanted = teacher.manifest.languages, (corpus.source_language, corpus.target_language)
        if any(a and b and base(a) != base(b) for a, b in zip(own, wanted, strict=True)):
            its, ours = (" to ".join(tag or "?" for tag in tags) for tags in (own, wanted))
            raise Error(
                f"{teacher.path} translates {its}, and this data is {ours}. "
                "Give --distil a model of the same languages."
            )


def teachers_pairs(
    teachers: Sequence[SavedModel], corpus: Corpus, run: Run, threads: int, progress: Progress
) -> list[tuple[str, str]]:
    """The teachers' translations of the training sources, or of as many as there is time for."""
    if not teachers:
        return []
    sources: Sequence[str] = list(dict.fromkeys(corpus.sources))
    if minutes := run.budget.minutes:
        networks = sum(len(teacher.members) for teacher in teachers)
        sources = sample(sources, int(minutes * TEXTS_A_MINUTE / networks) + 1)
    texts = translations(teachers, sources, threads, progress)
    progress.say(f"The teachers' translations of {len(sources):,} sources join the pairs.")
    return list(zip(sources, texts, strict=True))


def translations(
    models: Sequence[SavedModel], sources: Sequence[str], threads: int, progress: Progress
) -> list[str]:
    """By these models as one."""
    raw, texts = RawTranslator.open(*models, threads=threads), list[str]()
    for at in range(0, len(sources), _AT_A_TIME):
        progress.status(f"Translating for the model: {at:,} texts", at / len(sources))
        batch = [source[:MAX_CHARACTERS] for source in sources[at : at + _AT_A_TIME]]
        texts += [" ".join(best.text.split()) for (best,) in raw.translate(batch)]
    return texts
