"""What one pass of the model over one sentence gives."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

END_MARK = "</s>"


class Token(NamedTuple):
    """A piece, and the characters `text[start:end]` that it stands for.

    The span leaves out the space before a piece. It is empty for the end mark, which lies at the
    end of the text.
    """

    label: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Sentence:
    """A hypothesis. Tokens and heads are filled in only where attention was asked for."""

    source: str  # as the model's text preparation left it
    text: str
    score: float  # log-probability, after the length and coverage penalties
    log_probs: NDArray[np.float32]  # [target], the end mark included
    source_tokens: tuple[Token, ...] = ()  # ends with the end mark
    target_tokens: tuple[Token, ...] = ()  # likewise
    heads: NDArray[np.float32] | None = None  # [head, target, source]; None without attention
