"""The forward and backward pass of the `fast` model over some pairs, on one thread.

Each layer's method computes its output, and pushes the function that will compute its gradients.
`Pass.run` follows `model/encoder.py` and `model/decoder.py` line for line.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import torch

from rennet.config import Architecture, DropoutPlace
from rennet.folder import Weights
from rennet.model.attention import with_positions
from rennet.tokens.ragged import Ragged
from rennet.tokens.reserved import PAD
from rennet.tokens.tokenizer import EncodedPairs
from rennet.tokens.word_links import UNLINKED
from rennet.training.fused import kernels
from rennet.training.fused.kernels import Array
from rennet.training.loss import ALIGNMENT_WEIGHT

NOISE = 1 << 14  # numbers from which a step's dropout masks are cut
_MULTIPLE = 32  # oneDNN compiles a product for each shape, so factors have few shapes


@dataclass(eq=False)
class _Value:
    """Vectors [N, H], and the sum of the gradients that have come back for them."""

    data: Array

    @cached_property
    def gradient(self) -> Array:
        return np.zeros_like(self.data)


class _Part(NamedTuple):
    """Some columns of a product's input."""

    value: _Value
    rows: Array | None = None  # all, in order
    positions: Array | None = None  # vectors to add


class RowGradients(NamedTuple):
    """The gradient for some rows of an embedding, as the arguments of `kernels.scatter`."""

    rows: Array
    noise: Array
    offsets: Array
    gradient: Array


class StepSettings(NamedTuple):
    """What all the passes of one step share."""

    config: Architecture
    weights: Weights
    in_bfloat16: bool
    smoothing: float
    consistency: float  # above 0, each pair is seen under two dropout masks
    pieces: Array  # those that the output layer scores, in rising order
    log_chances: Array  # that each had of being among them


