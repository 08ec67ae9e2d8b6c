"""A translation memory: what has been translated before, found exactly or nearly."""

import threading
from collections.abc import Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from rennet.corpus.pairs import Corpus
from rennet.text.access_keys import without_access_keys
from rennet.text.annotation import Draft, Match
from rennet.text.lookalikes import key_of

NEAR = 0.7  # the least similarity of a match that is shown
_MENDED = 0.95  # the confidence in an entry whose ending was changed
_ENDINGS = ("", ".", ":", " :", "...", " ...", "…", " …", "。", "：")
_ENDING = regex.compile(r"(?r)\s*(?:\.\.\.|[.:…。：])?$")
_COMPARED = 300  # entries that are compared letter by letter
_UNINDEXED = 3000  # entries that may be newer than the index
_WORDS = 4  # of 64 bits, in a signature
_CHUNK = 20_000


class TranslationMemory:
    """Of two entries for one source, the later wins, unless a context tells them apart.

    Threads may look up while one adds.
    """

    def __init__(
        self, entries: Corpus | None = None, corrections: Sequence[tuple[str, str]] = ()
    ) -> None:
        """`corrections` are those that a model was adapted to. The user's entries are later."""
        self._targets: dict[str, str] = {}  # by the plain spelling of the source
        self._contexts: dict[str, str] = {}  # of those entries, where they have one
        self._rivals: dict[tuple[str, str], str] = {}  # the others, by source and context
        self._sources: list[str] = []
        self.corrected: set[str] = set()  # the sources that `add` gave
        self._index, self._lock = _Index([]), threading.Lock()
        self.corrected |= {self._enter(*pair, "") for pair in corrections}
        if entries:
            for entry in zip(entries.sources, entries.targets, entries.contexts, strict=True):
                self._enter(*entry)

    def __len__(self) -> int:
        return len(self._sources)

    def add(self, source: str, target: str) -> None:
        """A correction, which holds in every context."""
        with self._lock:
            key = self._enter(source, target, "")
            self.corrected.add(key)
            self._rivals = {each: text for each, text in self._rivals.items() if each[0] != key}

    def _enter(self, source: str, target: str, context: str) -> str:
        source, target = without_access_keys(source, target)
        if (earlier := self._targets.get(key := key_of(source))) is not None:
            self._rivals[key, self._contexts.pop(key, "")] = earlier
        self._targets[key] = target
        if context:
            self._contexts[key] = context
        if earlier is None:
            self._sources.append(key)
        return key

    def recall(self, text: str, context: str = "") -> Draft | None:
        """The entry for this text, or for one that differs only in a final stop, colon or dots."""
        if (target := self._target(key := key_of(text), context)) is not None:
            return Draft(target, origin="memory")
        body, ending = _split(key)
        for other in _ENDINGS if body else ():
            if (target := self._target(body + other, context)) is not None:
                mended = _with_ending(target, other, ending)
                return Draft(mended, _MENDED, "near match") if mended else None
        return None

    def _target(self, key: str, context: str) -> str | None:
        if context and self._contexts.get(key) != context and (key, context) in self._rivals:
            return self._rivals[key, context]
        return self._targets.get(key)

    def matches(self, text: str, count: int, least: float) -> list[Match]:
        """The nearest first. Similarity is the share of their characters that two texts have in
        common, in order; for the choice among the nearest, case does not count."""
        from rapidfuzz import fuzz, process

        key, sources = key_of(text), self._sources
        if len(sources) - len(self._index) > _UNINDEXED:
            with self._lock:
                if len(sources) - len(self._index) > _UNINDEXED:
                    self._index = _Index(sources)
        index = self._index
        some = [sources[row] for row in index.likeliest(key, _COMPARED)] + sources[len(index) :]
        found = process.extract(  # of equals the first wins, so the latest come first
            key,
            some[::-1],
            scorer=fuzz.ratio,
            processor=str.lower,
            limit=count,
            score_cutoff=100 * least,
        )
        return [Match(source, self._targets[source], score / 100) for source, score, _ in found]

    def nearest(self, text: str) -> Match | None:
        from rapidfuzz import fuzz

        if (key := key_of(text)) in self._targets:
            return Match(key, self._targets[key], 1.0)
        rated = (
            match._replace(similarity=min(round(fuzz.ratio(key, match.source) / 100, 3), 0.999))
            for match in self.matches(key, 8, NEAR)
        )
        best = max(rated, key=lambda match: match.similarity, default=None)
        return best if best and best.similarity >= NEAR else None

    def nearest_to_any(self, text: str, sentences: Sequence[str]) -> Match | None:
        """The nearest entry to a whole text, or failing that to one of its sentences."""
        if whole := self.nearest(text):
            return whole
        matches = filter(None, map(self.nearest, dict.fromkeys(sentences)))
        return max(matches, key=lambda match: match.similarity, default=None)


