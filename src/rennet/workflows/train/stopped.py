"""The report of a run that was stopped. Someone is waiting, so it rests on a few dev pairs."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rennet.corpus.pairs import Corpus
from rennet.corpus.profile import sample
from rennet.corpus.split import Split
from rennet.errors import Error
from rennet.folder import REPORT, open_model
from rennet.scoring import score
from rennet.scoring.results import metrics_for
from rennet.training.checkpoints import CheckpointWriter
from rennet.training.signals import Stopped
from rennet.translate.raw import RawTranslator

_PAIRS, _MAX_CHARACTERS = 100, 300


@contextmanager
def report_if_stopped(
    writer: CheckpointWriter | None, split: Split | None, threads: int
) -> Iterator[None]:
    """The model is saved by then, so a report that cannot be written is no further harm."""
    try:
        yield
    except Stopped:
        if writer and split and writer.manifest.run.steps:
            with suppress(Error, OSError):
                _report(writer.path, split.dev, threads)
        raise


def _report(path: Path, dev: Corpus, threads: int) -> None:
    from rennet.report.training import write_report
    from rennet.report.verdict import source_gain

    saved = open_model(path)
    manifest = saved.manifest
    sources = [source[:_MAX_CHARACTERS] for source in sample(dev.sources, _PAIRS)]
    references = [saved.target.prepare(text) for text in sample(dev.targets, _PAIRS)]
    found = RawTranslator.open(saved, threads=threads).translate(sources, attention=True)
    sentences = [best for (best,) in found]
    scores = score([each.text for each in sentences], references, language=manifest.target_language)
    figures = {metric.name: scores.value(metric) for metric in metrics_for(manifest.job)}
    figures |= {"pairs": len(sources)} | source_gain(sources, scores, manifest.job)
    (path / REPORT).unlink(missing_ok=True)  # a link there must not be followed
    write_report(path, manifest.model_copy(update={"scores": figures}), sentences, scores)
