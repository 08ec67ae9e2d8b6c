"""A model as ONNX graphs that other programs can run, or as a web page."""

import hashlib
import json
from collections.abc import Iterable, Sequence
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
from rennet.web.site import site_files

VERSION = 1  # of the description, and of the graphs' inputs and outputs
DESCRIPTION = "description.json"
_WRITTEN = "exported.json"  # the checksums of the files that a web export has written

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
    _require_empty(output)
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
    _write(output, files)


def export_web(directions: Sequence[SavedModel], output: Path) -> None:
    """It may take an earlier web export's place. Files that someone added or edited are kept."""
    earlier = _earlier_files(output)
    files = site_files(directions)
    for name in files:
        if name not in earlier and ((output / name).exists() or (output / name).is_symlink()):
            raise Error(
                f"{output / name} is not as an export left it, and would be lost. "
                "Move it away, or give -o a new folder."
            )
    checksums = [[name, _checksum(data)] for name, data in files.items()]
    # Both exports are on record meanwhile, so that one which is cut short can be run again.
    _write(output, {_WRITTEN: json.dumps([*earlier.items(), *checksums]).encode()} | files)
    for name in earlier.keys() - files.keys():
        (output / name).unlink()
    _write(output, {_WRITTEN: json.dumps(checksums).encode()})


def _earlier_files(output: Path) -> dict[str, str]:
    """Those that are still as a web export wrote them, with their checksums."""
    try:
        if (output / _WRITTEN).is_symlink():
            raise FileNotFoundError
        written = {(name, digest) for name, digest in json.loads((output / _WRITTEN).read_bytes())}
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        _require_empty(output)
        return {}
    names = {name for name, _ in written}
    paths = (p for p in output.iterdir() if p.name in names and p.is_file() and not p.is_symlink())
    return dict({(path.name, _checksum(path.read_bytes())) for path in paths} & written)


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _require_empty(output: Path) -> None:
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise Error(f"{output} already holds something. Give -o a new or empty folder.")


def _write(output: Path, files: dict[str, bytes]) -> None:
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
            "truecasing": text.truecasing,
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
