"""The process that reads and writes one document. `file_work.py` starts it and translates for it.

Each message to the server is a pickled name and arguments, and gets one reply.
"""

import os
import pickle
import sys
import threading
from functools import partial
from queue import SimpleQueue
from typing import Any

from rennet.documents.dispatch import translate_document
from rennet.documents.job import DocumentJob
from rennet.errors import Error


def main() -> None:
    received: SimpleQueue[Any] = SimpleQueue()

    def receive() -> None:
        """End the process when the server closes the pipe, or has ended itself."""
        try:
            while True:
                received.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    def call(name: str, *arguments: object) -> Any:
        try:
            pickle.dump((name, arguments), sys.stdout.buffer)
            sys.stdout.buffer.flush()
        except OSError:  # the server has ended
            os._exit(0)
        return received.get()

    threading.Thread(target=receive).start()
    source, output, options = received.get()
    try:
        job = DocumentJob(
            translate=partial(call, "translate"),
            recall=partial(call, "recall") if options.pop("recalls") else None,
            progress=partial(call, "report"),
            **options,
        )
        with source.open("rb") as file:
            output.write_bytes(translate_document(file, job))
    except Error as error:
        call("refuse", error)
    except Exception as error:
        from rennet.server.refusal import as_refusal  # here, because Starlette is slow to import

        call("fail", as_refusal(error).detail)
    else:
        call("finish", job.tally)


if __name__ == "__main__":
    main()
