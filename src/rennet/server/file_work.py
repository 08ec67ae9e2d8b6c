"""The work on one file: how far it has come, and stopping it.

Parsing a large document takes many seconds, in which a thread could not be stopped and would hold
up the event loop. So a process of its own reads and writes the document, and asks this one for the
translations. A call of the model cannot be stopped either, and gets no more text than a request.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from rennet.documents.tally import Tally, weakest
from rennet.server import file_process, limits
from rennet.server.models import Model
from rennet.server.refusal import Refusal
from rennet.text.annotation import Draft
from rennet.workers import Worker

# Where a line may be cut: after its last sentence, or failing that after its last word or tag.
_CUT = re.compile(r".*(?:[.!?]\s+(?=\S)|[。！？])|.*[\s>]|.+", re.DOTALL)


class FileWork:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.done = self.total = 0
        self.tally = Tally()
        self._cancelled = False
        self._worker: Worker | None = None

    def translate_file(self, source: Path, output: Path, **options: object) -> None:
        """`options` are fields of a `DocumentJob`."""
        try:
            with Worker(file_process.__name__) as self._worker:
                self._converse(
                    self._worker,
                    (source, output, options | {"recalls": bool(self.model.pipeline.memory)}),
                )
        finally:
            self._check_cancelled()  # in place of the error of a broken pipe

    def cancel(self) -> None:
        """Any thread may call this."""
        self._cancelled = True
        if self._worker:
            self._worker.process.kill()

    def _converse(self, worker: Worker, message: object) -> None:
        while True:
            self._check_cancelled()
            worker.send(message)
            match worker.receive():
                case "translate", (lines,):
                    message = self._translate(lines)
                case "recall", (text, context):
                    message = self.model.pipeline.memory.recall(text, context)
                case "report", (done, total):
                    self.done, self.total, message = done, total, None
                case "refuse", (error,):
                    raise error
                case "fail", (detail,):
                    raise Refusal(500, detail)
                case "finish", (tally,):
                    self.tally = tally
                    return

    def _translate(self, lines: list[str]) -> list[Draft]:
        parts = [list(_cut(line)) for line in lines]
        translated: list[Draft] = []
        for batch in _batches([part for some in parts for part in some]):
            self._check_cancelled()
            translated += self.model.pipeline.drafts(batch)
        rest = iter(translated)
        drafts = ([next(rest) for _ in some] for some in parts)
        return [weakest(own)._replace(text="".join(each.text for each in own)) for own in drafts]

    def _check_cancelled(self) -> None:
        if self._cancelled:  # a client that is still there to read this did not cancel
            raise Refusal(503, "The server is stopping. Send the file again later.")


def _cut(line: str) -> Iterator[str]:
    start = 0
    while len(line) - start > limits.CHARACTERS:
        part = _CUT.match(line, start, start + limits.CHARACTERS)
        assert part
        yield part[0]
        start = part.end()
    yield line[start:]


def _batches(lines: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for line in lines:
        if size + len(line) > limits.CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(line)
        size += len(line)
    yield batch
