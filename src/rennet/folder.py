"""A model folder: a manifest, and the files that it names.

Each file is named after its own checksum, so a save never touches a file in use. Replacing the
manifest commits the save, and only then are the old files removed.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import AliasChoices, ConfigDict, Field, ValidationError

from rennet.config import Budget, Count, Job, Section, Settings, explain
from rennet.errors import Error
from rennet.files import atomic_write, is_partial
from rennet.fingerprints import SIZE, Fingerprints
from rennet.text.conventions import Conventions
from rennet.text.lexicon import Lexicon
from rennet.tokens.tokenizer import Tokenizer
from rennet.tokens.vocabulary import Vocabulary, open_vocabulary

FORMAT = 2
BUNDLED = Path(__file__).parent / "bundled"
MANIFEST, METRICS, REPORT, DROPPED = "manifest.json", "metrics.jsonl", "report.html", "dropped.tsv"
LOCK = ".training.lock"
REVERSE = "reverse"  # the folder of the other direction, inside that of a model that has both
DRAFT = "draft"  # that of a model which translates monolingual text, until it has done so
CARD = "CARD.md"  # written by whoever shares a model

_STORED = re.compile(
    r"(weights|checkpoint|source|target|seen|lexicon|made)-[0-9a-f]{12}\.(safetensors|model|json|gz)"
)
_MEMBER = "member"  # then its number and a dot, before the names of all but the first's arrays
_READ_ATTEMPTS = 5

Weights = dict[str, NDArray[Any]]
AdditionKind = Literal["extra", "words", "source text", "target text", "rehearsal"]
Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


class Stored(Section):
    name: str
    sha256: str


class Contribution(Section):
    """What a run made of a file that it was given beside its main corpus."""

    name: str
    kind: AdditionKind
    count: int  # of its pairs or sentences that are in use
    per_epoch: int  # how many of them an epoch takes
    weight: float  # how much text that is, against the main corpus
    relevance: float | None  # how well its word links predict the dev set; the main corpus has 1
    helps: bool


class Run(Section):
    """What was asked for, and how far training has come."""

    seed: int
    split_seed: int  # which chose the pairs that are held out
    budget: Budget
    data: dict[str, str]  # checksums of the pairs, and of the weights of --init and --distil
    metric: Literal["chrf", "wer"]  # what the best weights are chosen by
    opening_seconds: float = 0.0  # of a budget in minutes, gone once the data was read
    sample: Count | None = None  # the training pairs in use, where time was too short for all
    parameters: int = 0
    steps: int = 0
    epoch: int = 0
    batch: int = 0  # the next one, within the epoch
    closing: bool = False  # the epochs now have the main corpus alone
    pairs: int = 0
    seconds: float = 0.0
    progress: float = 0.0  # the share of the budget that is spent
    checks: int = 0
    check_seconds: float = 0.0
    best_step: int = 0
    best_score: float | None = None
    best_loss: float | None = None
    finished: bool = False

    @property
    def holds_out(self) -> bool:
        """False for a few corrections, all of which are trained on and scored."""
        return self.data.get("dev") != self.data.get("training")


def _stored_as(key: str, name: str) -> Any:
    """A field whose key in the file is fixed by format 1."""
    return Field(validation_alias=AliasChoices(key, name), serialization_alias=key)


class Manifest(Section):
    model_config = ConfigDict(serialize_by_alias=True)

    format: int = FORMAT
    settings: Settings
    source_language: str | None
    target_language: str | None
    job: Job
    max_characters: Count  # of a source that is within the model's experience
    knows_slots: bool  # it saw enough copy examples to be trusted with them
    conventions: Conventions = _stored_as("habits", "conventions")
    pair_counts: dict[str, int] = _stored_as("account", "pair_counts")  # by what became of them
    additions: tuple[Contribution, ...] = ()
    both_ways: bool = False
    run: Run
    scores: dict[str, float | str] = Field(default_factory=dict)
    files: dict[str, Stored] = Field(default_factory=dict)

    @property
    def languages(self) -> tuple[str | None, str | None]:
        return self.source_language, self.target_language


@dataclass(frozen=True)
class SavedModel:
    path: Path
    manifest: Manifest
    members: list[Weights]  # float32, whatever they are stored as; several in an ensemble
    source: Vocabulary
    target: Vocabulary
    lexicon: Lexicon

    @property
    def weights(self) -> Weights:
        """The first member's, for the jobs that take one network."""
        return self.members[0]

    @property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.source, self.target, self.manifest.settings.text.copying)

    def seen(self) -> list[Fingerprints]:
        """Those of the training sources, unless whoever shared the model took them out."""
        stored = self.manifest.files.get("seen")
        if not (stored and (self.path / stored.name).exists()):
            return []
        with readable(self.path, "seen"):
            return [read_arrays(self.path, self.manifest, "seen")["sources"].reshape(-1, SIZE)]


