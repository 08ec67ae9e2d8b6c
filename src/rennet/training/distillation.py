"""Sequence-level distillation (Kim and Rush 2016): teachers' translations join the corpus."""

from collections.abc import Sequence

from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import sample
from rennet.errors import Error
from rennet.folder import Run, SavedModel
from rennet.formats.languages import base
from rennet.training.progress import Progress
from rennet.translate.raw import RawTranslator

_SOURCES_A_MINUTE = 6000  # of the budget, for one network: about a tenth of the time
_AT_A_TIME = 2000
_MAX_CHARACTERS = 1000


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
    sources: Sequence[str] = [s for s in dict.fromkeys(corpus.sources) if len(s) <= _MAX_CHARACTERS]
    if minutes := run.budget.minutes:
        networks = sum(len(teacher.members) for teacher in teachers)
        sources = sample(sources, int(minutes * _SOURCES_A_MINUTE / networks) + 1)
    raw, texts = RawTranslator.open(*teachers, threads=threads), list[str]()
    for at in range(0, len(sources), _AT_A_TIME):
        progress.status(f"The teachers are translating: {at:,} sources", at / len(sources))
        texts += [best.text for (best,) in raw.translate(sources[at : at + _AT_A_TIME])]
    progress.say(f"The teachers' translations of {len(sources):,} sources join the pairs.")
    return list(zip(sources, texts, strict=True))
