"""Writing a run's folder: its lock, its metrics and its checkpoints, and reading the last one back.

A new run commits a checkpoint at step 0, so every run is a resumed one.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import filelock
import safetensors.numpy

from rennet import folder
from rennet.corpus.split import Split
from rennet.errors import Error
from rennet.files import atomic_write
from rennet.fingerprints import distinct, fingerprints
from rennet.folder import Manifest, SavedModel, Weights
from rennet.tokens.tokenizer import Tokenizer
from rennet.tokens.vocabulary import open_vocabulary

if TYPE_CHECKING:
    from rennet.training.distributed import Ranks

MODEL_PREFIX = "model."  # before a weight's name in a checkpoint; the rest is training's own


@contextmanager
def claim(path: Path, *, resume: bool) -> Iterator[Manifest | None]:
    """Be the only trainer of this folder. Gives its last commit, if it has one.

    On leaving, whatever no commit needs is removed, down to the folder itself.
    """
    with ExitStack() as stack:
        try:
            stored = _take(path, resume, stack)
        except filelock.Timeout:
            raise Error(
                f"another rennet is training in {path}. Stop it, or use another -o."
            ) from None
        except OSError as error:
            raise Error(f"cannot write in {path}: {error.strerror}. Use another -o.") from error
        yield stored


def _take(path: Path, resume: bool, stack: ExitStack) -> Manifest | None:
    if path.exists() and not path.is_dir():
        raise Error(f"{path} is a file. Give -o a new or empty folder.")
    if path.exists() and not (path / folder.LOCK).exists():
        stored = _last_commit(path, resume)  # refuses before anything is put in the folder
        if stored and stored.run.finished and not folder.leftovers(path, stored):
            return stored
    stack.callback(_remove_empty, [each for each in (path, *path.parents) if not each.exists()])
    path.mkdir(parents=True, exist_ok=True)
    stack.enter_context(filelock.FileLock(path / folder.LOCK).acquire(blocking=False))
    stack.callback(_remove, path / folder.LOCK)
    stored = _last_commit(path, resume)
    _tidy(path)
    stack.callback(_tidy, path)
    return stored


def _last_commit(path: Path, resume: bool) -> Manifest | None:
    if (path / folder.MANIFEST).exists():
        if resume:
            return folder.read_manifest(path)
        raise Error(f"{path} already holds a model. Use another -o, or --resume to finish its run.")
    present = {entry.name for entry in path.iterdir()} - {folder.LOCK}
    working = {entry.name for entry in folder.leftovers(path, None)}
    killed_early = working and present <= working | {folder.DROPPED}
    if present and not (resume and killed_early):
        cure = "Add --resume to start it again" if killed_early else "Give -o a new or empty folder"
        raise Error(f"{path} is not empty. {cure}.")
    return None


def _tidy(path: Path) -> None:
    """Go by the manifest on the disk: a save that failed may have committed all the same."""
    with suppress(Error, OSError):
        stored = folder.read_manifest(path) if (path / folder.MANIFEST).exists() else None
        if stored is None:
            _remove(path / folder.DROPPED)
        folder.sweep(path, stored)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _remove_empty(folders: list[Path]) -> None:
    for each in folders:
        with suppress(OSError):
            each.rmdir()


class CheckpointWriter:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path, self.manifest = path, manifest

    def begin(
        self, tokenizer: Tokenizer, members: list[Weights], split: Split, init: SavedModel | None
    ) -> None:
        """Commit the vocabularies, the dropped pairs, the fingerprints and the first weights."""
        with self.writing():
            files = {
                side: folder.store(self.path, side, vocabulary.suffix, vocabulary.data)
                for side, vocabulary in (("source", tokenizer.source), ("target", tokenizer.target))
            }
            if split.report.dropped:
                with atomic_write(self.path / folder.DROPPED) as file:
                    split.report.write_dropped(file)
        self.manifest = self.manifest.model_copy(update={"files": files})
        weights, checkpoint = folder.joined(members), folder.joined(map(as_checkpoint, members))
        parameters = sum(array.size for array in weights.values())
        seen = distinct(fingerprints(split.train.sources), *(init.seen() if init else ()))
        self.save(
            {"weights": weights, "checkpoint": checkpoint, "seen": {"sources": seen}},
            run=self.manifest.run.model_copy(update={"parameters": parameters}),
        )

    def save(self, arrays: Mapping[str, Weights | None], **changes: Any) -> None:
        """Commit new files by role (None takes one away) with changes to the manifest."""
        files = dict(self.manifest.files)
        with self.writing():
            for role, tensors in arrays.items():
                if tensors is None:
                    files.pop(role, None)
                else:
                    files[role] = folder.store_arrays(self.path, role, tensors)
            manifest = self.manifest.model_copy(update={"files": files, **changes})
            folder.commit(self.path, manifest)
        self.manifest = manifest

    def save_file(self, role: str, suffix: str, data: bytes, **changes: Any) -> None:
        with self.writing():
            stored = folder.store(self.path, role, suffix, data)
        self.save({}, files=self.manifest.files | {role: stored}, **changes)

    def log(self, row: Mapping[str, Any]) -> None:
        with self.writing(), (self.path / folder.METRICS).open("a", encoding="utf-8") as file:
            file.write(json.dumps(row) + "\n")

    def forget_uncommitted(self) -> None:
        """Drop the metrics of steps that will be taken again, and any half-written row."""
        path = self.path / folder.METRICS
        if path.is_symlink():  # in a folder from elsewhere, it could lead to any file
            path.unlink()
        lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
        with self.writing(), atomic_write(path) as file:
            for line in lines:
                with suppress(ValueError, KeyError, TypeError):
                    if line.endswith(b"\n") and json.loads(line)["step"] <= self.manifest.run.steps:
                        file.write(line)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            kept = "The last save is intact" if self._has_commit() else "Nothing was saved yet"
            raise Error(
                f"cannot save in {self.path}: {error.strerror or error}. {kept}; "
                "once the cause is gone, go on with --resume."
            ) from error

    def _has_commit(self) -> bool:
        return (self.path / folder.MANIFEST).exists()


@dataclass(frozen=True)
class Checkpoint:
    manifest: Manifest
    tokenizer: Tokenizer
    arrays: Weights


def last_checkpoint(path: Path, ranks: "Ranks") -> Checkpoint | None:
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
        return Checkpoint(
            manifest, Tokenizer(*sides, text.copying), safetensors.numpy.load(checkpoint)
        )


def as_checkpoint(weights: Weights) -> Weights:
    return {MODEL_PREFIX + name: array for name, array in weights.items()}
