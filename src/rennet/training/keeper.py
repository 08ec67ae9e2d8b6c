"""The writer of a model folder: its lock, its metrics, its checkpoints."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from rennet import folder
from rennet.errors import Error
from rennet.files import atomic_write
from rennet.folder import Manifest, Weights

_OURS = (folder.LOCK, folder.METRICS, folder.REPORT, folder.DROPPED)


@contextmanager
def claim(path: Path, *, resume: bool) -> Iterator[Manifest | None]:
    """Be the only trainer of this folder. Gives its last commit, if it has one."""
    if path.exists() and not path.is_dir():
        raise Error(f"{path} is a file. Give -o a new or empty folder.")
    created = not path.exists()
    path.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(path / folder.LOCK)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise Error(f"another rennet is training in {path}. Stop it, or use another -o.") from None
    try:
        yield _last_commit(path, resume)
    finally:
        with suppress(OSError):
            (path / folder.LOCK).unlink()
        lock.release()
        if created:
            with suppress(OSError):  # it goes only if nothing was written
                path.rmdir()


def _last_commit(path: Path, resume: bool) -> Manifest | None:
    present = [entry for entry in path.iterdir() if entry.name != folder.LOCK]
    has_model = (path / folder.MANIFEST).exists()
    if resume and has_model:
        return folder.read_manifest(path)
    if has_model:
        raise Error(f"{path} already holds a model. Use another -o, or --resume to finish its run.")
    only_ours = all(entry.name in _OURS or folder.is_working_file(entry) for entry in present)
    if present and not (resume and only_ours):
        raise Error(f"{path} is not empty. Give -o a new or empty folder.")
    return None


class Keeper:
    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path, self.manifest = path, manifest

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

    def log(self, row: Mapping[str, Any]) -> None:
        with self.writing(), (self.path / folder.METRICS).open("a", encoding="utf-8") as file:
            file.write(json.dumps(row) + "\n")

    def forget_uncommitted(self) -> None:
        """Drop the metrics of steps that will be taken again, and any half-written row."""
        path = self.path / folder.METRICS
        lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
        with self.writing(), atomic_write(path) as file:
            for line in lines:
                with suppress(ValueError):
                    if line.endswith(b"\n") and json.loads(line)["step"] <= self.manifest.run.steps:
                        file.write(line)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Error(
                f"cannot save in {self.path}: {error.strerror or error}. The last save is intact; "
                "once the cause is gone, go on with --resume."
            ) from error