class Pass:
    def __init__(self, step: StepSettings, data: EncodedPairs, chance: np.random.Generator) -> None:
        self._step, self._config, self._weights = step, step.config, step.weights
        self._copies, self._chance = 2 if step.consistency else 1, chance
        self._data = data.only(np.tile(np.arange(len(data)), self._copies))
        self._kind = np.uint16 if step.in_bfloat16 else np.float32
        self._backward: list[Callable[[], None]] = []
        rate, size = step.config.dropout, step.config.hidden_size
        self._noise = (chance.random(NOISE + size, np.float32) >= rate) / np.float32(1 - rate)
        self._ones = np.ones(max(size, 64), np.float32)
        self.gradients: dict[str, Array] = {}  # of the loss, summed over both copies
        self.embedding_gradients: dict[str, list[RowGradients]] = {"encoder": [], "decoder": []}
        self.bias_gradient = np.zeros(len(step.pieces), np.float32)

    def run(self) -> float:
        """Fill in the gradients. Gives the negative log-likelihood of the pairs."""
        config, source, target = self._config, self._data.source, self._data.target
        x = self._embed("encoder", source.values, source, "source")
        for index in range(config.encoder_layers):
            x = self._dropped(x, source) if index else x
            name = f"encoder.layers.{index}"
            cells = [f"{name}.directions.{direction}" for direction in (0, 1)]
            x = self._qrnn(name, cells, x, [_Part(x)], source, None)
        encoded = _Part(x, positions=self._positions(source))

        previous = np.roll(target.values, 1)
        previous[target.starts] = PAD
        s = embedded = self._embed("decoder", previous, target, "target")
        name = "decoder.layers.0"
        s = self._qrnn(name, [f"{name}.recurrent"], s, [_Part(s)], target, None)
        context = self._attend(s, encoded)
        for index in range(1, config.decoder_layers):
            name, parts = f"decoder.layers.{index}", [_Part(s), _Part(context)]
            s = self._qrnn(name, [f"{name}.recurrent"], s, parts, target, "layers")
        features = self._read_out(s, context)

        if config.alignment_head and self._data.links:
            self._align(embedded, features, encoded, self._data.links)
        loss = self._output(features)
        while self._backward:
            self._backward.pop()()
        return loss / self._copies

    def _embed(self, side: str, pieces: Array, text: Ragged, place: DropoutPlace) -> _Value:
        table, rows = self._weights[f"{side}.embedding.weight"], pieces.astype(np.int64)
        noise, offsets = self._mask(place, text)
        noise = noise * np.float32(table.shape[1] ** 0.5)
        x = _Value(np.empty((len(rows), table.shape[1]), np.float32))
        kernels.gather(table, rows, noise, offsets, x.data, 0)
        self.embedding_gradients[side].append(RowGradients(rows, noise, offsets, x.gradient))
        return x

    def _dropped(self, x: _Value, text: Ragged) -> _Value:
        y, how = (
            _Value(np.empty_like(x.data)),
            (np.arange(len(x.data)), *self._mask("layers", text)),
        )
        kernels.gather(x.data, *how, y.data, 0)
        self._backward.append(lambda: kernels.scatter(x.gradient, *how, y.gradient, 0))
        return y

    def _qrnn(
        self,
        name: str,
        cells: list[str],
        x: _Value,
        parts: list[_Part],
        text: Ragged,
        place: DropoutPlace | None,
    ) -> _Value:
        """A whole layer: dropout, gates, scan, residual path and layer norm."""
        gates = self._product([f"{cell}.gates" for cell in cells], parts, text, place)
        count, shape = len(x.data), (len(cells), 3, x.data.shape[1] // len(cells))
        biases = [f"{cell}.gates.bias" for cell in cells]
        (bias, for_bias), (norm, for_norm) = self._stacked(biases), self._norm(f"{name}.norm")
        given = gates.reshape(-1, *shape), bias.reshape(shape), _edges(text)
        c = np.empty((count, *shape[::2]), np.float32)
        kept = c, np.empty_like(x.data), np.empty(count, np.float32)
        y = _Value(np.empty_like(x.data))
        kernels.qrnn_forward(*given, x.data, norm, *kept, y.data)

        def backward() -> None:
            kernels.qrnn_backward(
                *given, norm, *kept, y.gradient, for_bias.reshape(shape), for_norm
            )
            x.gradient += y.gradient

        self._backward.append(backward)
        return y

    def _attend(self, query: _Value, encoded: _Part) -> _Value:
        source, target, name = self._data.source, self._data.target, "decoder.attention"
        inputs = (
            self._linear(f"{name}.query", [_Part(query, positions=self._positions(target))]),
            self._linear(f"{name}.key", [encoded]),
            self._linear(f"{name}.value", [_Part(encoded.value)]),
        )
        heads, context = self._config.heads, _Value(np.zeros_like(query.data))
        weights = np.empty((len(query.data), heads, source.lengths.max()), np.float32)
        given = *(_by_head(x.data, heads) for x in inputs), _edges(target), _edges(source), weights
        kernels.attention_forward(*given, _by_head(context.data, heads))
        gradients = (_by_head(x.gradient, heads) for x in (context, *inputs))
        self._backward.append(lambda: kernels.attention_backward(*given, *gradients))
        return context

    def _read_out(self, s: _Value, context: _Value) -> _Value:
        x = self._product(
            ["decoder.readout"], [_Part(s), _Part(context)], self._data.target, "output"
        )
        (bias, for_bias), (norm, for_norm) = (
            self._stacked(["decoder.readout.bias"]),
            self._norm("decoder.norm"),
        )
        y, kept = (
            _Value(np.empty_like(s.data)),
            (np.empty_like(s.data), np.empty(len(s.data), np.float32)),
        )
        kernels.norm_forward(x, bias[0], norm, *kept, y.data)
        self._backward.append(
            lambda: kernels.norm_backward(norm, *kept, y.gradient, x, for_bias[0], for_norm)
        )
        return y

    def _align(self, embedded: _Value, features: _Value, encoded: _Part, links: Ragged) -> None:
        """Only the pieces that have a link get a query. The end symbol has none."""
        source, target = self._data.source, self._data.target
        linked = links.values != UNLINKED
        linked[target.starts + target.lengths - 1] = False
        (rows,) = linked.nonzero()
        parts = [_Part(embedded, rows + 1), _Part(features, rows + 1), _Part(features, rows)]
        inputs = self._linear("aligner.query", parts), self._linear("aligner.key", [encoded])
        sentences = np.repeat(np.arange(len(target)), target.lengths)[rows]
        kernels.alignment_gradient(
            *(_by_head(x.data, 1) for x in inputs),
            source.starts[sentences],
            source.lengths[sentences],
            links.values[rows].astype(np.int64),
            ALIGNMENT_WEIGHT,
            *(_by_head(x.gradient, 1) for x in inputs),
        )

    def _output(self, features: _Value) -> float:
        step, pieces = self._step, self._step.pieces
        table = _Value(self._weights["decoder.embedding.weight"])
        weight, _ = self._factor([_Part(table, pieces)], multiple=2 * _MULTIPLE)
        x, backward = self._factor([_Part(features)])
        logits = _multiply(x, weight.T)
        bias = self._weights["decoder.output.bias"][pieces] - step.log_chances
        targets = np.searchsorted(pieces, self._data.target.values)
        loss = kernels.output_gradient(
            logits,
            bias,
            targets,
            self._copies,
            step.smoothing,
            step.consistency,
            self.bias_gradient,
        )
        backward(_multiply(logits, weight))
        unmasked = self._ones, np.zeros(len(pieces), np.int64)
        self.embedding_gradients["decoder"].append(
            RowGradients(pieces, *unmasked, _multiply(logits.T, x))
        )
        return loss

    def _linear(self, name: str, parts: list[_Part]) -> _Value:
        """With its bias if it has one, and in float32."""
        x, first = self._product([name], parts), parts[0]
        count = len(first.value.data if first.rows is None else first.rows)
        y = _Value(np.empty((count, x.shape[1]), np.float32))
        biased = f"{name}.bias" in self._weights
        bias, for_bias = (
            self._stacked([f"{name}.bias"]) if biased else np.zeros((2, 1, x.shape[1]), np.float32)
        )
        kernels.add_bias(x, bias[0], y.data)

        def backward() -> None:
            y.gradient.sum(0, out=for_bias[0])
            kernels.gather(
                y.gradient, np.arange(count), self._ones, np.zeros(count, np.int64), x, 0
            )

        self._backward.append(backward)
        return y

    def _product(
        self,
        names: list[str],
        parts: list[_Part],
        text: Ragged | None = None,
        place: DropoutPlace | None = None,
    ) -> Array:
        """The parts side by side, times these layers' weights. Write its gradient over it."""
        x, backward = self._factor(parts, text, place)
        weight = _stored(
            torch.cat([torch.from_numpy(self._weights[f"{n}.weight"]) for n in names]), self._kind
        )
        y = _multiply(x, weight.T)

        def both_ways() -> None:
            backward(_multiply(y, weight))
            gradients = np.split(_multiply(y.T, x), len(names))
            self.gradients.update({f"{n}.weight": g for n, g in zip(names, gradients, strict=True)})

        self._backward.append(both_ways)
        return y

    def _factor(
        self,
        parts: list[_Part],
        text: Ragged | None = None,
        place: DropoutPlace | None = None,
        multiple: int = _MULTIPLE,
    ) -> tuple[Array, Callable[[Array], None]]:
        """The parts side by side after dropout, and the function that hands their gradient back."""
        size = self._config.hidden_size
        rows = [np.arange(len(p.value.data)) if p.rows is None else p.rows for p in parts]
        count = len(rows[0])
        unmasked = self._ones, np.zeros(count, np.int64)
        masks = [self._mask(place, text) if place and text else unmasked for _ in parts]
        out = np.empty((count + -count % multiple, len(parts) * size), self._kind)
        out[count:] = 0
        for at, (value, _, positions) in enumerate(parts):
            x = value.data if positions is None else value.data + positions
            kernels.gather(x, rows[at], *masks[at], out, at * size)

        def backward(error: Array) -> None:
            for at, part in enumerate(parts):
                kernels.scatter(part.value.gradient, rows[at], *masks[at], error, at * size)

        return out, backward

    def _mask(self, place: DropoutPlace, text: Ragged) -> tuple[Array, Array]:
        """The noise, and for each row where its mask starts in that."""
        if place not in self._config.dropout_on:
            return self._ones, np.zeros(len(text.values), np.int64)
        if self._config.dropout_mask == "sentence":
            return self._noise, np.repeat(
                self._chance.integers(NOISE, size=len(text)), text.lengths
            )
        return self._noise, self._chance.integers(NOISE, size=len(text.values))

    def _stacked(self, names: Sequence[str]) -> tuple[Array, Array]:
        """Some vectors of weights as the rows of one array, and an array for their gradients."""
        weights = np.stack([self._weights[name] for name in names])
        gradients = np.zeros_like(weights)
        self.gradients.update(zip(names, gradients, strict=True))
        return weights, gradients

    def _norm(self, name: str) -> tuple[Array, Array]:
        return self._stacked([f"{name}.weight", f"{name}.bias"])

    def _positions(self, text: Ragged) -> Array:
        table = _sinusoids(1 << int(text.lengths.max()).bit_length(), self._config.hidden_size)
        return table[np.arange(len(text.values)) - np.repeat(text.starts, text.lengths)]


@cache
def _sinusoids(count: int, size: int) -> Array:
    return with_positions(torch.zeros(1, count, size))[0].numpy()


def _edges(text: Ragged) -> Array:
    return np.append(text.starts, len(text.values))


def _by_head(x: Array, heads: int) -> Array:
    return x.reshape(len(x), heads, x.shape[1] // heads)


def _as_tensor(factor: Array) -> torch.Tensor:
    tensor = torch.from_numpy(factor)
    return tensor.view(torch.bfloat16) if factor.dtype == np.uint16 else tensor


def _stored(tensor: torch.Tensor, kind: type) -> Array:
    return (tensor.bfloat16().view(torch.uint16) if kind is np.uint16 else tensor).numpy()


def _multiply(left: Array, right: Array) -> Array:
    out = np.empty((len(left), right.shape[1]), left.dtype)
    torch.mm(_as_tensor(left), _as_tensor(right), out=_as_tensor(out))
    return out
