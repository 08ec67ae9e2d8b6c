"""What every format is given: the translator, and what is known about the file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rennet.documents.tally import Tally
from rennet.errors import Error, OptionNeeded
from rennet.formats.languages import base, client_distance, from_tag, name_of, of_locale
from rennet.text.annotation import Draft

Translate = Callable[[list[str]], list[Draft]]
Recall = Callable[[str, str], Draft | None]
Progress = Callable[[int, int], None]

MAX_BYTES = 200_000_000  # of a file, and of all that a zip unpacks to
BATCH_LINES = 256


class EarlierOutput(NamedTuple):
    """A catalogue that the translation will replace. Its entries are kept."""

    name: str
    data: bytes


@dataclass(kw_only=True)
class DocumentJob:
    translate: Translate  # takes single lines, and carries `<g1>` and `<x2/>` through
    name: str  # of the file
    # Is asked first for each whole message, without its access key, and with its context or "".
    recall: Recall | None = None
    encoding: str | None = None
    target_language: str | None = None  # the translator's
    any_language: bool = False  # fill a file even if it is meant for another language
    earlier: EarlierOutput | None = None
    progress: Progress | None = None  # is told how many lines are done, and of how many
    tally: Tally = field(default_factory=Tally, init=False)  # the format fills it in

    def drafts(self, lines: Iterable[str]) -> dict[str, Draft]:
        """Each distinct line's translation. A format asks once, so that progress has one total."""
        distinct = sorted(dict.fromkeys(lines), key=len)  # like lengths make cheap batches
        done: dict[str, Draft] = {}
        for start in range(0, len(distinct), BATCH_LINES):
            self._report(start, len(distinct))
            batch = distinct[start : start + BATCH_LINES]
            done.update(zip(batch, self.translate(batch), strict=True))
        self._report(len(distinct), len(distinct))
        return done

    def _report(self, done: int, total: int) -> None:
        if self.progress:
            self.progress(done, total)

    def check_language(self, locale: str | None, name: str) -> None:
        """Refuse a file that is meant for a language that the model does not write."""
        wanted = from_tag(of_locale(locale or ""))
        written = from_tag(self.target_language or "")
        if self.any_language or not wanted or not written or base(wanted) == written:
            return
        if client_distance(wanted, written) is None:
            raise OptionNeeded(
                f"{name} is for {name_of(wanted)} ({locale}), but the model writes "
                f"{name_of(written)}.",
                "--any-language",
                "Give -m a model for that language, or --any-language to fill it all the same.",
            )


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise Error(
            f"{name} holds more than {MAX_BYTES // 10**6} MB, which is the limit. Split it."
        )
