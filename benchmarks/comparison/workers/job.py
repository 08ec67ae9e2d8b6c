"""The worker's end of `Environment.ask`."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Translate = Callable[[list[str]], list[str]]


def serve(*tasks: Callable[..., Any]) -> None:
    name, asked, answered = sys.argv[1:]
    task = next(task for task in tasks if task.__name__ == name)
    Path(answered).write_text(json.dumps(task(**json.loads(Path(asked).read_text()))))


def timed(translate: Translate, sources: list[str], warm_up: list[str]) -> dict[str, Any]:
    translate(warm_up)
    start = time.perf_counter()
    outputs = translate(sources)
    return {"seconds": time.perf_counter() - start, "outputs": outputs}