def open_model(path: str | PathLike[str] | None = None, *, reverse: bool = False) -> SavedModel:
    """Read and check a model. A trainer may commit meanwhile; then the new commit is read.

    The word `bundled` names the bundled model, unless there is such a folder.
    """
    folder = BUNDLED if path is None else Path(path)
    if str(folder) == BUNDLED.name and not folder.exists():
        folder = BUNDLED
    if reverse:
        folder = _other_direction(folder)
    manifest = read_manifest(folder)
    for _ in range(_READ_ATTEMPTS):
        try:
            return _open(folder, manifest)
        except Error:
            before, manifest = manifest, read_manifest(folder)
            if manifest == before:
                raise
    return _open(folder, manifest)


def has_both_ways(path: str | PathLike[str]) -> bool:
    """False too for a path that is no model: opening it will say so."""
    return (Path(path) / REVERSE).is_dir() and read_manifest(Path(path)).both_ways


def _other_direction(folder: Path) -> Path:
    if not read_manifest(folder).both_ways:
        name = "the bundled model" if folder == BUNDLED else folder
        raise Error(f"{name} translates one way only. For --reverse, train with --both-ways.")
    if (folder / REVERSE).is_symlink():
        raise Error(f"{folder / REVERSE} points outside its folder.")
    return folder / REVERSE


def open_ensemble(paths: Paths | None, *, reverse: bool = False) -> list[SavedModel]:
    """Models that can decode as one. With no path, the bundled model alone."""
    listed = [paths] if isinstance(paths, str | PathLike) else paths or ()
    first, *others = [open_model(path, reverse=reverse) for path in list(listed) or [BUNDLED]]
    for other in others:
        if not first.tokenizer.agrees_with(other.tokenizer):
            raise Error(
                f"{first.path} and {other.path} have different vocabularies, so they cannot "
                "translate as one. Train them on the same data, each with another --seed."
            )
    return [first, *others]


def _open(folder: Path, manifest: Manifest) -> SavedModel:
    text = manifest.settings.text
    with readable(folder, "vocabulary"):
        source = open_vocabulary(read_stored(folder, manifest, "source"), text, "source")
        target = open_vocabulary(read_stored(folder, manifest, "target"), text, "target")
    arrays = read_arrays(folder, manifest, "weights")
    weights = {name: array.astype(np.float32, copy=False) for name, array in arrays.items()}
    with readable(folder, "lexicon"):
        stored = "lexicon" in manifest.files and read_stored(folder, manifest, "lexicon")
        lexicon = Lexicon.from_bytes(stored) if stored else Lexicon()
    return SavedModel(folder, manifest, by_member(weights, manifest), source, target, lexicon)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise Error(f"{folder} is not a model: {cause}. Name a folder that `rennet train` made.")
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT:
            raise Error(
                f"{folder} has model format {fields['format']}, which is newer than format "
                f"{FORMAT} that this rennet reads. Upgrade rennet."
            )
        return Manifest.model_validate(_migrated(fields))
    except ValidationError as error:
        raise Error(f"{path} is damaged: {explain(error)}.") from error
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise Error(f"{path} is damaged, or is not the manifest of a rennet model.") from error


