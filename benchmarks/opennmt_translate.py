"""Time OpenNMT-py's translation, loading left out. opennmt.py runs this with the peer's Python."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from onmt.inference_engine import InferenceEnginePY
from onmt.opts import translate_opts
from onmt.utils.parse import ArgumentParser


def load(options: dict[str, Any]) -> InferenceEnginePY:
    """The engine that `onmt_translate` would build. It sorts its input by length."""
    words = ["-src", os.devnull, "-output", os.devnull]
    for name, value in options.items():
        words += [f"-{name}", *map(str, value if isinstance(value, list) else [value])]
    parser = ArgumentParser()
    translate_opts(parser)
    parsed = parser.parse_args(words)
    ArgumentParser.validate_translate_opts(parsed)
    ArgumentParser._get_all_transform_translate(parsed)
    ArgumentParser._validate_transforms_opts(parsed)
    ArgumentParser.validate_translate_opts_dynamic(parsed)
    return InferenceEnginePY(parsed)


def main(asked: Path, answered: Path) -> None:
    job, answers = json.loads(asked.read_text()), []
    for beam, batch in job["searches"]:
        # Sampling from the top 1 selects its greedy search, in place of a beam search of width 1.
        search = {"beam_size": beam, "batch_size": batch, "random_sampling_topk": int(beam == 1)}
        engine = load(job["options"] | search)
        engine.infer_list(job["warm_up"])
        start = time.perf_counter()
        _, found = engine.infer_list(job["sources"])
        answers.append((time.perf_counter() - start, [best for best, *_ in found]))
    answered.write_text(json.dumps(answers))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
