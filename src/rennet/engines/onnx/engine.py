"""The protocol on ONNX Runtime. The graphs are built from the weights, without torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, InvalidGraph

from rennet.config import Architecture
from rennet.engines.ensemble import Ensemble
from rennet.engines.onnx.decoder import step_graph
from rennet.engines.onnx.encoder import memory_shapes, start_graph
from rennet.engines.protocol import Distribution, Engine, Floats, Indices, Rows, Step
from rennet.errors import Error
from rennet.folder import SavedModel, Weights

# Sources are padded to a multiple of this, so that sums over them run in the same order in any
# batch. Rounding to int8 would magnify the least difference.
_SOURCE_MULTIPLE = 8


class _Graphs:
    def __init__(self, config: Architecture, weights: Weights, step: bytes, int8: bool) -> None:
        self._start = open_session(start_graph(config, weights, int8=int8))
        self._step = open_session(step)
        self._memory_names = list(memory_shapes(config))
        self._step_inputs = [given.name for given in self._step.get_inputs()]
        self._step_outputs = [given.name for given in self._step.get_outputs()]
        self._pieces = len(weights["decoder.output.bias"])

    def start(self, source: Indices) -> tuple[dict[str, Floats], Floats]:
        state, *memory = self._start.run(None, {"source": source})
        named = zip(self._memory_names, memory, strict=True)
        return {name: _filled(part, is_padding=name == "padding") for name, part in named}, state

    def _run_step(self, memory: dict[str, Floats], rows: Rows, **numbers: int) -> Any:
        offered = memory | rows._asdict()
        offered |= {name: np.array([number], np.int64) for name, number in numbers.items()}
        return self._step.run(
            self._step_outputs, {name: offered[name] for name in self._step_inputs}
        )


class OnnxEngine(_Graphs):
    def __init__(self, config: Architecture, weights: Weights, *, int8: bool = False) -> None:
        super().__init__(
            config, weights, step_graph(config, weights, int8=int8, steered=True), int8
        )

    def step(self, memory: dict[str, Floats], rows: Rows, position: int, k: int) -> Step:
        return Step(*self._run_step(memory, rows, position=position, k=min(k, self._pieces)))


class OnnxMember(_Graphs):
    def __init__(self, config: Architecture, weights: Weights, *, int8: bool = False) -> None:
        step = step_graph(config, weights, int8=int8, whole=True, steered=True)
        super().__init__(config, weights, step, int8)

    def distribution(self, memory: dict[str, Floats], rows: Rows, position: int) -> Distribution:
        probabilities, *rest = self._run_step(memory, rows, position=position)
        return Distribution(probabilities[:, : self._pieces], *rest)


def open_engine(members: Sequence[SavedModel], *, int8: bool) -> Engine:
    networks = [(each.manifest.settings.model, each.weights) for each in members]
    if len(networks) == 1:
        return OnnxEngine(*networks[0], int8=int8)
    return Ensemble([OnnxMember(*each, int8=int8) for each in networks])


def _filled(part: Floats, *, is_padding: bool) -> Floats:
    """Keys or values [B, A, S, *], or padding [B, 1, 1, S], with S made a round number."""
    axis, value = (3, -np.inf) if is_padding else (2, 0)
    shape = list(part.shape)
    shape[axis] = -shape[axis] % _SOURCE_MULTIPLE
    return np.concatenate([part, np.full(shape, value, np.float32)], axis)


def open_session(graph: bytes) -> Any:
    # For a program that imported ONNX Runtime before rennet could turn its telemetry off.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch for each core beats a product split between them
    options.log_severity_level = 3
    # Its fusions slow the loading, and some of them the running.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # shapes change at every step, and each would keep a plan
    try:
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    except (Fail, InvalidArgument, InvalidGraph) as error:
        raise Error("the model's weights do not fit the settings in its manifest.") from error
