"""Word links for given pairs, by forced decoding."""

from collections.abc import Iterator, Sequence

import numpy as np

from rennet.corpus.batches import by_length
from rennet.corpus.encoded import Encoder
from rennet.corpus.ragged import Integers
from rennet.corpus.vocabulary import Vocabulary, Words
from rennet.engines.protocol import Floats
from rennet.errors import Error
from rennet.folder import SavedModel

Link = tuple[int, int]  # a source word and a target word, counted from 0

_THRESHOLD = 0.5  # of the alignment head's weight; below it a word has no link
_CHUNK, _TOKENS = 2000, 1500


def align(
    saved: SavedModel, sources: Sequence[str], targets: Sequence[str], *, threads: int | None = None
) -> Iterator[list[Link]]:
    """For each pair, at most one link for each target word. Words are what spaces separate."""
    settings = saved.manifest.settings
    if settings.model.attention == "none":
        raise Error(f"{saved.path} has no attention, so it cannot align. Train one that has.")
    from rennet.engines.pytorch import TorchEngine

    engine = TorchEngine.open(saved, "auto", threads)
    encoder = Encoder(saved.source, saved.target, settings.text.copying)
    threshold = _THRESHOLD if settings.model.alignment_head else 0
    for start in range(0, len(sources), _CHUNK):
        left, right = (
            [" ".join(t.split()) for t in side[start : start + _CHUNK]]
            for side in (sources, targets)
        )
        data, links = encoder.encode(left, right), {}
        for rows in by_length(data, _TOKENS):
            source, target = data.source.padded(rows), data.target.padded(rows)
            for at, (row, weights) in enumerate(
                zip(rows, engine.align(source, target), strict=True)
            ):
                columns = _words(
                    saved.source, left[row], source[at, : data.source.lengths[row] - 1]
                )
                lines = _words(saved.target, right[row], target[at, : data.target.lengths[row] - 1])
                links[row] = _links(weights, lines, columns, threshold)
        yield from (links[row] for row in range(len(left)))


def _words(vocabulary: Vocabulary, text: str, pieces: Integers) -> Integers:
    """The word of `text` that each piece comes from. Preparation may split a word, or drop it."""
    owners = [
        index for index, word in enumerate(text.split()) for _ in vocabulary.prepare(word).split()
    ]
    if isinstance(vocabulary, Words):  # <unk> does not tell whether a space came before it
        surfaces = vocabulary.spell(vocabulary.prepare(text))[: len(pieces)]
    else:
        surfaces = vocabulary.surfaces(pieces.tolist())
    opens = np.cumsum([surface.startswith(" ") for surface in surfaces], dtype=np.int64)
    return np.array(owners, np.int64).take(opens - 1, mode="clip") if owners else opens[:0]


def _links(weights: Floats, lines: Integers, columns: Integers, threshold: float) -> list[Link]:
    if not (len(lines) and len(columns)):
        return []
    by_word = np.zeros((lines.max() + 1, columns.max() + 1))
    np.add.at(by_word, (lines[:, None], columns), weights[: len(lines), : len(columns)])
    by_word /= np.maximum(np.bincount(lines), 1)[:, None]
    linked = np.flatnonzero(by_word.max(1) > threshold)
    return sorted(zip(by_word.argmax(1)[linked].tolist(), linked.tolist(), strict=True))
