"""A run's examples: the corpus, the pairs that are made up from it, and their word links."""

import random
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import regex

from rennet.corpus.pairs import Corpus
from rennet.folder import Manifest
from rennet.text.lexicon import Lexicon
from rennet.tokens.tokenizer import Tokenizer
from rennet.tokens.word_links import find_links
from rennet.training.data.additions import Addition
from rennet.training.data.batches import Mixture
from rennet.training.data.copy_examples import copy_examples
from rennet.training.data.linked import LinkedCorpus, Pair
from rennet.training.data.phrase_examples import phrase_examples
from rennet.training.progress import Progress

_CLOSED = regex.compile(r"(?r)[\p{Po}\p{Pf}][\p{Pe}\p{Pi}]*$")
_JOINED_SHARE = 0.5  # of the pairs get a partner
_MAX_JOINED_CHARACTERS = 250  # of a side: longer pairs teach enough as they are


def made_up_pairs(corpus: Corpus, manifest: Manifest) -> tuple[list[Pair], Lexicon | None]:
    """With the lexicon, which rests on the same word links. A resumed run gets the same again."""
    settings, seed = manifest.settings, manifest.run.seed
    pairs = joined_pairs(corpus.sources, corpus.targets, seed) if settings.recipe.joined else []
    if not settings.text.copying:
        return pairs, None
    linked = LinkedCorpus(corpus.sources, corpus.targets, seed)
    pairs += copy_examples(linked, seed) + phrase_examples(linked, manifest.conventions, seed)
    return pairs, linked.lexicon


def make_examples(
    corpus: Corpus,
    made_up: Sequence[Pair],
    additions: Sequence[Addition],
    manifest: Manifest,
    tokenizer: Tokenizer,
    threads: int,
    progress: Progress,
) -> Mixture:
    settings, run = manifest.settings, manifest.run
    added = [addition.pairs(number) for number, addition in enumerate(additions)]
    turns = [(len(a), c.per_epoch) for a, c in zip(added, manifest.additions, strict=True) if a]
    extra = [*made_up, *chain.from_iterable(added)]
    sources, targets = (
        corpus.sources + [s for s, _ in extra],
        corpus.targets + [t for _, t in extra],
    )

    def report(done: int) -> None:
        progress.status(f"Cutting into pieces: {done:,} pairs", done / len(sources))

    data = tokenizer.encode(sources, targets, threads=threads, progress=report)
    if settings.model.alignment_head or (settings.recipe.primed and not run.steps):
        progress.status("Linking words")
        data = replace(data, links=find_links(data.source, data.target))
    return Mixture(data, turns, bool(turns) and all(each.kind != "rehearsal" for each in additions))


def joined_pairs(
    sources: Sequence[str], targets: Sequence[str], seed: int
) -> list[tuple[str, str]]:
    """Two pairs as one, or a model would stop too soon in a long sentence (Nguyen et al. 2021)."""
    pairs = [pair for pair in zip(sources, targets, strict=True) if all(map(_is_clause, pair))]
    chosen = random.Random(seed).sample(pairs, int(_JOINED_SHARE * len(pairs)))
    twos = zip(chosen[::2], chosen[1::2], strict=False)
    return [(_join(one[0], other[0]), _join(one[1], other[1])) for one, other in twos]


def _is_clause(text: str) -> bool:
    """Without closing punctuation it may be a label or a toy task's string, which do not add up."""
    return len(text) <= _MAX_JOINED_CHARACTERS and bool(_CLOSED.search(text))


def _join(first: str, second: str) -> str:
    wide = unicodedata.east_asian_width(first.rstrip("”’")[-1:] or " ") in "WF"
    return first + second if wide else f"{first} {second}"
