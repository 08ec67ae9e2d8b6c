"""A small way to write ONNX graphs, with products of float32 or of 8-bit integers."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rennet.engines.onnx import wire
from rennet.engines.onnx.wire import Shape
from rennet.errors import Error

Value = str  # the name of a tensor in the graph


_INPUT_STEPS, _ZERO = 127, np.uint8(128)
_WEIGHT_STEPS = 64  # without VNNI, x86 adds two products in 16 bits, which larger ones overflow
_TINY = 1e-20


def normed_reach(size: int) -> float:
    """How many standard deviations from its mean a vector's entries go. Rare ones are cut off."""
    return min(math.sqrt(size), 6.0)


class Graph:
    def __init__(self, name: str, weights: Mapping[str, NDArray[Any]]) -> None:
        self._name, self._weights = name, weights
        self._nodes: list[tuple[str, list[Value], list[Value], dict[str, Any]]] = []
        self._renamed: dict[Value, str] = {}  # to the graph's outputs, which saves a copy of each
        self._inputs: list[bytes] = []
        self._outputs: list[bytes] = []
        self._constants: list[bytes] = []
        self.reach: dict[Value, float] = {}  # the largest absolute entry of a value, where known

    def input(self, name: str, kind: int, shape: Shape) -> Value:
        self._inputs.append(wire.value_info(name, kind, shape))
        return name

    def output(self, name: str, value: Value, kind: int, shape: Shape) -> None:
        is_result = any(value in outputs for _, _, outputs, _ in self._nodes)
        if value in self._renamed or not is_result:
            value = self.op("Identity", value)
        self._renamed[value] = name
        self._outputs.append(wire.value_info(name, kind, shape))

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> Value:
        """An input that is not a Value becomes a constant."""
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: Any, **attributes: Any) -> list[Value]:
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        outputs = [f"{self._name}.{kind}{len(self._nodes)}_{index}" for index in range(count)]
        self._nodes.append((kind, names, outputs.copy(), attributes))
        return outputs

    def constant(self, value: Any) -> Value:
        name = f"constant{len(self._constants)}"
        self._constants.append(wire.tensor(name, np.asarray(value)))
        return name

    def weight(self, name: str) -> NDArray[Any]:
        if name not in self._weights:
            raise Error(f"the model's weights lack {name}, which its manifest's settings need.")
        return self._weights[name]

    def within(self, x: Value, reach: float | None) -> Value:
        """Note how far from 0 the entries of x go, if that is known."""
        if reach:
            self.reach[x] = float(reach)
        return x

    def affine(self, x: Value, weight: NDArray[Any], bias: NDArray[Any] | None) -> Value:
        """x W^T + b, along the last axis."""
        y = self.op("MatMul", x, weight.T)
        return y if bias is None else self.op("Add", y, bias)

    def linear(self, x: Value, name: str, factor: float = 1.0) -> Value:
        weight, bias = self.weight(f"{name}.weight"), self._weights.get(f"{name}.bias")
        if factor != 1:
            weight, bias = factor * weight, None if bias is None else factor * bias
        return self.affine(x, weight, bias)

    def layer_norm(self, x: Value, name: str) -> Value:
        scale, shift = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        normed = self.op("LayerNormalization", x, scale, shift, axis=-1)
        return self.within(normed, np.max(normed_reach(len(scale)) * np.abs(scale) + np.abs(shift)))

    def join(self, *parts: Value | None) -> Value:
        present = [part for part in parts if part is not None]
        joined = self.op("Concat", *present, axis=-1) if len(present) > 1 else present[0]
        reaches = [self.reach.get(part, 0) for part in present]
        return self.within(joined, max(reaches) if all(reaches) else None)

    def split(self, x: Value, count: int) -> list[Value]:
        return self.ops("Split", count, x, axis=-1, num_outputs=count)

    def body(self) -> bytes:
        """As the attribute of a node in another graph."""
        return wire.graph(self._name, self._written(), self._constants, self._inputs, self._outputs)

    def serialise(self) -> bytes:
        return wire.model(self.body(), {kind for kind, *_ in self._nodes})

    def _written(self) -> list[bytes]:
        def names(values: list[Value]) -> list[str]:
            return [self._renamed.get(value, value) for value in values]

        return [
            wire.node(kind, names(ins), names(outs), how) for kind, ins, outs, how in self._nodes
        ]


class Int8Graph(Graph):
    """Products of 8-bit integers, in which a row's result never depends on the other rows.

    ONNX Runtime's own quantisation takes one scale for a whole batch, so it is not used. Here each
    output has a scale for its weights. The input's is fixed if its reach is known, else the row's.
    """

    def __init__(self, name: str, weights: Mapping[str, NDArray[Any]]) -> None:
        super().__init__(name, weights)
        self._rounded: dict[Value, Value] = {}  # so that several products round an input once

    def affine(self, x: Value, weight: NDArray[Any], bias: NDArray[Any] | None) -> Value:
        if reach := self.reach.get(x):
            return self._product(x, reach, weight, bias)
        peak = self.op("Add", self.op("ReduceMax", self.op("Abs", x), [-1]), _TINY)
        y = self.op("Mul", self._product(self.op("Div", x, peak), 1, weight, None), peak)
        return y if bias is None else self.op("Add", y, bias)

    def _product(
        self, x: Value, reach: float, weight: NDArray[Any], bias: NDArray[Any] | None
    ) -> Value:
        step = self.constant(reach / _INPUT_STEPS)
        scales = np.abs(weight).max(1).astype(np.float32) / _WEIGHT_STEPS + _TINY
        rounded = np.rint(weight / scales[:, None]).astype(np.int8).T
        if x not in self._rounded:
            self._rounded[x] = self.op("QuantizeLinear", x, step, _ZERO)
        inputs = [self._rounded[x], rounded, step, scales, _ZERO, ""]
        return self.op(wire.INTEGER_PRODUCT, *inputs, *([] if bias is None else [bias]))
