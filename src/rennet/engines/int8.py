"""Products of 8-bit integers, in which a row's result never depends on the other rows.

ONNX Runtime's own quantisation takes one scale for a whole batch, so it is not used.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rennet.engines import wire
from rennet.engines.builder import Graph, Value

_INPUT_STEPS, _ZERO = 127, np.uint8(128)
_WEIGHT_STEPS = 64  # without VNNI, x86 adds two products in 16 bits, which larger ones overflow
_TINY = 1e-20


class Int8Graph(Graph):
    """Each output has its own scale for its weights. The input's is fixed, or else the row's."""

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