def _split(text: str) -> tuple[str, str]:
    at = _ENDING.search(text).start()
    return text[:at], text[at:]


def _with_ending(target: str, old: str, new: str) -> str | None:
    """`target`, whose source ended in `old`. None if its own ending does not answer to that."""
    body, own = _split(target)
    if old and not own:
        return None
    mark = new.strip()
    if not old and own.strip() == ".":  # it belongs to the last word, as in "usw."
        return target + mark * (mark != ".")
    return body + (mark.translate(_WIDE) if own in ("。", "：") and len(mark) == 1 else mark)


_WIDE = str.maketrans(".:", "。：")


class _Index:
    """For each text, a bit for each triple of letters in it. Near texts share most bits."""

    def __init__(self, texts: Sequence[str]) -> None:
        chunks = [_signatures(texts[at : at + _CHUNK]) for at in range(0, len(texts), _CHUNK)]
        signatures = np.hstack(chunks) if chunks else np.zeros((_WORDS, 0), np.uint64)
        sizes = np.bitwise_count(signatures).sum(0, dtype=np.int16)
        self._rows = np.argsort(sizes, kind="stable")
        self._signatures, self._sizes = np.take(signatures, self._rows, 1), sizes[self._rows]

    def __len__(self) -> int:
        return len(self._rows)

    def likeliest(self, text: str, count: int) -> list[int]:
        """About `count` rows, in order, by Dice's coefficient among those of a like size."""
        own = _signatures([text])[:, 0]
        size = int(np.bitwise_count(own).sum())
        first, stop = self._sizes.searchsorted(np.array([size // 2, 2 * size + 1], np.int16))
        shared = np.zeros(stop - first, np.uint8)
        for word, bits in zip(self._signatures, own, strict=True):
            shared += np.bitwise_count(word[first:stop] & (bits & ~np.uint64(1)))  # never 256
        dice = shared / (self._sizes[first:stop] + np.float32(size + 1))
        if len(dice) > 100 * count:  # a sample says what is good enough, far more cheaply
            (kept,) = (dice >= np.partition(dice[::16], -count // 4)[-count // 4]).nonzero()
        else:
            kept = np.arange(len(dice))
        best = kept[np.argsort(-dice[kept], kind="stable")[:count]]
        return sorted(self._rows[first + best].tolist())


def _signatures(texts: Sequence[str]) -> NDArray[np.uint64]:
    """[words, texts]. No text is empty, or has a line break."""
    joined = "\n\n".join(["", *texts, ""]).lower().encode("utf-32-le", "replace")
    codes = np.frombuffer(joined, np.uint32)
    hashes = (codes[:-2] * 0x9E3779B1 + codes[1:-1] * 0x85EBCA77 + codes[2:] * 0x27D4EB2F) >> 24
    starts = np.flatnonzero((codes[:-2] == 10) & (codes[1:-1] == 10))
    owners = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(hashes)))
    bits = np.zeros((len(starts), 64 * _WORDS), np.bool_)
    bits[owners, hashes] = True
    return np.ascontiguousarray(np.packbits(bits, 1).view(np.uint64).T)
