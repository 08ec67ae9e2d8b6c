"""All that search knows of a model. Axes: B sentences, R live hypotheses, S source positions."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]


class Rows(NamedTuple):
    """The hypotheses to extend. Those of one sentence share its memory."""

    sentence: Indices  # [R]
    previous: Indices  # [R]: the last piece; PAD at first
    wanted: Indices  # [R]: a piece to score, even if it is not among the best
    state: Any  # [R, parts, H]: an array of the engine's own kind, which search only indexes


class Step(NamedTuple):
    best_log_probs: Floats  # [R, k], in falling order
    best_pieces: Indices  # [R, k]
    wanted_log_probs: Floats  # [R]
    state: Any
    features: Floats  # [R, H]: what the output layer reads
    attention: Floats | None = None  # [R, heads, S]


class Engine(Protocol):
    """Keeps no state between calls, so threads can share one."""

    def start(self, source: Indices) -> tuple[Any, Any]:
        """From padded pieces [B, S], the memory and the first state."""

    def step(self, memory: Any, rows: Rows, position: int, k: int) -> Step:
        """The k likeliest next pieces of each row, or all pieces if there are fewer."""


class Distribution(NamedTuple):
    probabilities: Floats  # [R, V]
    state: Any
    features: Floats
    attention: Floats | None = None


class MemberEngine(Protocol):
    """All that an ensemble knows of a model."""

    def start(self, source: Indices) -> tuple[Any, Any]: ...

    def distribution(self, memory: Any, rows: Rows, position: int) -> Distribution: ...
