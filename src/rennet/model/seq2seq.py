"""The whole model."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Self

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from rennet.config import Architecture
from rennet.errors import Error
from rennet.folder import SavedModel, open_model
from rennet.model.attention import AlignmentHead
from rennet.model.decoder import Decoded, Decoder
from rennet.model.encoder import Encoder
from rennet.model.linear import deferred_gradients
from rennet.plugins import Plugins, admit, with_plugins
from rennet.presets import resolve
from rennet.tokens.reserved import PAD


class Seq2Seq(nn.Module):
    """An encoder-decoder. Sentences end with the end symbol, 1, and are padded with 0."""

    def __init__(self, config: Architecture, source_pieces: int, target_pieces: int) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config, source_pieces)
        self.decoder = Decoder(config, target_pieces)
        self.aligner = AlignmentHead(config) if config.alignment_head else None

    @classmethod
    @with_plugins
    def from_preset(
        cls, preset: str, source_pieces: int, target_pieces: int, **settings: Any
    ) -> Self:
        """An untrained model. Keywords are the `[model]` settings; `attention` may be a class."""
        if own := admit(settings.get("attention", "")):
            settings["attention"] = own
        config = resolve({"preset": preset, "model": settings}).model
        return cls(config, source_pieces, target_pieces)

    @classmethod
    @with_plugins
    def from_folder(
        cls, path: str | PathLike[str] | None = None, *, plugin: Plugins | None = None
    ) -> Self:
        """A trained model, in evaluation mode. With no path, the bundled one."""
        return cls.from_saved(open_model(path))

    @classmethod
    def from_saved(cls, saved: SavedModel) -> Self:
        model = cls(saved.manifest.settings.model, len(saved.source), len(saved.target))
        model.load_arrays(saved.weights)
        return model.eval()

    def load_arrays(self, weights: Mapping[str, NDArray[Any]]) -> None:
        try:
            self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        except RuntimeError as error:
            if self.config.has_plugin:
                raise Error(
                    f"the model's weights do not fit {self.config.attention} as it is now. Give "
                    "the class as it was in training, or train again."
                ) from error
            raise Error("the model's weights do not fit the settings in its manifest.") from error

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}

    def forward(self, source: Tensor, target: Tensor) -> tuple[Tensor, Tensor | None]:
        """Teacher forcing, step by step: the reference that the faster paths are tested against.

        From source [B, S] and target [B, T], logits [B, T, V] and attention [B, A, T, S].
        """
        decoded, _ = self.force(source, target, plain=True)
        return self.decoder.logits(decoded.features), decoded.weights

    def force(
        self, source: Tensor, target: Tensor, *, plain: bool = False
    ) -> tuple[Decoded, Tensor | None]:
        """Teacher forcing by the fastest path for this wiring, and the alignment head's scores."""
        lengths = (source != PAD).sum(1)
        encoded, first = self.encoder(source, lengths)
        memory, state = self.decoder.start(encoded, lengths, first)
        embedded = self.decoder.embed(F.pad(target[:, :-1], (1, 0), value=PAD))
        if plain:
            return self.decoder.unroll(embedded, state, memory), None
        if self.decoder.is_stepwise:
            with deferred_gradients():
                decoded = self.decoder.unroll(embedded, state, memory)
        else:
            decoded = self.decoder(embedded, state, memory)
        if self.aligner is None:
            return decoded, None
        return decoded, self.aligner(embedded, decoded.features, encoded, lengths)
