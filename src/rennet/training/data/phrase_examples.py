"""Extra pairs, cut out of the corpus along its word links: single words and short phrases.

A corpus of sentences never shows a label or a heading, and a model would make a sentence of it.
"""

import random
from collections.abc import Iterator
from itertools import islice, starmap

from rennet.text.casing import capitalised
from rennet.text.conventions import STOP, Conventions
from rennet.text.lexicon import Headword
from rennet.training.data.linked import LinkedCorpus, LinkedPair, Pair

_WORD_SHARE, _PHRASE_SHARE = 0.06, 0.06  # of the corpus's pairs; they are far shorter than those
_MOST_EXAMPLES = 20_000  # of each kind
_LEAST_CHANCE = 0.3  # of a word's translation
_LONGEST = 4  # words of a phrase
_SHORT = 3  # letters: a longer word must have a link, and a phrase ends with one


def phrase_examples(linked: LinkedCorpus, conventions: Conventions, seed: int) -> list[Pair]:
    """Each is written as pre-processing would give it to the model."""
    chance = random.Random(seed)
    words, phrases = (
        min(int(share * len(linked.pairs)), _MOST_EXAMPLES)
        for share in (_WORD_SHARE, _PHRASE_SHARE)
    )
    known = starmap(Headword, linked.lexicon.words.values())
    sure = [word for word in known if word.chance > _LEAST_CHANCE]
    sure.sort(key=lambda word: -word.seen)
    found = [(word.spelling, word.translation) for word in sure[:words]]
    cuts = (cut for pair in linked.pairs for cut in _phrase(linked, pair, conventions, chance))
    return found + list(islice(cuts, phrases))


def _phrase(
    linked: LinkedCorpus, pair: LinkedPair, conventions: Conventions, chance: random.Random
) -> Iterator[Pair]:
    """A stretch of the pair that is chosen at random, if it translates as a whole."""
    size = chance.randint(1, _LONGEST)
    if len(pair.source_words) <= size + 1:
        return
    first = chance.randrange(len(pair.source_words) - size + 1)
    last = first + size - 1
    if not (found := pair.translating(first, last)) or not _is_whole(pair, first, last, *found):
        return
    sources, targets = pair.ranges()
    start, end = sources[first][0], sources[last][1]
    if {pair.source[start - 1 : start], pair.source[end : end + 1]} & {"'", "-"}:
        return
    source = pair.source[start:end]
    target = linked.target_text(pair, targets[found[0]][0], targets[found[1]][1])
    if conventions.source_case == "usual":
        source = capitalised(source)
    if conventions.target_case == "usual":
        target = capitalised(target)
    if not conventions.stop:
        yield source, target
    elif pair.source.endswith(conventions.stop):
        ending = STOP.search(pair.target)
        yield source + conventions.stop, target + (ending[0] if ending else "")


def _is_whole(pair: LinkedPair, first: int, last: int, its_first: int, its_last: int) -> bool:
    links, words = pair.links[its_first : its_last + 1], pair.source_words
    written = zip(pair.target_words[its_first : its_last + 1], links, strict=True)
    return (
        {first, last} <= set(links)
        and (len(words[last]) > _SHORT or words[last].lower() == words[last].upper())
        and all(at in links or len(words[at]) <= _SHORT for at in range(first, last))
        and all(link >= 0 or len(word) <= _SHORT for word, link in written)
    )
