"""The protocol on PyTorch: the reference, and the way to a GPU."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from rennet.engines.ensemble import Ensemble
from rennet.engines.protocol import Distribution, Engine, Floats, Indices, Rows, Step
from rennet.errors import Error
from rennet.folder import SavedModel
from rennet.model.attention import AttentionMemory
from rennet.model.seq2seq import Seq2Seq
from rennet.tokens.reserved import PAD


def pick_device(name: str) -> torch.device:
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    name = name.lower()
    if name == "auto":
        name = next(kind for kind in present if present[kind])
    if name not in present:
        raise Error(f"there is no device {name!r}. Choose from auto, cpu, cuda, mps.")
    if not present[name]:
        raise Error(f"PyTorch finds no {name} device here. Use --device cpu.")
    return torch.device(name)


class TorchEngine:
    def __init__(self, model: Seq2Seq) -> None:
        """The model must be in evaluation mode while the engine is used."""
        self._model = model
        self._device = model.decoder.output_weight.device

    @classmethod
    def open(cls, saved: SavedModel, device: str, threads: int | None) -> "TorchEngine":
        """The first member alone."""
        if threads:
            torch.set_num_threads(threads)
        return cls(Seq2Seq.from_saved(saved).to(pick_device(device)))

    @torch.no_grad()
    def start(self, source: Indices) -> tuple[AttentionMemory | None, Tensor]:
        lengths = self._tensor((source != PAD).sum(1))
        encoded, first = self._model.encoder(self._tensor(source), lengths)
        memory, state = self._model.decoder.start(encoded, lengths, first)
        return memory, torch.stack(state, 1)

    def step(self, memory: AttentionMemory | None, rows: Rows, position: int, k: int) -> Step:
        log_probs, *rest = self._decode(memory, rows, position)
        best, pieces = log_probs.topk(min(k, log_probs.size(1)))
        wanted = log_probs.gather(1, self._tensor(rows.wanted[:, None]))[:, 0]
        return Step(best.cpu().numpy(), pieces.cpu().numpy(), wanted.cpu().numpy(), *rest)

    def distribution(
        self, memory: AttentionMemory | None, rows: Rows, position: int
    ) -> Distribution:
        log_probs, *rest = self._decode(memory, rows, position)
        return Distribution(log_probs.exp().cpu().numpy(), *rest)

    @torch.no_grad()
    def _decode(
        self, memory: AttentionMemory | None, rows: Rows, position: int
    ) -> tuple[Tensor, Any, Any, Any]:
        decoder = self._model.decoder
        if memory is not None:
            sentence = self._tensor(rows.sentence)
            memory = AttentionMemory(*(part.index_select(0, sentence) for part in memory))
        embedded = decoder.embed(self._tensor(rows.previous[:, None]))
        features, weights, state = decoder(embedded, rows.state.unbind(1), memory, position)
        attention = None if weights is None else weights[:, :, 0].cpu().numpy()
        log_probs = decoder.logits(features[:, 0]).log_softmax(-1)
        return log_probs, torch.stack(state, 1), features[:, 0].cpu().numpy(), attention

    @torch.no_grad()
    def align(self, source: Indices, target: Indices) -> tuple[Floats, Floats | None]:
        """By forced decoding, the heads' mean attention, and the alignment head's if there is one.

        Both are [B, T - 1, S]: the target's end symbol has no row.
        """
        decoded, scores = self._model.force(self._tensor(source), self._tensor(target))
        assert decoded.weights is not None
        guided = None if scores is None else scores.softmax(-1).cpu().numpy()
        return decoded.weights.mean(1)[:, :-1].cpu().numpy(), guided

    def _tensor(self, array: Indices) -> Tensor:
        return torch.from_numpy(array).to(self._device)


def as_one(members: Sequence[TorchEngine]) -> Engine:
    return Ensemble(members) if len(members) > 1 else members[0]
