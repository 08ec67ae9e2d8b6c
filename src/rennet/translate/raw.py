"""A saved model's own output, with no handling of the text around it."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import replace

import regex

from rennet.config import END, MAX_BEAM, SLOTS
from rennet.cores import default_threads
from rennet.corpus.encoded import Encoder
from rennet.engines.protocol import Engine
from rennet.errors import Error
from rennet.folder import SavedModel
from rennet.translate.decoding import Decoding
from rennet.translate.search import beam_search
from rennet.translate.sentence import Sentence
from rennet.translate.tokens import spell

_WORD_PIECES = 6  # the longest word that `next_words` completes
_NEXT_WORD = regex.compile(r" *(?:\p{Han}|\w+(?:['’-]\w+)*|['’-]\w+|\S)")


class RawTranslator:
    def __init__(
        self,
        saved: SavedModel,
        *,
        engine: str = "onnx",
        threads: int | None = None,
        device: str = "auto",
        exact: bool = False,
    ) -> None:
        settings = saved.manifest.settings
        self.saved = saved
        self.slots = SLOTS if saved.manifest.knows_slots else ""
        self.max_characters = saved.manifest.max_characters
        encoder = Encoder(saved.source, saved.target, settings.text.copying)
        on_onnx = _is_onnx(engine, device)
        opened, workers = _open_engine(saved, on_onnx, threads, device, exact)
        pruned = on_onnx and not exact
        pool = ThreadPoolExecutor(workers) if workers > 1 else None
        self._decoding = Decoding(opened, encoder, settings.search, pool, workers, pruned)

    def translate(
        self,
        sources: Sequence[str],
        *,
        beam: int | None = None,
        n_best: int = 1,
        attention: bool = False,
        batch_size: int | None = None,
        prefixes: Sequence[str] | None = None,
    ) -> list[list[Sentence]]:
        """For each source, up to `n_best` hypotheses, each of which starts with its prefix."""
        beam = max(self._decoding.search.beam, n_best) if beam is None else beam
        if not 1 <= n_best <= beam <= MAX_BEAM:
            raise Error(
                f"--n-best {n_best} with --beam {beam} cannot be done: "
                f"--n-best goes from 1 to the beam, and the beam from 1 to {MAX_BEAM}."
            )
        if batch_size is not None and batch_size < 1:
            raise Error("--batch-size must be 1 or more.")
        decoding = self._with_beam(beam)
        starts = [prefix.rstrip() for prefix in prefixes] if prefixes else [""] * len(sources)
        read = [decoding.read(*pair) for pair in zip(sources, starts, strict=True)]
        return decoding.run(read, n_best=n_best, attention=attention, batch_size=batch_size)

    def next_words(self, source: str, prefix: str, count: int) -> list[tuple[str, float]]:
        """The likeliest words after the prefix: the best first pieces, each completed greedily."""
        wide, greedy = self._with_beam(min(2 * count, MAX_BEAM)), self._with_beam(1)
        read = wide.read(source, prefix.rstrip())
        given = len(read.request.prefix)
        (firsts,) = beam_search(wide.engine, [read.request._replace(limit=given + 1)], wide.search)
        starts = [first.pieces[:-1] for first in firsts if first.pieces[given] != END]
        requests = [read.request._replace(limit=given + _WORD_PIECES, prefix=s) for s in starts]
        chances: dict[str, float] = {}
        for (best,) in beam_search(greedy.engine, requests, greedy.search) if requests else []:
            rest = spell(self.saved.target.surfaces(best.pieces[given:-1]), read.copies)
            if word := _NEXT_WORD.match(rest.text):
                end = rest.firsts[sum(token.start < word.end() for token in rest.tokens)]
                chance = math.exp(best.log_probs[given : given + end].sum())
                chances[word[0].strip()] = chances.get(word[0].strip(), 0) + chance
        return sorted(chances.items(), key=lambda item: -item[1])[:count]

    def with_length_penalty(self, penalty: float) -> "RawTranslator":
        """One that shares this one's engine."""
        other, search = copy(self), self._decoding.search
        search = search.model_copy(update={"length_penalty": penalty})
        other._decoding = replace(self._decoding, search=search)
        return other

    def _with_beam(self, beam: int) -> Decoding:
        search = self._decoding.search.model_copy(update={"beam": beam})
        return replace(self._decoding, search=search)


def _is_onnx(engine: str, device: str) -> bool:
    if engine not in ("onnx", "torch"):
        raise Error(f"there is no engine {engine!r}. Choose onnx or torch.")
    return engine == "onnx" and device.lower() in ("auto", "cpu")


def _open_engine(
    saved: SavedModel, on_onnx: bool, threads: int | None, device: str, exact: bool
) -> tuple[Engine, int]:
    """The engine, and how many batches to run on it side by side."""
    if threads is not None and threads < 1:
        raise Error("--threads must be 1 or more.")
    if on_onnx:
        from rennet.engines.runtime import OnnxEngine

        engine = OnnxEngine(saved.manifest.settings.model, saved.weights, int8=not exact)
        return engine, threads or default_threads()
    from rennet.engines.pytorch import TorchEngine

    return TorchEngine.open(saved, device, threads), 1
