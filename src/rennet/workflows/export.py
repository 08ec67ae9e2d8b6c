"""A model as files that other programs can run: two ONNX graphs, vocabularies, a description."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rennet.engines.onnx.decoder import step_graph
from rennet.engines.onnx.encoder import start_graph
from rennet.engines.onnx.engine import open_session
from rennet.errors import Error
from rennet.files import atomic_write
from rennet.folder import SavedModel
from rennet.tokens.preparation import PLAIN_TWINS
from rennet.tokens.reserved import END, PAD, POINTERS, SLOTS, UNKNOWN
from rennet.tokens.tokenizer import NAME_OR_NUMBER
from rennet.translate.raw import EXTRA_PIECES

VERSION = 1  # of the description, and of the graphs' inputs and outputs
DESCRIPTION = "description.json"

_MEANINGS = {
    "source": "pieces, each sentence followed by the end mark and then padding",
    "state": "the decoder's state: from start for the first step, then next_state",
    "keys": "from start to every step, unchanged",
    "values": "from start to every step, unchanged",
    "padding": "from start to every step, unchanged",
    "sentence": "for each row, the index of its sentence in keys, values and padding",
    "previous": "for each row, the last piece written; at first, the start piece",
    "position": "how many pieces have been written",
    "k": "how many of the likeliest pieces to return",
    "wanted": "for each row, a piece to score even if it is not among them",
    "best_log_probs": "in falling order",
    "best_pieces": "the pieces that have those log-probabilities",
    "wanted_log_probs": "the log-probability of each wanted piece",
    "next_state": "the state for the next step",
    "attention": "this step's weights over the source",
}


def export(saved: SavedModel, output: Path) -> None:
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise Error(f"{output} already holds something. Give -o a new or empty folder.")
    config = saved.manifest.settings.model
    graphs = {
        "start": start_graph(config, saved.weights),
        "step": step_graph(config, saved.weights),
    }
    description = _describe(saved) | {name: _interface(name, data) for name, data in graphs.items()}
    files = {f"{name}.onnx": data for name, data in graphs.items()} | {
        f"source{saved.source.suffix}": saved.source.data,
        f"target{saved.target.suffix}": saved.target.data,
        DESCRIPTION: json.dumps(description, indent=2).encode() + b"\n",
    }
    output.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        with atomic_write(output / name) as file:
            file.write(data)


def _describe(saved: SavedModel) -> dict[str, Any]:
    manifest, text = saved.manifest, saved.manifest.settings.text
    return {
        "version": VERSION,
        "source_language": manifest.source_language,
        "target_language": manifest.target_language,
        "vocabulary": {
            "kind": "sentencepiece" if text.units == "subwords" else text.units,
            "source": f"source{saved.source.suffix}",
            "target": f"target{saved.target.suffix}",
            "start": PAD,
            "padding": PAD,
            "end": END,
            "unknown": UNKNOWN,
        },
        "text": {
            "preparation": text.preparation,
            "replace": {twin: PLAIN_TWINS.get(twin, twin) for twin in text.fold},
            "marks": POINTERS if text.copying else "",
            "slots": SLOTS if text.copying else "",
            "marked": NAME_OR_NUMBER.pattern,
        },
        "search": manifest.settings.search.model_dump() | {"extra_pieces": EXTRA_PIECES},
    }


def _interface(name: str, data: bytes) -> dict[str, Any]:
    session = open_session(data)
    inputs, outputs = _tensors(session.get_inputs()), _tensors(session.get_outputs())
    return {"file": f"{name}.onnx", "inputs": inputs, "outputs": outputs}


def _tensors(values: Iterable[Any]) -> dict[str, Any]:
    return {
        value.name: {"type": value.type, "shape": value.shape, "meaning": _MEANINGS[value.name]}
        for value in values
    }
