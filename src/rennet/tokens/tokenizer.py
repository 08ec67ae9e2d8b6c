"""Pairs of texts as pairs of piece numbers, with the pointers that let a model copy a word.

A number, or a capitalised word that the vocabulary must spell out, is followed by a pointer. Where
the target has the same word, training puts the pointer in its place. So the model learns from
spelling and context which words are carried over, and a copy is exact however rare the word is.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO

import numpy as np
import regex

from rennet.tokens.ragged import Integers, Ragged
from rennet.tokens.reserved import END, POINTERS
from rennet.tokens.vocabulary import Vocabulary
from rennet.workers import map_in_processes

MAX_PIECES = 512  # on either side, end symbol included; more is cut off, to bound a batch's memory
_CHUNK, _PAIRS_A_WORKER = 10_000, 40_000  # fewer pairs would not repay starting a process


_LETTER = r"[\p{Ll}\p{Lu}\p{M}]"  # of a script with capitals: a name may touch Chinese text
NUMBER = r"[0-9]+(?:[.,:/-][0-9]+)*"
NAME_OR_NUMBER = regex.compile(rf"\p{{Lu}}(?<!{_LETTER}.){_LETTER}+|{NUMBER}")
_POINTER = re.compile(f"[{POINTERS}]")


@dataclass(frozen=True)
class EncodedPairs:
    source: Ragged
    target: Ragged
    links: Ragged | None = None  # for each target piece, the position of its source piece

    def __len__(self) -> int:
        return len(self.source)

    def only(self, rows: Integers) -> "EncodedPairs":
        links = self.links.only(rows) if self.links else None
        return EncodedPairs(self.source.only(rows), self.target.only(rows), links)

    def by_length(self, tokens: int) -> list[Integers]:
        """The rows of batches that hold every pair once, for scoring."""
        longer = np.maximum(self.source.lengths, self.target.lengths)
        return cut_batches(np.argsort(longer, kind="stable"), longer, tokens)


@dataclass(frozen=True)
class Tokenizer:
    """Turns pairs into pieces, in the same way for training, scoring and aligning."""

    source: Vocabulary
    target: Vocabulary
    copying: bool

    def agrees_with(self, other: "Tokenizer") -> bool:
        """Whether each piece means the same to both."""
        own, others = ((t.copying, t.source.data, t.target.data) for t in (self, other))
        return own == others

    def source_text(self, source: str, turn: int = 0) -> tuple[str, dict[str, str]]:
        """The source as the model reads it, and the words that it may copy."""
        prepared = self.source.prepare(source)
        return add_pointers(prepared, self.source, turn) if self.copying else (prepared, {})

    def target_text(self, target: str, words: dict[str, str]) -> str:
        """The target as the model writes it."""
        return use_pointers(self.target.prepare(target), words)

    def encode(
        self,
        sources: Sequence[str],
        targets: Sequence[str],
        *,
        threads: int = 1,
        progress: Callable[[int], None] | None = None,
    ) -> EncodedPairs:
        """The pieces lie in memory-mapped files that have no names to leave behind."""
        starts = range(0, len(sources), _CHUNK)
        chunks = ((at, sources[at : at + _CHUNK], targets[at : at + _CHUNK]) for at in starts)
        workers = min(threads, len(sources) // _PAIRS_A_WORKER)
        done = (
            map_in_processes(self._encode, chunks, workers)
            if workers > 1
            else map(self._encode, chunks)
        )
        lengths: tuple[list[Integers], ...] = [], []
        with TemporaryFile() as source, TemporaryFile() as target:
            for start, sides in zip(starts, done, strict=True):
                for side, file, its_lengths in zip(sides, (source, target), lengths, strict=True):
                    file.write(side.values.tobytes())
                    its_lengths.append(side.lengths)
                if progress:
                    progress(start + len(sides[0]))
            return EncodedPairs(_mapped(source, lengths[0]), _mapped(target, lengths[1]))

    def _encode(self, chunk: tuple[int, Sequence[str], Sequence[str]]) -> tuple[Ragged, Ragged]:
        start, sources, targets = chunk
        read = [self.source_text(source, turn) for turn, source in enumerate(sources, start)]
        written = [self.target_text(t, words) for t, (_, words) in zip(targets, read, strict=True)]
        source = self.source.encode_many([text for text, _ in read])
        return source.ended(END, MAX_PIECES), self.target.encode_many(written).ended(
            END, MAX_PIECES
        )


def _mapped(file: IO[bytes], lengths: list[Integers]) -> Ragged:
    file.flush()
    return Ragged(np.asarray(np.memmap(file, np.int32, "r")), np.concatenate(lengths))


def add_pointers(source: str, vocabulary: Vocabulary, turn: int = 0) -> tuple[str, dict[str, str]]:
    """The source with its pointers, and the word for each. `turn` says which one comes first."""
    words: dict[str, str] = {}

    def add(match: regex.Match[str]) -> str:
        word: str = match[0]
        if len(words) == len(POINTERS) or (word[0].isupper() and vocabulary.has_word(word)):
            return word
        sign = POINTERS[(turn + len(words)) % len(POINTERS)]
        words[sign] = word
        return vocabulary.truecased(word) + sign

    return NAME_OR_NUMBER.sub(add, _POINTER.sub("", source)), words


def use_pointers(target: str, words: dict[str, str]) -> str:
    """The target, with each such word that it repeats replaced by its pointer."""
    waiting = {sign: word for sign, word in words.items() if word in target}

    def replace(match: regex.Match[str]) -> str:
        sign = next((sign for sign, word in waiting.items() if word == match[0]), None)
        if sign is None:
            return str(match[0])
        del waiting[sign]
        return sign

    return str(NAME_OR_NUMBER.sub(replace, target)) if waiting else target


def cut_batches(rows: Integers, sizes: Integers, limit: int) -> list[Integers]:
    """Runs of rows whose sizes add up to about `limit`."""
    before = np.cumsum(sizes[rows]) - sizes[rows]
    return np.split(rows, np.flatnonzero(np.diff(before // limit)) + 1)
