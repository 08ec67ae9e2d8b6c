"""The layer of `model/qrnn.py` in ONNX, which has no operator for it."""

from collections.abc import Sequence

import numpy as np

from rennet.engines.builder import Graph, Value
from rennet.engines.wire import FLOAT


def qrnn_gates(g: Graph, names: Sequence[str], x: Value) -> tuple[Value, Value, Value]:
    """σ(f), 2 σ(o) and z of these cells, side by side."""
    weight, bias = (
        np.concatenate([np.stack(np.split(g.weight(f"{n}.gates.{kind}"), 3)) for n in names], 1)
        for kind in ("weight", "bias")
    )
    f, o, z = g.split(g.affine(x, np.vstack(weight), bias.ravel()), 3)
    return g.op("Sigmoid", f), g.op("Mul", g.op("Sigmoid", o), 2.0), z


def qrnn_layer(
    g: Graph, names: Sequence[str], size: int, x: Value, real: Value
) -> tuple[Value, Value]:
    """From x [S, B, *] and its real positions [S, B, 1], h [S, B, H] and the last c [B, H].

    A second cell reads backwards. On padding, a cell keeps its state.
    """
    count = len(names)
    f, o, z = qrnn_gates(g, names, x)
    f = g.op("Max", f, g.op("Sub", 1.0, real))
    new = g.op("Sub", z, g.op("Mul", f, z))
    shape = g.join(g.op("Shape", x, start=1, end=2), g.constant([size // count]))
    results = g.ops(
        "Scan",
        2 * count,
        *[g.op("ConstantOfShape", shape)] * count,
        *g.split(f, count),
        *g.split(new, count),
        body=_pooling(count, size // count),
        num_scan_inputs=2 * count,
        scan_input_directions=[*range(count)] * 2,
        scan_output_directions=[*range(count)],
    )
    return g.op("Mul", o, g.join(*results[count:])), g.join(*results[:count])


def _pooling(count: int, size: int) -> bytes:
    """One position of each cell: c = f c + new."""
    g = Graph("pooling", {})
    before, f, new = (
        [g.input(f"{name}{cell}", FLOAT, ["sentences", size]) for cell in range(count)]
        for name in ("before", "f", "new")
    )
    after = [g.op("Add", g.op("Mul", f[i], before[i]), new[i]) for i in range(count)]
    for name in ("state", "c"):
        for cell, value in enumerate(after):
            g.output(f"{name}{cell}", value, FLOAT, ["sentences", size])
    return g.body()
