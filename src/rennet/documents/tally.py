"""What became of a file's entries, and how the user is told."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rennet.formats.encoding import escape_controls
from rennet.text.annotation import Draft, Origin

NOTE = "rennet:"  # starts the comment that an entry gets, so that a later run can find it
_EXCERPT = 60  # characters
_ORIGINS: dict[Origin, str] = {
    "model": "the model",
    "near match": "a near match",
    "memory": "the memory",
}


class Remark(NamedTuple):
    place: str
    source: str
    reason: str
    confidence: float = 0.0

    def __str__(self) -> str:
        words = " ".join(self.source.split())
        excerpt = words if len(words) <= _EXCERPT else words[: _EXCERPT - 1] + "…"
        return escape_controls(f"  {self.place}: {excerpt} ({self.reason})")


@dataclass
class Tally:
    filled: int = 0  # repeats included
    kept: int = 0  # they have a translation, or are marked as needing none
    skipped: list[Remark] = field(default_factory=list)  # they still need one
    doubtful: list[Remark] = field(default_factory=list)  # filled, and the first to check

    def fill(self, place: str, source: str, draft: Draft) -> None:
        self.filled += 1
        if draft.doubtful:
            sure = draft.confidence
            self.doubtful.append(Remark(place, source, f"confidence {sure:.2f}", sure))

    def skip(self, place: str, source: str, reason: str) -> None:
        self.skipped.append(Remark(place, source, reason))

    def add(self, other: "Tally", name: str) -> None:
        """Count in the entries of the file with this name."""
        self.filled += other.filled
        self.kept += other.kept
        for own, more in ((self.skipped, other.skipped), (self.doubtful, other.doubtful)):
            own += [remark._replace(place=f"{name}, {remark.place}") for remark in more]

    def lines(self, noun: str, plural: str, *, most: int | None = None) -> Iterator[str]:
        """Up to `most` entries of each kind that needs a person, and then the counts."""
        doubtful = sorted(self.doubtful, key=lambda remark: remark.confidence)
        for heading, remarks in (("Skipped:", self.skipped), ("Check first:", doubtful)):
            if remarks:
                yield heading
                yield from map(str, remarks[:most])
            if most and len(remarks) > most:
                yield f"  and {len(remarks) - most:,} more; for all, send standard error to a file"
        yield (
            f"Translated {self.filled:,} {noun if self.filled == 1 else plural}. "
            f"Kept {self.kept:,}, skipped {len(self.skipped):,}, "
            f"and {len(doubtful):,} to check first."
        )


def weakest(drafts: Sequence[Draft]) -> Draft:
    """An entry of several lines or forms is as good as the worst of them."""
    return Draft(
        "",
        min((draft.confidence for draft in drafts), default=1.0),
        min((draft.origin for draft in drafts), key=[*_ORIGINS].index, default="model"),
        any(draft.doubtful for draft in drafts),
    )


def note_on(draft: Draft) -> str:
    check = ", check first" * draft.doubtful
    return f"{NOTE} from {_ORIGINS[draft.origin]}, confidence {draft.confidence:.2f}{check}"
