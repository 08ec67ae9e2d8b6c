"""One recurrent encoder-decoder, whose cell, depth, direction, score and wiring are settings.

Axes: B sentences, S source positions, T target positions, E embedding size, H hidden size,
A attention heads, V target vocabulary.
"""

from rennet.errors import require_torch

require_torch("rennet.model")

from rennet.model.attention import (  # noqa: E402
    AdditiveAttention,
    Attention,
    DotAttention,
    GeneralAttention,
    MultiHeadAttention,
)
from rennet.model.seq2seq import Seq2Seq  # noqa: E402

__all__ = [
    "AdditiveAttention",
    "Attention",
    "DotAttention",
    "GeneralAttention",
    "MultiHeadAttention",
    "Seq2Seq",
]
