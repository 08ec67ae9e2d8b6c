"""Sentences in, hypotheses out: pieces, batches and search, on any engine."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rennet.config import END, MARKS, SLOTS, UNKNOWN, Search
from rennet.corpus.encoded import Encoder
from rennet.engines.protocol import Engine
from rennet.errors import Error
from rennet.translate.pruning import pruned_search
from rennet.translate.search import Request, beam_search
from rennet.translate.sentence import Sentence
from rennet.translate.tokens import merge_attention, spell
from rennet.translate.trail import Hypothesis

MAX_SOURCE_PIECES = 4096
EXTRA_PIECES = 6  # that an output may have beyond the length ratio
_MAX_OUTPUT_PIECES = 1024
_BITS = {sign: 1 << piece for piece, sign in enumerate(SLOTS + MARKS, UNKNOWN + 1)}
_ALL_BITS = sum(_BITS.values())
_FEWEST_ROWS, _BATCH_ROWS, _BATCH_SENTENCES = 20, 192, 64
_BATCH_CELLS = 6000  # rows times source pieces: this bounds the memory of a step


class Source(NamedTuple):
    """A sentence as the model reads it."""

    marked: str
    copies: dict[str, str]  # the word for each mark
    request: Request


@dataclass(frozen=True)
class Decoding:
    engine: Engine
    encoder: Encoder
    search: Search
    pool: Executor | None = None  # runs batches side by side
    workers: int = 1
    pruned: bool = False

    def read(self, text: str, prefix: str = "") -> Source:
        marked, copies = self.encoder.mark(text)
        (pieces,) = self.encoder.source.encode([marked])
        if len(pieces) > MAX_SOURCE_PIECES:
            raise Error(
                f"a sentence of {len(pieces):,} pieces is past the limit of {MAX_SOURCE_PIECES:,}. "
                "Split it, or translate it without --raw."
            )
        limit = math.ceil(self.search.length_ratio * len(pieces)) + EXTRA_PIECES
        limit = min(limit, _MAX_OUTPUT_PIECES) if marked.strip() else 0
        forced = (
            self.encoder.target.encode([self.encoder.point(prefix, copies)])[0] if prefix else []
        )
        sets = _pointer_sets(marked, copies) if self.encoder.copying else ()
        return Source(marked, copies, Request([*pieces, END], limit + len(forced), forced, *sets))

    def run(
        self,
        sources: Sequence[Source],
        *,
        n_best: int = 1,
        attention: bool = False,
        batch_size: int | None = None,
    ) -> list[list[Sentence]]:
        results: list[list[Sentence]] = [[] for _ in sources]

        def decode(batch: list[int]) -> None:
            requests = [sources[index].request for index in batch]
            search = pruned_search if self.pruned else beam_search
            found = search(self.engine, requests, self.search, n_best=n_best, attention=attention)
            for index, hypotheses in zip(batch, found, strict=True):
                results[index] = [self._sentence(sources[index], h, attention) for h in hypotheses]

        batches = list(self._batches([len(each.request.source) for each in sources], batch_size))
        list((self.pool.map if self.pool and len(batches) > 1 else map)(decode, batches))
        return results

    def _batches(self, lengths: list[int], batch_size: int | None) -> Iterator[list[int]]:
        """The longest first, so that the last batches to finish are short."""
        order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
        shared_out = max(math.ceil(len(order) / self.workers), _FEWEST_ROWS // self.search.beam)
        most = batch_size or min(_BATCH_ROWS // self.search.beam, _BATCH_SENTENCES, shared_out)
        start = 0
        while start < len(order):
            size = max(1, min(most, _BATCH_CELLS // (lengths[order[start]] * self.search.beam)))
            yield order[start : start + size]
            start += size

    def _sentence(self, source: Source, hypothesis: Hypothesis, attention: bool) -> Sentence:
        target = spell(self.encoder.target.surfaces(hypothesis.pieces[:-1]), source.copies)
        log_probs = np.add.reduceat(hypothesis.log_probs, target.firsts)
        if not attention:
            plain = source.marked
            for sign in source.copies:
                plain = plain.replace(sign, "")
            return Sentence(plain, target.text, hypothesis.score, log_probs)
        read, heads = spell(self.encoder.source.spell(source.marked)), hypothesis.attention
        heads = None if heads is None else merge_attention(heads, target, read)
        return Sentence(
            read.text, target.text, hypothesis.score, log_probs, read.tokens, target.tokens, heads
        )


def _pointer_sets(marked: str, copies: dict[str, str]) -> tuple[int, int, int]:
    """The banned, offered and required slots and marks. A short number may be written in words."""
    offered = sum(bit for sign, bit in _BITS.items() if sign in marked)
    optional = sum(_BITS[s] for s, word in copies.items() if len(word) < 3 or not word[0].isdigit())
    return _ALL_BITS & ~offered, offered, offered & ~optional
