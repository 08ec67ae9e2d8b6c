"""The layer of `model/qrnn.py` in ONNX, which has no operator for it."""

from collections.abc import Sequence

import numpy as np

from rennet.engines.builder import Graph, Value
from rennet.engines.wire import FLOAT


def qrnn_gates(g: Graph, name: str, x: Value) -> tuple[Value, Value, Value]:
    """σ(f), 2 σ(o) and z."""
    weights, biases = (np.split(g.weight(f"{name}.gates.{kind}"), 3) for kind in ("weight", "bias"))
    f, o, z = (g.affine(x, *gate) for gate in zip(weights, biases, strict=True))
    return g.op("Sigmoid", f), g.op("Mul", g.op("Sigmoid", o), 2.0), z


def qrnn_layer(
    g: Graph, names: Sequence[str], size: int, x: Value, real: Value
) -> tuple[Value, Value]:
    """From x [S, B, *] and its real positions [S, B, 1], h [S, B, H] and the last c [B, H].

    A second cell reads backwards. On padding, a cell keeps its state.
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
