"""The encoder as an ONNX graph: from source pieces to the memory and the first state."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rennet.config import Architecture
from rennet.engines.onnx.graph import Graph, Int8Graph, Value
from rennet.engines.onnx.wire import FLOAT, INT32, INT64, Shape
from rennet.errors import Error
from rennet.folder import Weights
from rennet.tokens.reserved import PAD

# ONNX orders the gates i o f g and z r n; PyTorch, i f g o and r z n.
_GATE_ORDER = {"lstm": [0, 3, 1, 2], "gru": [1, 0, 2]}
# The values of each setting that the two graphs have a branch for.
_KNOWN = {
    "cell": ("gru", "lstm", "qrnn"),
    "attention": ("none", "dot", "general", "additive"),
    "wiring": ("before", "after", "between"),
    "first_state": ("zero", "copy", "learned"),
}


def require_known(config: Architecture) -> None:
    """A score or a cell that is new to the model must not get the graph of another."""
    if config.has_plugin:
        raise Error(f"{config.attention} has no ONNX graph. Only a built-in attention has one.")
    for setting, known in _KNOWN.items():
        if (value := getattr(config, setting)) not in known:
            raise Error(f"there is no ONNX graph for {setting} = {value!r}. Use --engine torch.")


def memory_shapes(config: Architecture) -> dict[str, Shape]:
    if config.attention == "none":
        return {}
    heads: Shape = ["sentences", config.heads, "source", config.hidden_size // config.heads]
    return {"keys": heads, "values": heads, "padding": ["sentences", 1, 1, "source"]}


def state_parts(config: Architecture) -> int:
    return config.decoder_layers * config.cell_parts + config.input_feeding


def embed(g: Graph, config: Architecture, side: str, pieces: Value) -> Value:
    table = g.weight(f"{side}.embedding.weight")
    table = table * np.float32(config.embedding_size**0.5) if config.tied else table
    return g.within(g.op("Gather", table, pieces), max(table.max(), -table.min()))


def with_positions(g: Graph, x: Value, positions: Value, size: int) -> Value:
    """x [..., N, H] plus the sinusoids of positions [N]."""
    frequencies = 10_000 ** (-np.arange(size // 2, dtype=np.float32) / (size // 2))
    angles = g.op("Mul", g.op("Unsqueeze", g.op("Cast", positions, to=FLOAT), [1]), frequencies)
    placed = g.op("Add", x, g.join(g.op("Sin", angles), g.op("Cos", angles)))
    return g.within(placed, g.reach[x] + 1 if x in g.reach else None)


def start_graph(config: Architecture, weights: Weights, *, int8: bool = False) -> bytes:
    require_known(config)
    g = (Int8Graph if int8 else Graph)("start", weights)
    source = g.input("source", INT64, ["sentences", "source"])
    real = g.op("Greater", source, PAD)
    x, lasts = embed(g, config, "encoder", g.op("Transpose", source)), []  # [S, B, E]
    for index in range(config.encoder_layers):
        x, last = _layer(g, config, index, x, real)
        lasts += last
    state = g.op("Reshape", _first_state(g, config, lasts), [0, -1, config.hidden_size])
    g.output("state", state, FLOAT, ["sentences", state_parts(config), config.hidden_size])
    if shapes := memory_shapes(config):
        encoded = g.within(g.op("Transpose", x, perm=[1, 0, 2]), g.reach.get(x))
        keys, values = _keys_and_values(g, config, encoded)
        padding = g.op("Unsqueeze", g.op("Where", real, 0.0, -np.inf), [1, 2])
        for (name, shape), value in zip(shapes.items(), (keys, values, padding), strict=True):
            g.output(name, value, FLOAT, shape)
    return g.serialise()


def _layer(
    g: Graph, config: Architecture, index: int, x: Value, real: Value
) -> tuple[Value, list[Value]]:
    """Outputs [S, B, H], and the parts of the last state, each [B, H]."""
    name = f"encoder.layers.{index}"
    cells = [f"{name}.directions.{d}" for d in range(1 + config.is_bidirectional(index))]
    if config.cell == "qrnn":
        real = g.op("Unsqueeze", g.op("Cast", g.op("Transpose", real), to=FLOAT), [2])
        h, *last = _qrnn_layer(g, cells, config.hidden_size, x, real)
    else:
        h, *last = _gru_or_lstm(g, config, cells, x, real)
    h = g.op("Add", h, x) if config.is_residual(index) else h
    return g.layer_norm(h, f"{name}.norm") if config.layer_norm else h, last


def _gru_or_lstm(
    g: Graph, config: Architecture, cells: list[str], x: Value, real: Value
) -> list[Value]:
    directions = len(cells)
    lengths = g.op("ReduceSum", g.op("Cast", real, to=INT32), [1], keepdims=0)

    def gates(kind: str) -> NDArray[Any]:
        order = _GATE_ORDER[config.cell]
        both = np.stack([g.weight(f"{cell}.rnn.{kind}_l0") for cell in cells])
        return both.reshape(directions, len(order), -1)[:, order].reshape(both.shape)

    bias = np.concatenate([gates("bias_ih"), gates("bias_hh")], 1)
    outputs, *last = g.ops(
        config.cell.upper(),
        1 + config.cell_parts,
        *(x, gates("weight_ih"), gates("weight_hh"), bias, lengths),
        hidden_size=config.hidden_size // directions,
        direction="bidirectional" if directions == 2 else "forward",
        **{"linear_before_reset": 1} if config.cell == "gru" else {},
    )
    h = g.op("Reshape", g.op("Transpose", outputs, perm=[0, 2, 1, 3]), [0, 0, -1])
    return [h, *(g.op("Flatten", g.op("Transpose", part, perm=[1, 0, 2])) for part in last)]


def _first_state(g: Graph, config: Architecture, lasts: list[Value]) -> Value:
    """[B, parts x H]."""
    top_h = lasts[-config.cell_parts]
    zero = g.op("ConstantOfShape", g.op("Shape", top_h))
    if config.first_state == "copy":
        parts = lasts
    elif config.first_state == "learned":
        summary = g.split(top_h, 2)[1] if config.bridges_backward_half else top_h
        parts = [g.op("Tanh", g.linear(summary, "encoder.bridge"))]
    else:
        parts = [zero] * (config.decoder_layers * config.cell_parts)
    return g.join(*parts, zero if config.input_feeding else None)


def _keys_and_values(g: Graph, config: Architecture, encoded: Value) -> list[Value]:
    keys = values = encoded  # [B, S, H]
    if config.heads > 1:
        positions = g.op("Range", 0, g.op("Gather", g.op("Shape", encoded), 1), 1)
        keys = with_positions(g, encoded, positions, config.hidden_size)
        values = g.linear(encoded, "decoder.attention.value")
    if config.heads > 1 or config.attention == "additive":
        keys = g.linear(keys, "decoder.attention.key")
    by_head = (g.op("Reshape", x, [0, 0, config.heads, -1]) for x in (keys, values))
    return [g.op("Transpose", x, perm=[0, 2, 1, 3]) for x in by_head]


def qrnn_gates(g: Graph, name: str, x: Value) -> tuple[Value, Value, Value]:
    """σ(f), 2 σ(o) and z."""
    weights, biases = (np.split(g.weight(f"{name}.gates.{kind}"), 3) for kind in ("weight", "bias"))
    f, o, z = (g.affine(x, *gate) for gate in zip(weights, biases, strict=True))
    return g.op("Sigmoid", f), g.op("Mul", g.op("Sigmoid", o), 2.0), z


def _qrnn_layer(
    g: Graph, names: Sequence[str], size: int, x: Value, real: Value
) -> tuple[Value, Value]:
    """From x [S, B, *] and its real positions [S, B, 1], h [S, B, H] and the last c [B, H].

    ONNX has no QRNN operator, so this is a Scan. A second cell reads backwards.
    On padding, a cell keeps its state.
    """
    count, padding = len(names), g.op("Sub", 1.0, real)
    fs, os, zs = zip(*(qrnn_gates(g, name, x) for name in names), strict=True)
    shape = g.join(g.op("Shape", x, start=1, end=2), g.constant([size // count]))
    results = g.ops(
        "Scan",
        2 * count,
        *[g.op("ConstantOfShape", shape)] * count,
        *(g.op("Max", f, padding) for f in fs),
        *zs,
        body=_pooling(count, size // count),
        num_scan_inputs=2 * count,
        scan_input_directions=[*range(count)] * 2,
        scan_output_directions=[*range(count)],
    )
    hs = (g.op("Mul", o, c) for o, c in zip(os, results[count:], strict=True))
    return g.join(*hs), g.join(*results[:count])


def pooled(g: Graph, c: Value, f: Value, z: Value) -> Value:
    """f c + (1 - f) z."""
    return g.op("Add", z, g.op("Mul", f, g.op("Sub", c, z)))


def _pooling(count: int, size: int) -> bytes:
    """One position of each cell."""
    g = Graph("pooling", {})
    inputs = (
        [g.input(f"{name}{cell}", FLOAT, ["sentences", size]) for cell in range(count)]
        for name in ("before", "f", "z")
    )
    after = [pooled(g, *cell) for cell in zip(*inputs, strict=True)]
    for name in ("state", "c"):
        for cell, value in enumerate(after):
            g.output(f"{name}{cell}", value, FLOAT, ["sentences", size])
    return g.body()
