"""Trying a user's own attention on made-up sentences, so that a slip is named before training."""

from collections.abc import Callable

import torch
from torch import Tensor

from rennet import plugins
from rennet.config import Architecture
from rennet.errors import Error
from rennet.model.attention import Attention, file_of
from rennet.model.seq2seq import Seq2Seq
from rennet.tokens.reserved import END, PAD

_B, _T, _S = 2, 3, 11  # all different, so that a shape shows which axes were swapped
_PIECES = 50
_SATURATED = 0.6  # a row's largest weight, on average; even attention has 1 / S


def try_attention(config: Architecture, note: Callable[[str], None] | None = None) -> None:
    """Raises an Error if the class cannot work, and notes if it will learn slowly."""
    if not config.has_plugin:
        return
    kind = plugins.find(config.attention)
    name = kind.__name__
    with torch.random.fork_rng([]), plugins.users_code(f"{name}.score", file_of(kind)):
        torch.manual_seed(0)
        model = Seq2Seq(config, _PIECES, _PIECES).eval()
        attention, size = model.decoder.attention, config.hidden_size
        assert attention is not None
        query, encoded = torch.randn(_B, _T, size), torch.randn(_B, _S, size)
        _require_one_score_a_pair(attention, query, attention.remember(encoded).keys[:, 0], name)
        peak = _learn_once(model, attention, name)
    if note and peak > _SATURATED:
        note(
            f"{name}'s scores start far apart: one word gets {peak:.0%} of the attention before "
            "anything is learnt, and softmax then passes little gradient. Try dividing them by "
            f"the square root of the size ({size**0.5:.0f})."
        )


def _require_one_score_a_pair(attention: Attention, query: Tensor, keys: Tensor, name: str) -> None:
    """Training scores whole padded batches, and search one step. The two must agree."""

    def scores(b: int, t: int, s: int) -> Tensor:
        found = attention.score(query[:b, :t].clone(), keys[:b, :s].clone())
        if not (isinstance(found, Tensor) and found.shape == (b, t, s)):
            what = list(found.shape) if isinstance(found, Tensor) else type(found).__name__
            raise Error(
                f"{name}.score gave {what} for a query of {list(query[:b, :t].shape)} and keys of "
                f"{list(keys[:b, :s].shape)}. It must give a tensor of {[b, t, s]}: "
                "[sentences, target positions, source positions]."
            )
        _require_finite(found, f"{name}.score gave")
        return found

    whole = scores(_B, _T, _S)
    parts = {"sentences": (1, _T, _S), "queries": (_B, 1, _S), "keys": (_B, _T, 1)}
    for others, (b, t, s) in parts.items():
        if not torch.allclose(scores(b, t, s), whole[:b, :t, :s], rtol=1e-3, atol=1e-3):
            raise Error(
                f"{name}.score gives a query and a key another score when other {others} are "
                "beside them. Sum and normalise over the last axis alone (dim=-1), and leave the "
                "softmax to rennet."
            )


def _learn_once(model: Seq2Seq, attention: Attention, name: str) -> float:
    """A pass there and back on a padded batch. Gives the mean of each row's largest weight."""
    source, target = (torch.randint(END + 1, _PIECES, (_B, length)) for length in (_S, _S))
    source[1, -2:] = PAD
    with torch.enable_grad():
        logits, weights = model(source, target)
        _require_finite(weights, f"inside the model, {name}.score gave")
        logits.logsumexp(-1).sum().backward()
    for part, parameter in attention.named_parameters():
        if parameter.requires_grad and parameter.grad is None:
            raise Error(f"{name}.{part} has no effect on the score. Use it, or remove it.")
    for parameter in model.parameters():
        if parameter.grad is not None:
            _require_finite(parameter.grad, f"the gradient of {name}.score has")
    return float(weights.detach().amax(-1).mean())


def _require_finite(values: Tensor, subject: str) -> None:
    if not values.isfinite().all():
        raise Error(
            f"{subject} {'NaN' if values.isnan().any() else 'infinity'}. Look for a division, root "
            "or logarithm that can meet zero or a negative number: a query or a key can be all "
            "zeros. Masking is done for you."
        )
