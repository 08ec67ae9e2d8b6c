"""Word links for given pairs, by forced decoding."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from rennet.engines.protocol import Floats
from rennet.errors import Error
from rennet.folder import SavedModel
from rennet.text.words import pool, runs
from rennet.tokens.ragged import Integers
from rennet.tokens.tokenizer import Tokenizer
from rennet.tokens.vocabulary import Subwords, Vocabulary
from rennet.tokens.word_links import diagonal

if TYPE_CHECKING:
    from rennet.engines.pytorch import TorchEngine


Link = tuple[int, int]  # a source word and a target word, counted from 0

_THRESHOLD = 0.35  # for the alignment head; below it a word has no link
_CHUNK, _TOKENS = 2000, 1500
_TINY = 1e-9


def align(
    saved: SavedModel, sources: Sequence[str], targets: Sequence[str], *, threads: int | None = None
) -> Iterator[list[Link]]:
    """For each pair, at most one link for each target word. Words are what spaces separate."""
    settings = saved.manifest.settings
    if settings.model.attention == "none":
        raise Error(f"{saved.path} has no attention, so it cannot align. Train one that has.")
    from rennet.engines.pytorch import TorchEngine

    engine = TorchEngine.open(saved, "auto", threads)
    tokenizer = saved.tokenizer
    for start in range(0, len(sources), _CHUNK):
        chunk = (side[start : start + _CHUNK] for side in (sources, targets))
        yield from _align(
            engine, tokenizer, *([" ".join(t.split()) for t in side] for side in chunk)
        )


def _align(
    engine: "TorchEngine", tokenizer: Tokenizer, sources: list[str], targets: list[str]
) -> list[list[Link]]:
    data = tokenizer.encode(sources, targets)
    links: list[list[Link]] = [[] for _ in sources]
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
                links[row] = _links(weights[at], lines, columns, guided is not None)
    return links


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


def _links(weights: Floats, lines: Integers, columns: Integers, guided: bool) -> list[Link]:
    """`lines` and `columns` have the word of each target and source piece."""
    targets, first_lines = np.unique(lines, return_index=True)
    sources, first_columns = np.unique(columns, return_index=True)
    weights = pool(weights, runs(first_lines, len(lines)), runs(first_columns, len(columns)))
    if guided:  # the other direction: target words compete for a source word
        weights = weights**2 / (weights.max(0) + _TINY) / np.maximum(weights.sum(0), 1)
    linked = np.flatnonzero(weights.max(1) > (_THRESHOLD if guided else 0))
    return sorted(
        zip(sources[weights.argmax(1)[linked]].tolist(), targets[linked].tolist(), strict=True)
    )
