"""Telling junk, and text in another language, from the source language.

A vocabulary is a code that was fitted to its language. It makes that language shorter than its
letters alone would, and any other text longer.
"""

import math

from rennet.folder import SavedModel
from rennet.text.annotation import ModelOutput
from rennet.text.lexicon import LINKED_WORD, words_of
from rennet.text.writing import spaced
from rennet.tokens.vocabulary import Subwords, Vocabulary

NOTE = "it does not look like the source language"
_UNSPELT = 275  # pieces of a vocabulary that are bytes or reserved
_UNSURE = 0.8  # a mean probability. A model that is surer has learnt such strings as its job
_SOME_UNKNOWN, _MOST_UNKNOWN = 0.4, 0.6  # shares of the words
_FEW_WORDS = 2  # so few may be rare words of the source language that the target has too


class Strangeness:
    def __init__(self, saved: SavedModel) -> None:
        conventions = saved.manifest.conventions
        self._saved, self._common = saved, frozenset(conventions.words.lower().split())
        letters = {each.lower() for each in conventions.characters if each.isalpha()}
        self._letter_cost = math.log(max(len(letters), 30))
        self._applies = bool(letters) and isinstance(saved.source, Subwords)

    def is_strange(self, written: ModelOutput) -> bool:
        """Of the source of `written`. Names and numbers belong to no language."""
        all_words = words_of(written.source) if self._applies else ()
        if all(self._novelty(word, len(all_words)) < 1 for word in set(all_words) - self._common):
            return False
        found = LINKED_WORD.findall(written.source)
        words = [w.lower() for at, w in enumerate(found) if not at or w == w.lower()]
        words = [word for word in words if not word[0].isdigit() and spaced(word[0])]
        novelties = [self._novelty(word, len(words)) for word in words if word not in self._common]
        unknown = sum(novelties) / max(len(words), 1)
        if unknown < _SOME_UNKNOWN or max(novelties) < 1:
            return False
        text = " ".join(words)
        if len(text) == 1:
            return text != text.upper()
        own, size = _cost(self._saved.source, text), len(text) + 1
        chance = size**-0.5  # a short text must be stranger, to be sure
        if _cost(self._saved.target, text) < 0.9 * (1 - chance) * own:
            return True
        is_junk = own > (0.95 + 1.2 * chance) * size * self._letter_cost
        return is_junk and unknown > _MOST_UNKNOWN and written.mean_probability < _UNSURE

    def _novelty(self, word: str, among: int) -> float:
        """1 for a word that the corpus lacks. A large corpus has the target's commonest words in
        some of its sources, so among several words those count as lacking."""
        saved = self._saved
        if among > _FEW_WORDS and saved.target.has_word(word) and not saved.source.has_word(word):
            return 1.0
        known = saved.lexicon.look_up(word) if len(word) > 1 else None
        return float((1 + known.seen) ** -0.5) if known else 1.0


def _cost(vocabulary: Vocabulary, text: str) -> float:
    """In nats."""
    return len(vocabulary.encode([text])[0]) * math.log(max(len(vocabulary) - _UNSPELT, 30))
