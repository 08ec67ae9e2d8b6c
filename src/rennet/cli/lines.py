"""The lines that `rennet translate` reads, and the rows that it writes for them."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from io import BufferedIOBase
from itertools import chain
from typing import Any, BinaryIO

from rennet.errors import Error
from rennet.formats.encoding import decode_chunks
from rennet.translate.pipeline import Options
from rennet.translate.result import Translation, draft_of
from rennet.translate.translator import Translator

MAX_LINE = 5_000_000  # characters
_CHUNK = 1 << 16
_PADDING = "   "
_NAMED = 10  # lines that are named in a message


_HYPOTHESES = 2048  # held at once


# JSON allows these in a string, but programs that read lines take them for line breaks.
_ESCAPES = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


class Lines:
    """Only LF ends a line, and each line comes with its ending, if it has one."""

    def __init__(self, file: BufferedIOBase, name: str, encoding: str | None) -> None:
        self._file, self._name, self._encoding = file, name, encoding
        self.bytes_read = 0

    def __iter__(self) -> Iterator[list[str]]:
        unfinished: list[str] = []
        count = length = 0
        for text in self._texts():
            *ended, rest = text.split("\n")
            length += len(ended[0] if ended else rest)
            if length > MAX_LINE:
                raise Error(
                    f"{self._name}, line {count + 1}: a line may have {MAX_LINE:,} characters at "
                    "most. Split it into paragraphs."
                )
            if ended:
                ended[0] = "".join([*unfinished, ended[0]])
                yield [line + "\n" for line in ended]
                unfinished, count, length = [], count + len(ended), len(rest)
            unfinished.append(rest)
        if length:
            yield ["".join(unfinished)]

    def _texts(self) -> Iterator[str]:
        first = self._read()
        rest: Iterable[bytes] = iter(self._read, b"") if first else ()
        # The decoder waits for three bytes, in case they are a byte-order mark. Someone who has
        # typed a shorter first line is waiting too, so the decoder gets spaces that we take off.
        short = len(first) < 3 and first.endswith(b"\n") and not self._is_wide()
        chunks = chain([_PADDING.encode() * short + first], rest)
        binary = first.count(0) > 1 + len(first) // 8
        texts = decode_chunks(chunks, self._name, self._encoding, allow_zero=not binary)
        yield next(texts, "")[len(_PADDING) * short :]
        yield from texts

    def _is_wide(self) -> bool:
        return bool(self._encoding and self._encoding.lower().startswith(("utf-16", "utf16")))

    def _read(self) -> bytes:
        chunk = self._file.read1(_CHUNK)  # waits for one byte, then takes all that is there
        self.bytes_read += len(chunk)
        return chunk


@dataclass
class Review:
    """Which lines to check first. Of a long input it keeps only the worst."""

    doubtful: int = 0
    _noted: int = 0
    _worst: list[tuple[float, int]] = field(default_factory=list)

    def mark(self, number: int, translation: Translation) -> str:
        """Count a line, and give what follows it at a terminal."""
        draft = draft_of(translation)
        if draft.note and (noted := self._noted) <= _NAMED:
            self._noted += 1
            said = f"Line {number:,} is left as it is: {draft.note}."
            print(said if noted < _NAMED else "So are further lines.", file=sys.stderr)
        if not draft.doubtful:
            return ""
        self.doubtful += 1
        self._worst = sorted([*self._worst, (draft.confidence, number)])[:_NAMED]
        return f"  (unsure: {draft.confidence:.2f})"

    def __str__(self) -> str:
        if not self.doubtful:
            return ""
        numbers = ", ".join(str(number) for _, number in self._worst)
        if self.doubtful > _NAMED:
            return f" Check {self.doubtful:,} lines first. The most doubtful are {numbers}."
        return f" Check {self.doubtful} line{'s' * (self.doubtful > 1)} first: {numbers}."


def translate_lines(
    translator: Translator,
    batches: Iterable[list[str]],
    output: BinaryIO,
    options: Options,
    *,
    form: str,
    keep_endings: bool = False,
    done: Callable[[], None] | None = None,
    review: Review | None = None,
) -> int:
    """Write and flush each batch before asking for the next. Counts the lines that have text."""
    size, index, filled = max(1, _HYPOTHESES // options.n_best), 0, 0
    for batch in batches:
        for start in range(0, len(batch), size):
            lines = batch[start : start + size]
            sources = [line.removesuffix("\n").removesuffix("\r") for line in lines]
            translations = translator.translate(sources, **asdict(options))
            for line, translation in zip(lines, translations, strict=True):
                ending = "\r\n" if keep_endings and line.endswith("\r\n") else "\n"
                first, *others = _rows(translation, index, options, form)
                index += 1
                mark = review.mark(index, translation) if review else ""
                for row in (first + mark * (form == "text" and output.isatty()), *others):
                    output.write((row + ending).encode())
                filled += bool(line.strip())
            output.flush()
        if done:
            done()
    return filled


def _rows(translation: Translation, index: int, options: Options, form: str) -> list[str]:
    if form == "jsonl":
        return [json_row(translation, n_best=options.n_best, attention=options.attention)]
    if form == "moses":
        return moses_rows(translation, index)
    return text_rows(translation, options.n_best)


@contextmanager
def showing_progress() -> Iterator[Callable[[int, int], None]]:
    """Gives a function to tell how much is done, and of how much."""
    started, progress = time.monotonic(), None

    def show(done: int, total: int) -> None:
        nonlocal progress
        if 0 < done < total:
            from rennet.training.progress import Progress, duration  # too slow for a single line

            progress = progress or stack.enter_context(Progress())
            left = (time.monotonic() - started) * (total - done) / done
            progress.status(
                f"{done / total:4.0%} translated, about {duration(left)} to go", done / total
            )

    with ExitStack() as stack:
        yield show


def text_rows(translation: Translation, n_best: int) -> list[str]:
    """Always `n_best` lines, so that a program can count them off."""
    texts = [each.text for each in (translation, *translation.alternatives)]
    return texts + [""] * (n_best - len(texts))


def moses_rows(translation: Translation, index: int) -> list[str]:
    return [
        f"{index} ||| {each.text.replace('|||', '&#124;' * 3)} ||| "
        f"F0= {each.score:.4f} ||| {each.score:.4f}"
        for each in (translation, *translation.alternatives)
    ]


def json_row(translation: Translation, *, n_best: int, attention: bool) -> str:
    row = {"source": translation.source} | _fields(translation, attention)
    if n_best > 1:
        row["alternatives"] = [_fields(each, attention) for each in translation.alternatives]
    if translation.match:
        row["match"] = translation.match._asdict()
    return json.dumps(row, ensure_ascii=False).translate(_ESCAPES)


def _fields(translation: Translation, attention: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "text": translation.text,
        "score": round(translation.score, 4),
        "confidence": round(translation.confidence, 3),
    }
    if attention and (matrix := translation.attention) is not None:
        fields["source_tokens"] = translation.source_tokens
        fields["target_tokens"] = translation.target_tokens
        fields["attention"] = matrix.astype(float).round(5).tolist()
    return fields
