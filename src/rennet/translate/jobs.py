"""Translating a stream of lines, and saying how far that has come."""

import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import BinaryIO

from rennet.translate.pipeline import Options
from rennet.translate.result import Translation
from rennet.translate.rows import json_row, moses_rows, text_rows
from rennet.translate.translator import Translator

_HYPOTHESES = 2048  # held at once
_QUIET_SECONDS = 10  # between two notes, where they cannot overwrite each other


def translate_lines(
    translator: Translator,
    batches: Iterable[list[str]],
    output: BinaryIO,
    options: Options,
    *,
    form: str,
    keep_endings: bool = False,
    done: Callable[[], None] | None = None,
) -> None:
    """Write and flush the rows of each batch before asking for the next."""
    size, index = max(1, _HYPOTHESES // options.n_best), 0
    for batch in batches:
        for start in range(0, len(batch), size):
            lines = batch[start : start + size]
            sources = [line.removesuffix("\n").removesuffix("\r") for line in lines]
            translations = translator.translate(sources, **asdict(options))
            for line, translation in zip(lines, translations, strict=True):
                ending = "\r\n" if keep_endings and line.endswith("\r\n") else "\n"
                for row in _rows(translation, index, options, form):
                    output.write((row + ending).encode())
                index += 1
            output.flush()
        if done:
            done()


def _rows(translation: Translation, index: int, options: Options, form: str) -> list[str]:
    if form == "jsonl":
        return [json_row(translation, n_best=options.n_best, attention=options.attention)]
    if form == "moses":
        return moses_rows(translation, index)
    return text_rows(translation, options.n_best)


class Progress:
    """One line that keeps changing at a terminal. Elsewhere, a plain line now and then."""

    def __init__(self) -> None:
        self._started = self._shown = time.monotonic()
        self._live, self._open = sys.stderr.isatty(), False

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if not 0 < done < total or (not self._live and now - self._shown < _QUIET_SECONDS):
            return
        minutes, seconds = divmod(round((now - self._started) * (total - done) / done), 60)
        note = f"{done / total:4.0%} translated, about {minutes}:{seconds:02} to go"
        print(f"\r{note}  " if self._live else f"{note}\n", end="", file=sys.stderr, flush=True)
        self._shown, self._open = now, self._live

    def close(self) -> None:
        if self._open:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
