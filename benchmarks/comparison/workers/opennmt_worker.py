"""Time OpenNMT-py's translation, loading left out."""

import os
from typing import Any

import torch
from job import Translate, serve, timed
from onmt.inference_engine import InferenceEnginePY
from onmt.opts import translate_opts
from onmt.utils.parse import ArgumentParser


def translate(sources: list[str], warm_up: list[str], searches: list[dict]) -> list[dict]:
    return [timed(_load(**search), sources, warm_up) for search in searches]


def _load(beam: int, batch: int, int8: bool = False, **options: Any) -> Translate:
    """The engine that `onmt_translate` would build. It sorts its input by length."""
    # Sampling from the top 1 selects its greedy search, in place of a beam search of width 1.
    options |= {"beam_size": beam, "batch_size": batch, "random_sampling_topk": int(beam == 1)}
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
    if int8:  # `-precision int8` does nothing: the loader compares that string with this type
        parsed.precision = torch.int8
    engine = InferenceEnginePY(parsed)
    return lambda lines: [best for best, *_ in engine.infer_list(lines)[1]]


if __name__ == "__main__":
    serve(translate)