def _migrated(fields: Any) -> Any:
    """In format 1 the one seed chose the split too, and confidence rested on other features.

    All newer settings are off.
    """
    if fields["format"] == 1 and "seed" in fields.get("run", ()):
        fields["run"]["split_seed"] = fields["run"]["seed"]
        fields["settings"]["text"] |= {"truecasing": False, "access_keys": False}
        fields["settings"]["recipe"]["rehearsal"] = False
        fields.get("habits", {}).pop("confidence", None)
    return fields


def joined(members: Iterable[Weights]) -> Weights:
    """The arrays of an ensemble's members, as one file holds them."""
    return {
        f"{_MEMBER}{number}.{name}" if number else name: array
        for number, arrays in enumerate(members)
        for name, array in arrays.items()
    }


def by_member(arrays: Weights, manifest: Manifest) -> list[Weights]:
    """The reverse of `joined`."""
    first = {name: array for name, array in arrays.items() if not name.startswith(_MEMBER)}
    prefixes = (f"{_MEMBER}{number}." for number in range(1, manifest.settings.model.members))
    return [first] + [
        {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
        for prefix in prefixes
    ]


def read_stored(folder: Path, manifest: Manifest, role: str) -> bytes:
    if role not in manifest.files:
        raise Error(f"{folder / MANIFEST} is damaged: it names no {role} file.")
    stored = manifest.files[role]
    path = folder / stored.name
    try:
        if path.resolve().parent != folder.resolve():
            raise Error(f"{folder / MANIFEST} points outside its folder, to {stored.name!r}.")
        if not path.is_file():
            raise FileNotFoundError
        data = path.read_bytes()
    except PermissionError as error:
        raise Error(f"cannot read {path}: {error.strerror}.") from error
    except (OSError, ValueError, RuntimeError) as error:  # also a name that no file can have
        raise Error(
            f"{folder} lacks {stored.name!r}. Copy the whole model folder again."
        ) from error
    if hashlib.sha256(data).hexdigest() != stored.sha256:
        raise Error(f"{path} fails its checksum: it is cut off or altered. Copy the model again.")
    return data


def read_arrays(folder: Path, manifest: Manifest, role: str) -> Weights:
    with readable(folder, role):
        return dict(safetensors.numpy.load(read_stored(folder, manifest, role)))


@contextmanager
def readable(folder: Path, what: str) -> Iterator[None]:
    try:
        yield
    except (
        safetensors.SafetensorError,
        RuntimeError,
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
    ) as error:
        raise Error(f"the {what} file in {folder} is not in rennet's format.") from error


def store(folder: Path, role: str, suffix: str, data: bytes) -> Stored:
    """Write a file that is part of no model until a commit names it."""
    digest = hashlib.sha256(data).hexdigest()
    name = f"{role}-{digest[:12]}{suffix}"
    with atomic_write(folder / name) as file:
        file.write(data)
    return Stored(name=name, sha256=digest)


def store_arrays(folder: Path, role: str, arrays: Mapping[str, NDArray[Any]]) -> Stored:
    return store(folder, role, ".safetensors", safetensors.numpy.save(dict(arrays)))


def commit(folder: Path, manifest: Manifest) -> None:
    with atomic_write(folder / MANIFEST) as file:
        current = manifest.model_copy(update={"format": FORMAT})
        file.write(current.model_dump_json(indent=2).encode() + b"\n")
    sweep(folder, manifest)


def sweep(folder: Path, manifest: Manifest | None) -> None:
    for path in leftovers(folder, manifest):
        with suppress(OSError):  # Windows keeps a file that is being read; the next sweep gets it
            path.unlink()


def leftovers(folder: Path, manifest: Manifest | None) -> list[Path]:
    """Our own files that the manifest does not name."""
    named = {stored.name for stored in manifest.files.values()} if manifest else set()
    ours = (path for path in folder.iterdir() if is_partial(path) or _STORED.fullmatch(path.name))
    return [path for path in ours if path.name not in named]
