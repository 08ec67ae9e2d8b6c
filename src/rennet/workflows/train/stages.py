"""The models that a run trains before its own, and the pairs that they make for it.

Each is a whole run in a folder inside the model's, so it stops and resumes like any other.
"""

import gzip
import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from rennet import folder
from rennet.config import Budget
from rennet.corpus.pairs import Corpus, Reading
from rennet.errors import Error
from rennet.folder import DRAFT, REVERSE, AdditionKind, Manifest, SavedModel
from rennet.presets import merge
from rennet.training.data.additions import Addition
from rennet.training.data.linked import Pair
from rennet.training.distillation import teachers_pairs, translations
from rennet.training.progress import Progress
from rennet.workflows.train.materials import Materials
from rennet.workflows.train.request import TrainingRequest

_DRAFT_SHARE, _LEAST_DRAFT_SHARE = 0.35, 0.1


class Stage(NamedTuple):
    folder: str
    backwards: bool
    share: float  # of a budget in minutes
    purpose: str

    @property
    def is_kept(self) -> bool:
        return self.folder == REVERSE


def first_stage(request: TrainingRequest, materials: Materials) -> Stage | None:
    if request.both_ways:
        return Stage(REVERSE, True, 0.5, "the other direction")
    if share := _draft_share("target text", materials):
        return Stage(DRAFT, True, share, "a draft of the other direction, for back-translation")
    if (share := _draft_share("source text", materials)) and not request.teachers:
        return Stage(DRAFT, False, share, "a draft, which translates the source text")
    return None


def _draft_share(kind: AdditionKind, materials: Materials) -> float:
    """Text that is less than the main corpus is worth less of the time."""
    size = sum(each.characters for each in materials.additions if each.kind == kind)
    ratio = size / sum(map(len, materials.split.train.targets))
    return max(round(_DRAFT_SHARE * min(ratio, 1), 2), _LEAST_DRAFT_SHARE) if size else 0.0


def request_of(
    stage: Stage, request: TrainingRequest, materials: Materials, manifest: Manifest
) -> TrainingRequest:
    """A draft back-translates in its turn, which makes a second round, but gets no source text."""
    minutes = manifest.run.budget.minutes
    additions = [each.reversed() if stage.backwards else each for each in materials.additions]
    additions = [each for each in additions if each.kind != "rehearsal"]
    if not stage.is_kept:
        additions = [each for each in additions if each.kind != "source text"]
    init = next(iter(_facing([request.init] if request.init else [], stage)), None)
    shape = {"text": {"job": manifest.job}} | ({} if stage.is_kept else {"model": {"members": 1}})
    source, target = manifest.languages[:: -1 if stage.backwards else 1]
    return TrainingRequest(
        _pairs(materials.split.train, stage),
        _pairs(materials.split.dev, stage) if materials.split.holds_out else None,
        Reading(source_language=source, target_language=target),
        request.overrides if init else merge(request.overrides, shape),
        Budget(minutes=minutes * stage.share) if minutes else manifest.run.budget,
        manifest.run.seed,
        init,
        _facing(request.teachers, stage),
        added=additions,
    )


def _pairs(corpus: Corpus, stage: Stage) -> list[Pair]:
    first, second = (corpus.sources, corpus.targets)[:: -1 if stage.backwards else 1]
    return list(zip(first, second, strict=True))


def _facing(models: Sequence[SavedModel], stage: Stage) -> list[SavedModel]:
    """Those that translate in the stage's direction."""
    if not stage.backwards:
        return list(models)
    return [folder.open_model(m.path, reverse=True) for m in models if m.manifest.both_ways]


def path_of(stage: Stage, parent: Path) -> Path:
    if (parent / stage.folder).is_symlink():
        raise Error(f"{parent / stage.folder} points outside its folder.")
    return parent / stage.folder


def seconds_spent(path: Path) -> float:
    """By the run in this folder, which until it has counted them is that of its own stages."""
    with suppress(Error):
        own = folder.read_manifest(path).run.seconds
        return own or sum(seconds_spent(path / name) for name in (DRAFT, REVERSE))
    return 0.0


def remove_draft(path: Path) -> None:
    shutil.rmtree(path / DRAFT, ignore_errors=True)


@dataclass(frozen=True)
class MadePairs:
    """A run stores them until it ends, so that it need not make them again."""

    taught: list[Pair]  # the teachers' translations of the main corpus
    translated: list[list[str]]  # for each addition, its other side, or nothing

    @classmethod
    def make(
        cls,
        request: TrainingRequest,
        stage: Stage | None,
        main: Corpus,
        additions: Sequence[Addition],
        manifest: Manifest,
        path: Path,
        threads: int,
        progress: Progress,
    ) -> "MadePairs":
        models = {
            "source text": list(request.teachers),
            "rehearsal": [request.init] if request.init else [],
        }
        if stage:
            kind = "target text" if stage.backwards else "source text"
            models[kind] = [folder.open_model(path_of(stage, path))]
        translated = [
            translations(its, each.sources or each.targets, threads, progress)
            if (its := models.get(each.kind))
            else []
            for each in additions
        ]
        return cls(
            teachers_pairs(request.teachers, main, manifest.run, threads, progress), translated
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> "MadePairs":
        taught, translated = json.loads(gzip.decompress(data))
        return cls(list(map(tuple, taught)), translated)

    def __bytes__(self) -> bytes:
        return gzip.compress(json.dumps([self.taught, self.translated]).encode(), 1, mtime=0)

    def completed(self, additions: Sequence[Addition]) -> list[Addition]:
        """With both sides. Source text that only the other direction learns from has neither."""

        def whole(each: Addition, made: list[str]) -> Addition:
            if not each.is_monolingual:
                return each
            rows = zip(each.sources or made, each.targets or made, strict=False)
            pairs = [pair for pair in rows if all(pair)]
            return replace(each, sources=[s for s, _ in pairs], targets=[t for _, t in pairs])

        return list(map(whole, additions, self.translated)) if self.translated else list(additions)
