"""A model's own output, with no handling of the text around it: into pieces, search, and back."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
import regex

from rennet.config import MAX_BEAM, Search, default_threads
from rennet.engines.protocol import Engine
from rennet.errors import Error, require_torch
from rennet.folder import SavedModel
from rennet.search.back_pointers import Hypothesis
from rennet.search.batching import BatchRunner
from rennet.search.beam import SearchInput, beam_search
from rennet.search.pruning import pruned_search
from rennet.search.steering import Example, guides
from rennet.text.annotation import Match, ModelOutput
from rennet.text.words import pool, runs, spell
from rennet.text.writing import UNSPACED, WORD
from rennet.tokens.reserved import END, POINTERS, SLOTS, UNKNOWN
from rennet.tokens.tokenizer import MAX_PIECES, Tokenizer

MAX_SOURCE_PIECES = 4096
EXTRA_PIECES = 6  # that an output may have beyond the length ratio
_SPARE_CHARACTERS = 6  # that it may lack of the length floor
_MAX_OUTPUT_PIECES = 1024
_BITS = {sign: 1 << piece for piece, sign in enumerate(SLOTS + POINTERS, UNKNOWN + 1)}
_ALL_BITS = sum(_BITS.values())
_WORD_PIECES = 8  # the longest word that `next_words` completes
_WORD_END = regex.compile(rf"(?r)[[\w{SLOTS}{POINTERS}]--[{UNSPACED}]]$", regex.V1)
_MORE_WORD = regex.compile(rf"[\w'’{SLOTS}{POINTERS}-]|$")  # the byte of a letter shows nothing
_MORE_NUMBER = regex.compile(rf"{_MORE_WORD.pattern}|[,:]|\.\d")
_NEXT_WORD = regex.compile(rf" *(?:{WORD.pattern})")


@dataclass(frozen=True)
class RawTranslator:
    engine: Engine
    tokenizer: Tokenizer
    search: Search
    runner: BatchRunner = field(default_factory=BatchRunner)
    pruned: bool = False
    whole_words: bool = True  # or else the text is one word, which a prefix starts

    @classmethod
    def open(
        cls,
        saved: SavedModel,
        *others: SavedModel,
        engine: str = "onnx",
        threads: int | None = None,
        device: str = "auto",
        exact: bool = False,
    ) -> Self:
        """All members of all these models decode as one, with the first model's settings."""
        if engine not in ("onnx", "torch"):
            raise Error(f"there is no engine {engine!r}. Choose onnx or torch.")
        if threads is not None and threads < 1:
            raise Error("--threads must be 1 or more.")
        settings, whole = saved.manifest.settings, saved.manifest.job == "sentences"
        make = partial(cls, tokenizer=saved.tokenizer, search=settings.search, whole_words=whole)
        members = [replace(m, members=[each]) for m in (saved, *others) for each in m.members]
        if any(each.manifest.settings.model.has_plugin for each in members):
            require_torch("a model with its own attention class")
            engine = "torch"
        if engine == "torch" or device.lower() not in ("auto", "cpu"):
            require_torch("--engine torch" if engine == "torch" else f"--device {device}")
            from rennet.engines.pytorch import TorchEngine, as_one

            return make(as_one([TorchEngine.open(each, device, threads) for each in members]))
        from rennet.engines.onnx.engine import open_engine

        opened = open_engine(members, int8=not exact)
        runner = BatchRunner(threads or default_threads())
        return make(opened, runner=runner, pruned=not exact)

    def with_search(self, **changes: Any) -> Self:
        """One with other search settings, which shares this one's engine."""
        return replace(self, search=self.search.model_copy(update=changes))

    def translate(
        self,
        sources: Sequence[str],
        *,
        beam: int | None = None,
        n_best: int = 1,
        attention: bool = False,
        batch_size: int | None = None,
        prefixes: Sequence[str] | None = None,
        whole: bool = False,
        cost: Callable[[str, str], float] | None = None,
        matches: Sequence[Sequence[Match]] | None = None,
    ) -> list[list[ModelOutput]]:
        """For each source, up to `n_best` hypotheses, each of which starts with its prefix.

        A prefix ends with a whole word, or with `whole` is all of the output. The `cost` of a
        source and an output is taken off that output's score. Each source's `matches` steer its
        search.
        """
        beam = max(self.search.beam, n_best) if beam is None else beam
        _check_sizes(n_best, beam, batch_size)
        settings = self.search.model_copy(update={"beam": beam})
        search = pruned_search if self.pruned else beam_search
        pointed = [self.tokenizer.source_text(source) for source in sources]
        starts = prefixes or [""] * len(sources)
        inputs = [self._input(*each, start) for each, start in zip(pointed, starts, strict=True)]
        if whole:
            inputs = [
                each._replace(limit=len(each.prefix), not_next=(), floor=0) for each in inputs
            ]
        if cost and beam > 1:
            costs = (
                partial(self._cost, cost, s, p[1]) for s, p in zip(sources, pointed, strict=True)
            )
            inputs = [each._replace(cost=its) for each, its in zip(inputs, costs, strict=True)]
            for row, own in enumerate(matches or ()):
                if own and own[0].similarity > 1:  # a correction, whose new wording is no fault
                    inputs[row] = inputs[row]._replace(cost=None)
        outputs: list[list[ModelOutput]] = [[] for _ in sources]

        def decode(rows: list[int]) -> None:
            batch = [inputs[row] for row in rows]
            if matches and any(matches[row] for row in rows):
                batch = self._guided(batch, [matches[row] for row in rows])
            found = search(self.engine, batch, settings, n_best=n_best, attention=attention)
            for row, hypotheses in zip(rows, found, strict=True):
                outputs[row] = [self._output(*pointed[row], each, attention) for each in hypotheses]

        self.runner.run(decode, [len(each.source) for each in inputs], beam, batch_size)
        return outputs

    def next_words(self, source: str, prefix: str, count: int) -> list[tuple[str, float]]:
        """The likeliest words after the prefix: the best first pieces, each completed greedily."""
        wide, greedy = (self.with_search(beam=n).search for n in (min(2 * count, MAX_BEAM), 1))
        text, copies = self.tokenizer.source_text(source)
        given = self._input(text, copies, prefix)
        done = len(given.prefix)
        (firsts,) = beam_search(self.engine, [given._replace(limit=done + 1)], wide)
        starts = [first.pieces[:-1] for first in firsts if first.pieces[done] != END]
        inputs = [
            given._replace(limit=done + _WORD_PIECES, prefix=start, not_next=()) for start in starts
        ]
        chances: dict[str, float] = {}
        for (best,) in beam_search(self.engine, inputs, greedy) if inputs else []:
            rest = spell(self.tokenizer.target.surfaces(best.pieces[done:-1]), copies)
            word = _NEXT_WORD.match(rest.text)
            cut_off = (
                len(best.pieces) > done + _WORD_PIECES and word and word.end() == len(rest.text)
            )
            if word and not cut_off:
                end = rest.firsts[sum(token.start < word.end() for token in rest.tokens)]
                chance = math.exp(best.log_probs[done : done + end].sum())
                chances[word[0].strip()] = chances.get(word[0].strip(), 0) + chance
        return sorted(chances.items(), key=lambda item: -item[1])[:count]

    def _input(self, text: str, copies: dict[str, str], prefix: str) -> SearchInput:
        """`text` has its pointers already, and `copies` has the word of each."""
        tokenizer = self.tokenizer
        (pieces,) = tokenizer.source.encode([text])
        if len(pieces) > MAX_SOURCE_PIECES:
            raise Error(
                f"a sentence of {len(pieces):,} pieces is past the limit of {MAX_SOURCE_PIECES:,}. "
                "Split it, or translate it without --raw."
            )
        limit = math.ceil(self.search.length_ratio * len(pieces)) + EXTRA_PIECES
        limit = min(limit, _MAX_OUTPUT_PIECES) if text.strip() else 0
        start = tokenizer.target_text(prefix.rstrip(), copies) if prefix else ""
        (forced,) = tokenizer.target.encode([start]) if start else ([],)
        sets = _sign_sets(text, copies) if tokenizer.copying else ()
        given = SearchInput([*pieces, END], limit + len(forced), forced, *sets)
        if ratio := self.search.length_floor:
            floor = ratio * (len(text) - sum(map(len, copies.values()))) - _SPARE_CHARACTERS
            given = given._replace(floor=floor, widths=tokenizer.target.widths)
        return given._replace(not_next=self._continuations(start)) if start else given

    def _guided(
        self, batch: list[SearchInput], matches: list[Sequence[Match]]
    ) -> list[SearchInput]:
        examples = [[self._example(match) for match in own] for own in matches]
        found = guides(self.engine, [each.source for each in batch], examples)
        return [each._replace(guide=guide) for each, guide in zip(batch, found, strict=True)]

    def _example(self, match: Match) -> Example:
        tokenizer = self.tokenizer
        source, copies = tokenizer.source_text(match.source)
        (read,) = tokenizer.source.encode([source])
        (written,) = tokenizer.target.encode([tokenizer.target_text(match.text, copies)])
        return Example([*read[:MAX_PIECES], END], [*written[:MAX_PIECES], END], match.similarity)

    def _cost(
        self,
        cost: Callable[[str, str], float],
        source: str,
        copies: dict[str, str],
        pieces: list[int],
    ) -> float:
        surfaces = self.tokenizer.target.surfaces(pieces[:-1])
        return cost(source, "".join([copies.get(each, each) for each in surfaces]).lstrip(" "))

    def _continuations(self, prefix: str) -> list[int]:
        """The pieces that would make a prefix's last word longer."""
        target = self.tokenizer.target
        if not self.whole_words or not _WORD_END.search(prefix):
            return []
        more = _MORE_NUMBER if prefix[-1].isdigit() else _MORE_WORD
        pieces = range(UNKNOWN + 1, len(target))
        return [piece for piece in pieces if more.match(target.surfaces([piece])[0])]

    def _output(
        self, text: str, copies: dict[str, str], found: Hypothesis, attention: bool
    ) -> ModelOutput:
        written = spell(self.tokenizer.target.surfaces(found.pieces[:-1]), copies)
        log_probs = np.add.reduceat(found.log_probs, written.firsts)
        source = text
        for pointer, word in copies.items():
            source = source.replace(self.tokenizer.source.truecased(word) + pointer, word)
        if not attention:
            return ModelOutput(source, written.text, found.score, log_probs)
        read, heads = spell(self.tokenizer.source.spell(text)), found.attention
        if heads is not None:
            _, rows, columns = heads.shape
            heads = pool(heads, runs(written.firsts, rows), runs(read.firsts, columns))
        tokens = read.tokens, written.tokens
        source = source if len(source) == len(read.text) else read.text
        return ModelOutput(source, written.text, found.score, log_probs, *tokens, heads)


def _check_sizes(n_best: int, beam: int, batch_size: int | None) -> None:
    if not 1 <= n_best <= beam <= MAX_BEAM:
        raise Error(
            f"--n-best {n_best} with --beam {beam} cannot be done: "
            f"--n-best goes from 1 to the beam, and the beam from 1 to {MAX_BEAM}."
        )
    if batch_size is not None and batch_size < 1:
        raise Error("--batch-size must be 1 or more.")


def _sign_sets(text: str, copies: dict[str, str]) -> tuple[int, int, int]:
    """The banned, offered and required slots and pointers. A short number may become a word."""
    offered = sum(bit for sign, bit in _BITS.items() if sign in text)
    optional = sum(_BITS[s] for s, word in copies.items() if len(word) < 3 or not word[0].isdigit())
    return _ALL_BITS & ~offered, offered, offered & ~optional
