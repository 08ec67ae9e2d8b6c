"""The file of corrections that `serve --corrections` reads at its start, and adds to."""

import os
import threading
from pathlib import Path

from rennet.corpus.pairs import Reading
from rennet.corpus.read import pairs_of, parts_of
from rennet.errors import Error
from rennet.folder import REVERSE
from rennet.formats.languages import UNDETERMINED, base
from rennet.server.models import Model, Models
from rennet.server.refusal import Refusal

# A spreadsheet would take these for a formula or a quoted cell. Readers drop the mark before them.
_ACTIVE, _INERT = tuple('=+-@"＝＋－＠'), "\ufeff"


class Corrections:
    """The models share one pair of languages. Each gets every correction, in its own direction."""

    def __init__(self, path: Path, models: Models) -> None:
        self._path, self._models, self._lock = path, models.all, threading.Lock()
        first = models.all[0]
        self._languages = first.source, first.target  # of the file's two columns
        if any({each.source, each.target} != set(self._languages) for each in models.all):
            raise Error("--corrections holds one pair of languages. Serve the others apart.")
        named = UNDETERMINED not in self._languages
        self._header = "\t".join(self._languages) if named else "source\ttarget"
        try:
            known = self._read()
            if not known and not (path.exists() and path.read_bytes().strip()):
                self._append(*self._header.split("\t"))
            path.open("ab").close()
        except OSError as error:
            raise Error(f"cannot write corrections to {path}: {error.strerror}.") from error
        for pair in known:
            self._teach(*pair)

    def add(self, model: Model, source: str, target: str) -> None:
        """It is on the disk before any request can use it."""
        pair = [" ".join(text.split()) for text in (source, target)]
        first, second = pair[::-1] if self._is_reversed(model) else pair
        with self._lock:
            try:
                self._append(first, second)
            except OSError as error:
                raise Refusal(500, f"The correction was not saved: {error.strerror}.") from error
            self._teach(first, second)

    def _read(self) -> list[tuple[str, str]]:
        path = self._path
        data = path.read_bytes() if path.exists() else b""
        rows = [line for line in data.splitlines() if line.strip()]
        if path.suffix.lower() not in (".tsv", ".txt") or any(
            b"\0" in row or row.count(b"\t") != 1 for row in rows
        ):
            raise Error(
                f"{path} must be a .tsv file in UTF-8, each of whose lines is a source, a tab and "
                "its target. Give any other file to --memory."
            )
        if rows in ([], [self._header.encode()]):
            return []
        parts = parts_of(path, Reading(separator="tab", encoding="utf-8"))
        named = [base(tag or "") for tag in parts[0].languages]
        if named == [base(tag) for tag in self._languages[::-1]]:
            self._languages = self._languages[1], self._languages[0]
        return list(pairs_of(parts))

    def _append(self, first: str, second: str) -> None:
        row = "\t".join(_INERT * text.startswith(_ACTIVE) + text for text in (first, second))
        with self._path.open("a+b") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - 1, 0))
            gap = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(gap + row.encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())

    def _teach(self, first: str, second: str) -> None:
        for model in self._models:
            pair = (second, first) if self._is_reversed(model) else (first, second)
            model.translator.remember(*pair)

    def _is_reversed(self, model: Model) -> bool:
        if model.source != model.target:
            return model.source != self._languages[0]
        return model.pipeline.saved.path.name == REVERSE
