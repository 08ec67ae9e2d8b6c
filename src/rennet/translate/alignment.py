"""Word links for given pairs, by forced decoding."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from rennet.engines.protocol import Floats
from rennet.errors import Error
from rennet.folder import SavedModel, open_model
from rennet.text.words import pool, runs
from rennet.tokens.ragged import Integers
from rennet.tokens.tokenizer import Tokenizer
from rennet.tokens.vocabulary import Subwords, Vocabulary
from rennet.tokens.word_links import agreed_links, diagonal

if TYPE_CHECKING:
    from rennet.engines.pytorch import TorchEngine


Link = tuple[int, int]  # a source word and a target word, counted from 0

_THRESHOLD = 0.35  # for the alignment head; below it a word has no link
_AGREED = 0.2  # likewise, for the chance on which both directions of the Markov model agree
_UNLISTED, _UNATTENDED = (
    0.03,
    0.01,
)  # what a link still scores without the lexicon, or the attention
_NULL_ODDS = 5  # how much likelier a word is to have no link here than in training
_CHUNK, _TOKENS = 2000, 1500
_TINY = 1e-9


def align(
    saved: SavedModel, sources: Sequence[str], targets: Sequence[str], *, threads: int | None = None
) -> Iterator[list[Link]]:
    """For each pair, at most one link for each target word. Words are what spaces separate."""
    if saved.manifest.settings.model.attention == "none":
        raise Error(f"{saved.path} has no attention, so it cannot align. Train one that has.")
    from rennet.engines.pytorch import TorchEngine

    models = [saved, *([open_model(saved.path, reverse=True)] if saved.manifest.both_ways else [])]
    engines = [TorchEngine.open(model, "auto", threads) for model in models]
    for start in range(0, len(sources), _CHUNK):
        own, other = (
            [" ".join(t.split()) for t in side[start : start + _CHUNK]]
            for side in (sources, targets)
        )
        found = _attention(engines[0], saved.tokenizer, own, other)
        if len(models) > 1:
            back = _attention(engines[1], models[1].tokenizer, other, own)
            found = list(map(_both_ways, found, back))
        for source, target, weights in zip(own, other, found, strict=True):
            yield _links(saved, source.split(), target.split(), weights)


def _attention(
    engine: "TorchEngine", tokenizer: Tokenizer, sources: list[str], targets: list[str]
) -> list[Floats]:
    """For each pair, [target word, source word]. Those past the longest input are cut off."""
    data = tokenizer.encode(sources, targets)
    found = [np.zeros((0, 0), np.float32)] * len(sources)
    for rows in data.by_length(_TOKENS):
        source, target = data.source.padded(rows), data.target.padded(rows)
        source_lengths, target_lengths = data.source.lengths[rows], data.target.lengths[rows]
        weights, guided = engine.align(source, target)  # [B, T, S]
        if guided is not None:  # ordinary attention and nearness to the diagonal settle its doubts
            prior = diagonal(target_lengths, source_lengths)[:, :-1]
            weights = guided * np.sqrt(weights + 1e-3) * prior
            weights /= weights.sum(2, keepdims=True) + _TINY
        for at, row in enumerate(rows):
            columns = _words(tokenizer.source, sources[row], source[at, : source_lengths[at] - 1])
            lines = _words(tokenizer.target, targets[row], target[at, : target_lengths[at] - 1])
            if len(lines) and len(columns):
                found[row] = _between_words(weights[at], lines, columns)
    return found


def _words(vocabulary: Vocabulary, text: str, pieces: Integers) -> Integers:
    """The word of `text` that each piece comes from. Preparation may split a word, or drop it."""
    owners = [
        index for index, word in enumerate(text.split()) for _ in vocabulary.prepare(word).split()
    ]
    if not isinstance(vocabulary, Subwords):  # <unk> does not tell whether a space came before it
        surfaces = vocabulary.spell(vocabulary.prepare(text))[: len(pieces)]
    else:
        surfaces = vocabulary.surfaces(pieces.tolist())
    opens = np.cumsum([surface.startswith(" ") for surface in surfaces], dtype=np.int64)
    return np.array(owners, np.int64).take(opens - 1, mode="clip") if owners else opens[:0]


def _between_words(weights: Floats, lines: Integers, columns: Integers) -> Floats:
    """`lines` and `columns` have the word of each target and source piece."""
    targets, first_lines = np.unique(lines, return_index=True)
    sources, first_columns = np.unique(columns, return_index=True)
    found = np.zeros((targets[-1] + 1, sources[-1] + 1), np.float32)
    pooled = pool(weights, runs(first_lines, len(lines)), runs(first_columns, len(columns)))
    found[np.ix_(targets, sources)] = pooled
    return found


def _both_ways(forward: Floats, backward: Floats) -> Floats:
    return (forward + backward.T) / 2 if forward.shape == backward.T.shape else forward


def _links(saved: SavedModel, source: list[str], target: list[str], weights: Floats) -> list[Link]:
    if not weights.size:
        return []
    threshold = 0.0
    if saved.lexicon.words:
        listed = saved.lexicon.partners(source[: weights.shape[1]], target[: len(weights)])
        scores = (np.array(listed, np.float32) + _UNLISTED) * np.sqrt(weights + _UNATTENDED)
        weights, threshold = agreed_links(scores / _NULL_ODDS), _AGREED
    elif saved.manifest.settings.model.alignment_head:  # target words compete for a source word
        weights = weights**2 / (weights.max(0) + _TINY) / np.maximum(weights.sum(0), 1)
        threshold = _THRESHOLD
    linked = np.flatnonzero(weights.max(1) > threshold)
    return sorted(zip(weights.argmax(1)[linked].tolist(), linked.tolist(), strict=True))
