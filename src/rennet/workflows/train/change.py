"""How much an adaptation has changed a model."""

from pathlib import Path

from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import sample
from rennet.folder import SavedModel, open_model
from rennet.training.data.rehearsal import rehearsal_texts
from rennet.training.progress import Progress
from rennet.translate.pipeline import Pipeline
from rennet.translate.raw import RawTranslator

_PAIRS = _PROBES = 200
_PROBE_SEED = 0  # not that of the texts which it rehearsed


def say_change(progress: Progress, base: SavedModel, path: Path, new: Corpus, threads: int) -> None:
    from rapidfuzz.fuzz import ratio

    sources, targets = sample(new.sources, _PAIRS), sample(new.targets, _PAIRS)
    probes = rehearsal_texts(base, new.sources, _PROBES, _PROBE_SEED)
    models = (Pipeline(m, RawTranslator.open(m, threads=threads)) for m in (base, open_model(path)))
    before, after = (model.translate([*sources, *probes]) for model in models)
    knew, knows = (sum(map(str.__eq__, texts, targets)) for texts in (before, after))
    alike = sum(map(ratio, before[len(sources) :], after[len(sources) :])) / len(probes)
    progress.say(
        f"Of {len(sources):,} of the new pairs, it now writes {knows:,} as given; before, "
        f"{knew:,}. On made-up texts in its old words, {alike:.0f}% of its output is as it was."
    )
