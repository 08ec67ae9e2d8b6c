"""Several models as one engine: a piece's probability is the mean of theirs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rennet.engines.protocol import Indices, MemberEngine, Rows, Step

_LEAST = np.finfo(np.float32).tiny  # so that a forced piece never has a probability of zero


@dataclass(frozen=True)
class _States:
    """One for each member. Search picks rows from them as from one array."""

    parts: Sequence[Any]

    def __getitem__(self, rows: Indices) -> "_States":
        return _States([part[rows] for part in self.parts])


@dataclass(frozen=True)
class Ensemble:
    """The members share their vocabularies, and may differ in all else.

    Their heads do not correspond, so the attention and the features are the first member's.
    """

    members: Sequence[MemberEngine]

    def start(self, source: Indices) -> tuple[Sequence[Any], _States]:
        memories, states = zip(*(member.start(source) for member in self.members), strict=True)
        return memories, _States(states)

    def step(self, memory: Sequence[Any], rows: Rows, position: int, k: int) -> Step:
        found = [
            member.distribution(own, rows._replace(state=state), position)
            for member, own, state in zip(self.members, memory, rows.state.parts, strict=True)
        ]
        total = found[0].probabilities  # [R, V]
        for other in found[1:]:
            total += other.probabilities
        k, row = min(k, total.shape[1]), np.arange(len(total))[:, None]
        best = np.argpartition(total, -k)[:, -k:]
        best = best[row, np.argsort(-total[row, best], stable=True)]
        best_log_probs, wanted = (
            np.log(np.maximum(total[row, pieces] / len(found), _LEAST))
            for pieces in (best, rows.wanted[:, None])
        )
        states = _States([each.state for each in found])
        return Step(
            best_log_probs, best, wanted[:, 0], states, found[0].features, found[0].attention
        )
