"""Where a run begins. A new run commits a checkpoint at step 0, so every run is a resumed one."""

from dataclasses import dataclass
from pathlib import Path

import safetensors.numpy
import torch

from rennet import folder
from rennet.corpus.encoded import Encoder
from rennet.corpus.fingerprints import distinct, fingerprints
from rennet.corpus.split import Split
from rennet.corpus.vocabulary import open_vocabulary
from rennet.files import atomic_write
from rennet.folder import Manifest, SavedModel, Weights
from rennet.model.seq2seq import Seq2Seq
from rennet.training.keeper import Keeper
from rennet.training.learner import as_checkpoint
from rennet.training.ranks import Ranks


@dataclass(frozen=True)
class Start:
    manifest: Manifest
    encoder: Encoder
    checkpoint: Weights


def begin(keeper: Keeper, encoder: Encoder, split: Split, init: SavedModel | None) -> None:
    """Commit the vocabularies, the dropped pairs, the fingerprints and the first weights."""
    manifest = keeper.manifest
    torch.manual_seed(manifest.run.seed)
    weights = Seq2Seq(manifest.settings.model, len(encoder.source), len(encoder.target)).arrays()
    for name, array in init.weights.items() if init else ():
        weights[name][: len(array)] = array  # new words have rows beyond the old ones
    with keeper.writing():
        files = {
            side: folder.store(keeper.path, side, vocabulary.suffix, vocabulary.data)
            for side, vocabulary in (("source", encoder.source), ("target", encoder.target))
        }
        if split.account.dropped:
            with atomic_write(keeper.path / folder.DROPPED) as file:
                split.account.write_dropped(file)
    keeper.manifest = manifest.model_copy(update={"files": files})
    run = manifest.run.model_copy(update={"parameters": sum(a.size for a in weights.values())})
    seen = {"sources": distinct(fingerprints(split.train.sources), *(init.seen() if init else ()))}
    keeper.save({"weights": weights, "checkpoint": as_checkpoint(weights), "seen": seen}, run=run)


def last_checkpoint(path: Path, ranks: Ranks) -> Start | None:
    """Read by the leader and sent to the rest, so they need no shared disk.

    None if no step is left to take.
    """
    stored = folder.read_manifest(path) if ranks.leads else None
    described = ranks.broadcast(stored.model_dump_json().encode() if stored else b"")
    manifest = Manifest.model_validate_json(described)
    if manifest.run.finished or manifest.run.progress >= 1:
        return None
    source, target, checkpoint = (
        ranks.broadcast(folder.read_stored(path, manifest, role) if ranks.leads else b"")
        for role in ("source", "target", "checkpoint")
    )
    text = manifest.settings.text
    with folder.readable(path, "checkpoint or vocabulary"):
        sides = open_vocabulary(source, text, "source"), open_vocabulary(target, text, "target")
        return Start(manifest, Encoder(*sides, text.copying), safetensors.numpy.load(checkpoint))
