"""Texts on which a model that is being adapted rehearses what it knew, so that it does not forget.

Its folder holds no sentence of its corpus, but it has the words. Strings of them, with the
model's own translations, hold it to its old answers wherever the new pairs say nothing.
"""

import random
from collections.abc import Sequence

from rennet.folder import SavedModel
from rennet.text.casing import capitalised
from rennet.text.lexicon import words_of
from rennet.text.writing import spaced

_COMMON = 150  # words that stay in, even if the new pairs have them
_LONGEST = 9  # words
_FLATTENING = 0.8  # of Zipf's law, so that rare words get their turn


def rehearsal_texts(base: SavedModel, sources: Sequence[str], count: int, seed: int) -> list[str]:
    """Without the rarer words of the new `sources`, whose translations are meant to change."""
    chance, conventions = random.Random(seed), base.manifest.conventions
    new = {word for source in sources for word in words_of(source)}
    ranked = enumerate(_words(base), 1)
    known = [(word, rank) for rank, word in ranked if rank <= _COMMON or word.lower() not in new]
    if not known:
        return []
    words, weights = [word for word, _ in known], [rank**-_FLATTENING for _, rank in known]
    drawn, texts = iter(chance.choices(words, weights, k=count * _LONGEST)), []
    for _ in range(count):
        chosen = [next(drawn) for _ in range(chance.randint(2, _LONGEST))]
        text = (" " if spaced(chosen[0][0]) else "").join(chosen) + conventions.stop
        texts.append(capitalised(text) if conventions.source_case == "usual" else text)
    return texts


def _words(base: SavedModel) -> list[str]:
    """The commonest first."""
    if counted := sorted(base.lexicon.words.values(), key=lambda word: -word[1]):
        return [word[0] for word in counted]
    pieces = (piece.strip() for piece in base.source.surfaces(range(len(base.source))))
    return base.manifest.conventions.words.split() or [p for p in pieces if p.isalpha()]
