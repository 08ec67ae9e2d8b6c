"""Search that follows a memory's near matches (after Dai et al. 2023). It needs no training.

The matches go through the model by teacher forcing. At each step, those of their decoder states
that lie nearest to the present one vote for the pieces that came next. Where the sentence differs
from its matches no state is near, and the model decides. Axes: N states of one sentence's matches.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rennet.engines.protocol import Engine, Floats, Indices, Rows, Step
from rennet.tokens.ragged import Ragged
from rennet.tokens.reserved import END, PAD

NEIGHBOURS = 4
TEMPERATURE = 0.1  # of the vote, in cosine distance
REACH = 0.6  # the distance from which the memory is silent
MOST_SAY = 0.95
UNLIKENESS = 0.6  # the distance that is added for a match with nothing in common
_LEAST = np.float32(1e-30)


class Example(NamedTuple):
    """A near match, in pieces with their end symbols."""

    source: Sequence[int]
    target: Sequence[int]
    similarity: float  # above 1 for a correction


class Guide(NamedTuple):
    states: Floats  # [N, H], of length 1
    pieces: Indices  # [N]
    handicaps: Floats  # [N], added to the distance
    trust: Floats  # [N], by which a vote is multiplied


def guides(
    engine: Engine, sources: Sequence[Sequence[int]], examples: Sequence[Sequence[Example]]
) -> list[Guide | None]:
    """For each source, from its own examples."""
    flat = [(number, each) for number, own in enumerate(examples) for each in own]
    parts: list[list[Guide]] = [[] for _ in sources]
    forced = _forced(engine, [each for _, each in flat]) if flat else []
    for (number, example), (states, attention) in zip(flat, forced, strict=True):
        handicaps = np.full(len(states), UNLIKENESS * max(1 - example.similarity, 0), np.float32)
        trust = np.full(len(states), max(example.similarity, 1), np.float32)
        if attention is not None:  # a piece that translates what the sentence lacks has no vote
            changed = ~np.isin(example.source, sources[number])
            trust *= 1 - (attention[:, : len(changed)] * changed).sum(1) ** 2
        parts[number].append(Guide(states, np.array(example.target), handicaps, trust))
    return [Guide(*map(np.concatenate, zip(*own, strict=True))) if own else None for own in parts]


def _forced(engine: Engine, examples: list[Example]) -> list[tuple[Floats, Floats | None]]:
    """Each one's states [T, H], and its attention [T, S] with the heads averaged."""
    rows = np.arange(len(examples))
    sources, targets = (Ragged.of([each[side] for each in examples]) for side in (0, 1))  # type: ignore[misc]
    memory, state = engine.start(sources.padded(rows))
    previous, steps = np.full(len(rows), PAD), []
    for position, pieces in enumerate(targets.padded(rows, END).T):
        steps.append(
            engine.step(memory, Rows(rows, previous, np.array(pieces), state), position, 1)
        )
        previous, state = np.array(pieces), steps[-1].state
    states = _unit(np.stack([step.features for step in steps], 1))
    looks = [step.attention.mean(1) for step in steps if step.attention is not None]
    attention = np.stack(looks, 1) if looks else None
    return [
        (states[row, :size], None if attention is None else attention[row, :size])
        for row, size in enumerate(targets.lengths)
    ]


def _unit(features: Floats) -> Floats:
    centred = features - features.mean(-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-9), "f4")


def steered(step: Step, rows: Rows, found: Sequence[Guide | None]) -> Step:
    """`step` with the votes mixed in. It gains columns, and they are in no order."""
    pieces = np.full((len(rows.sentence), NEIGHBOURS), PAD)
    votes = np.zeros(pieces.shape, np.float32)
    features = _unit(step.features)
    sentences, firsts = np.unique(rows.sentence, return_index=True)
    for sentence, first, stop in zip(sentences, firsts, [*firsts[1:], len(votes)], strict=True):
        if guide := found[sentence]:
            count = min(NEIGHBOURS, len(guide.pieces))
            own = slice(first, stop)
            pieces[own, :count], votes[own, :count] = _votes(features[own], guide, count)
    say = votes.sum(1, keepdims=True)
    offered = np.hstack([step.best_pieces, pieces, rows.wanted[:, None]])
    # A piece that is not among the model's best has next to no probability of its own.
    own_log_probs = [
        step.best_log_probs,
        np.full_like(votes, -np.inf),
        step.wanted_log_probs[:, None],
    ]
    voted = ((offered[:, :, None] == pieces[:, None]) * votes[:, None]).sum(2)
    mixed = np.logaddexp(
        np.log1p(-say) + np.hstack(own_log_probs), np.log(np.maximum(voted, _LEAST))
    )
    offered, log_probs = offered[:, :-1], mixed[:, :-1].copy()
    is_repeat = np.tril(offered[:, :, None] == offered[:, None], -1).any(2)
    log_probs[is_repeat] = -np.inf
    return step._replace(
        best_log_probs=log_probs, best_pieces=offered, wanted_log_probs=mixed[:, -1]
    )


def _votes(features: Floats, guide: Guide, count: int) -> tuple[Indices, Floats]:
    """The pieces [R, count] of the nearest states, and the probability that each is given."""
    distances = 1 - features @ guide.states.T + guide.handicaps
    nearest = np.argpartition(distances, count - 1)[:, :count]
    distances = np.take_along_axis(distances, nearest, 1)
    least = distances.min(1, keepdims=True)
    weights = np.exp((least - distances) / TEMPERATURE)
    say = np.clip(guide.trust[nearest] * (1 - least / REACH), 0, MOST_SAY)
    return guide.pieces[nearest], say * weights / weights.sum(1, keepdims=True)
