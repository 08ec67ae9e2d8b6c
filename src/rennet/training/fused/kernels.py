"""All that a training step does between its matrix products, each part in one pass over memory.

Sentences lie end to end, one row for each piece, with no padding. Sentence b has the rows from
`starts[b]` up to `starts[b + 1]`. Whatever goes into a product or comes out of one is a factor: it
is float32 or bfloat16, and has spare rows at its end. Everything else is float32.

Axes: N rows, H hidden size, K pieces of the output layer. `for_x` is the gradient for x.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rennet.training.fused.scalars import (
    ONE,
    TWO,
    ZERO,
    exp,
    inner,
    kernel,
    narrow,
    sigmoid,
    widen,
)

Array = NDArray[Any]

_EPSILON = np.float32(1e-5)  # that of PyTorch's layer norm


@kernel
def gather(x: Array, rows: Array, noise: Array, offsets: Array, out: Array, column: int) -> None:
    """Copy these rows of x into `out`, from a column on, through a dropout mask.

    Each row's mask is the stretch of `noise` that starts at its offset.
    """
    size = x.shape[1]
    for n in range(len(rows)):
        given, mask, written = x[rows[n]], noise[offsets[n] :], out[n, column:]
        for j in range(size):
            written[j] = narrow(given[j] * mask[j], out)


@kernel
def scatter(
    for_x: Array, rows: Array, noise: Array, offsets: Array, for_out: Array, column: int
) -> None:
    """Add the gradient of `gather` to `for_x`."""
    size = for_x.shape[1]
    for n in range(len(rows)):
        total, mask, given = for_x[rows[n]], noise[offsets[n] :], for_out[n, column:]
        for j in range(size):
            total[j] += widen(given[j]) * mask[j]


@inner
def _normalise(row: Array, norm: Array, out: Array) -> Any:
    """Standardise `row` in place, write its layer norm to `out`, and give 1 / its deviation."""
    size, total, squares = np.float32(len(row)), ZERO, ZERO
    for j in range(len(row)):
        total += row[j]
    mean = total / size
    for j in range(len(row)):
        squares += (row[j] - mean) * (row[j] - mean)
    inverse = ONE / np.sqrt(squares / size + _EPSILON)
    for j in range(len(row)):
        row[j] = (row[j] - mean) * inverse
        out[j] = row[j] * norm[0, j] + norm[1, j]
    return inverse


@inner
def _normalise_back(row: Array, inverse: Any, norm: Array, for_norm: Array, error: Array) -> None:
    """Turn the gradient for a layer norm's output into that for its input, in place."""
    size, total, along = np.float32(len(row)), ZERO, ZERO
    for j in range(len(row)):
        for_norm[0, j] += error[j] * row[j]
        for_norm[1, j] += error[j]
    for j in range(len(row)):
        error[j] *= norm[0, j]
        total += error[j]
        along += error[j] * row[j]
    total, along = total / size, along / size
    for j in range(len(row)):
        error[j] = (error[j] - total - row[j] * along) * inverse


@inner
def _hand_back(error: Array, for_product: Array, for_bias: Array) -> None:
    """The gradient for a product plus a bias is that for each."""
    for j in range(len(error)):
        for_bias[j] += error[j]
    for j in range(len(error)):
        for_product[j] = narrow(error[j], for_product)


@kernel
def norm_forward(
    x: Array, bias: Array, norm: Array, kept: Array, inverses: Array, y: Array
) -> None:
    """y = LayerNorm(x + bias). `norm` is [2, H]: its scale and its shift."""
    for n in range(len(y)):
        for j in range(len(bias)):
            kept[n, j] = widen(x[n, j]) + bias[j]
        inverses[n] = _normalise(kept[n], norm, y[n])


@kernel
def norm_backward(
    norm: Array,
    kept: Array,
    inverses: Array,
    error: Array,
    for_x: Array,
    for_bias: Array,
    for_norm: Array,
) -> None:
    for n in range(len(error)):
        _normalise_back(kept[n], inverses[n], norm, for_norm, error[n])
        _hand_back(error[n], for_x[n], for_bias)


@kernel
def qrnn_forward(
    gates: Array,  # [N, directions, 3, H / directions]: f, o and z, without their bias
    bias: Array,
    starts: Array,
    x: Array,
    norm: Array,
    cells: Array,  # [N, directions, H / directions]
    kept: Array,
    inverses: Array,
    y: Array,
) -> None:
    """y = LayerNorm(x + 2 σ(o) c), where c_t = σ(f) c_{t-1} + (1 - σ(f)) z.

    A second direction reads backwards.
    """
    _, directions, size = cells.shape
    c = np.empty(size, np.float32)
    for b in range(len(starts) - 1):
        for d in range(directions):
            for j in range(size):
                c[j] = 0
            for step in range(starts[b + 1] - starts[b]):
                n = starts[b + 1] - 1 - step if d else starts[b] + step
                residual, total = x[n, d * size :], kept[n, d * size :]
                for j in range(size):
                    f = sigmoid(widen(gates[n, d, 0, j]) + bias[d, 0, j])
                    z = widen(gates[n, d, 2, j]) + bias[d, 2, j]
                    c[j] = cells[n, d, j] = z + f * (c[j] - z)
                for j in range(size):
                    o = sigmoid(widen(gates[n, d, 1, j]) + bias[d, 1, j])
                    total[j] = residual[j] + TWO * o * c[j]
        for n in range(starts[b], starts[b + 1]):
            inverses[n] = _normalise(kept[n], norm, y[n])


@kernel
def qrnn_backward(
    gates: Array,
    bias: Array,
    starts: Array,
    norm: Array,
    cells: Array,
    kept: Array,
    inverses: Array,
    error: Array,
    for_bias: Array,
    for_norm: Array,
) -> None:
    """In place: `gates` becomes their gradient, and `error` goes from y to the residual path."""
    _, directions, size = cells.shape
    for_c, for_f = np.empty(size, np.float32), np.empty(size, np.float32)
    for_o, for_z = np.empty(size, np.float32), np.empty(size, np.float32)
    for b in range(len(starts) - 1):
        for n in range(starts[b], starts[b + 1]):
            _normalise_back(kept[n], inverses[n], norm, for_norm, error[n])
        for d in range(directions):
            for j in range(size):
                for_c[j] = 0
            for step in range(starts[b + 1] - starts[b]):
                n = starts[b] + step if d else starts[b + 1] - 1 - step
                for_h, c, given, shift = error[n, d * size :], cells[n, d], gates[n, d], bias[d]
                for j in range(size):
                    o = sigmoid(widen(given[1, j]) + shift[1, j])
                    for_o[j] = TWO * for_h[j] * o * (ONE - o) * c[j]
                    for_c[j] += TWO * for_h[j] * o
                for j in range(size):
                    f, z = (
                        sigmoid(widen(given[0, j]) + shift[0, j]),
                        widen(given[2, j]) + shift[2, j],
                    )
                    for_z[j] = for_c[j] * (ONE - f)
                    for_f[j] = for_z[j] * (c[j] - z)  # as c_t - z = σ(f) (c_{t-1} - z)
                    for_c[j] *= f
                _hand_back(for_f, given[0], for_bias[d, 0])
                _hand_back(for_o, given[1], for_bias[d, 1])
                _hand_back(for_z, given[2], for_bias[d, 2])


@inner
def _softmax(scores: Array, count: int) -> None:
    top, total = scores[0], ZERO
    for s in range(count):
        top = max(top, scores[s])
    for s in range(count):
        scores[s] = exp(scores[s] - top)
        total += scores[s]
    for s in range(count):
        scores[s] /= total


@inner
def _scores(query: Array, keys: Array, first: int, count: int, scale: Any, out: Array) -> None:
    """out [A, S] from one query [A, D] and a sentence's keys [N, A, D]."""
    for s in range(count):
        for a in range(query.shape[0]):
            total = ZERO
            for j in range(query.shape[1]):
                total += query[a, j] * keys[first + s, a, j]
            out[a, s] = total * scale


@inner
def _mix(weights: Array, values: Array, first: int, count: int, out: Array) -> None:
    """Add the weighted sum of a sentence's values [N, A, D] to out [A, D]."""
    for s in range(count):
        for a in range(out.shape[0]):
            weight = weights[a, s]
            for j in range(out.shape[1]):
                out[a, j] += weight * values[first + s, a, j]


@inner
def _spread(weights: Array, vector: Array, first: int, count: int, out: Array) -> None:
    """Add a vector [A, D] to each of a sentence's rows in out [N, A, D], by their weights."""
    for s in range(count):
        for a in range(vector.shape[0]):
            weight = weights[a, s]
            for j in range(vector.shape[1]):
                out[first + s, a, j] += weight * vector[a, j]


@kernel
def attention_forward(
    queries: Array,
    keys: Array,
    values: Array,
    starts: Array,
    sources: Array,
    weights: Array,
    context: Array,
) -> None:
    """Scaled dot attention. Vectors are [N, A heads, D], and the weights [N, A, longest source]."""
    scale = np.float32(queries.shape[2] ** -0.5)
    for b in range(len(starts) - 1):
        first, count = sources[b], sources[b + 1] - sources[b]
        for n in range(starts[b], starts[b + 1]):
            _scores(queries[n], keys, first, count, scale, weights[n])
            for a in range(queries.shape[1]):
                _softmax(weights[n, a], count)
            _mix(weights[n], values, first, count, context[n])


@kernel
def attention_backward(
    queries: Array,
    keys: Array,
    values: Array,
    starts: Array,
    sources: Array,
    weights: Array,
    error: Array,
    for_queries: Array,
    for_keys: Array,
    for_values: Array,
) -> None:
    scale, for_scores = np.float32(queries.shape[2] ** -0.5), np.empty_like(weights[0])
    for b in range(len(starts) - 1):
        first, count = sources[b], sources[b + 1] - sources[b]
        for n in range(starts[b], starts[b + 1]):
            _scores(error[n], values, first, count, scale, for_scores)
            for a in range(queries.shape[1]):
                mean = ZERO
                for s in range(count):
                    mean += weights[n, a, s] * for_scores[a, s]
                for s in range(count):
                    for_scores[a, s] = weights[n, a, s] * (for_scores[a, s] - mean)
            _spread(weights[n], error[n], first, count, for_values)
            _spread(for_scores, queries[n], first, count, for_keys)
            _mix(for_scores, keys, first, count, for_queries[n])


@kernel
def alignment_gradient(
    queries: Array,  # [links, 1, D]
    keys: Array,
    firsts: Array,  # for each link, the first row of its source sentence,
    counts: Array,  # that sentence's length,
    links: Array,  # and the position in it that the head should look at
    weight: float,
    for_queries: Array,
    for_keys: Array,
) -> None:
    """Of the alignment head's cross-entropy, times `weight`."""
    scale, scores = np.float32(queries.shape[2] ** -0.5), np.empty((1, len(keys)), np.float32)
    for n in range(len(links)):
        _scores(queries[n], keys, firsts[n], counts[n], scale, scores)
        _softmax(scores[0], counts[n])
        scores[0, links[n]] -= ONE
        for s in range(counts[n]):
            scores[0, s] *= scale * np.float32(weight)
        _spread(scores, queries[n], firsts[n], counts[n], for_keys)
        _mix(scores, keys, firsts[n], counts[n], for_queries[n])


@kernel
def output_gradient(
    logits: Array,
    bias: Array,
    targets: Array,
    copies: int,
    smoothing: float,
    consistency: float,
    for_bias: Array,
) -> float:
    """Turn logits [N, K] into the smoothed loss's gradient. Gives the negative log-likelihood.

    With two copies, rows n and N / 2 + n are one piece under two dropout masks, and each is also
    drawn towards the other's distribution.
    """
    pieces, count = len(bias), len(targets) // copies
    uniform, pull = np.float32(smoothing / pieces), np.float32(consistency)
    odds, inverses, loss = np.empty((copies, pieces), np.float32), np.empty(copies, np.float32), 0.0
    for n in range(count):
        y = targets[n]
        for copy in range(copies):
            row, total = logits[copy * count + n], ZERO
            own = widen(row[y]) + bias[y]
            for k in range(pieces):
                odds[copy, k] = exp(widen(row[k]) + bias[k] - own)
                total += odds[copy, k]
            inverses[copy] = ONE / total
            loss += math.log(total) if abs(own) < 1e30 else math.nan
        for copy in range(copies):
            row, other = logits[copy * count + n], copies - 1 - copy
            mine, theirs = (ONE + pull) * inverses[copy], pull * inverses[other]
            for k in range(pieces):
                error = mine * odds[copy, k] - theirs * odds[other, k] - uniform
                error -= np.float32(1 - smoothing) if k == y else ZERO
                for_bias[k] += error
                row[k] = narrow(error, logits)
    return loss


@kernel
def add_bias(x: Array, bias: Array, out: Array) -> None:
    for n in range(len(out)):
        for j in range(len(bias)):
            out[n, j] = widen(x[n, j]) + bias[j]


@kernel
def add(x: Array, total: Array) -> None:
    for j in range(len(total)):
        total[j] += widen(x[j])


@kernel
def sum_of_squares(x: Array) -> float:
    total = ZERO
    for j in range(len(x)):
        total += x[j] * x[j]
    return float(total)


@kernel
def nesterov(gradient: Array, momentum: Array, scale: float, beta: float) -> None:
    """Update the momentum, and turn the gradient into the direction that looks ahead."""
    old, new = np.float32(beta), np.float32((1 - beta) * scale)
    for j in range(len(gradient)):
        momentum[j] = old * momentum[j] + new * gradient[j]
        gradient[j] = old * momentum[j] + new * gradient[j]


@kernel
def adamw(weights: Array, gradient: Array, mean: Array, square: Array, settings: Array) -> None:
    """One update of flat arrays. It leaves the gradient at zero for the next step."""
    scale, beta1, beta2, keep, rate, correction = settings
    for j in range(len(weights)):
        g, gradient[j] = gradient[j] * scale, ZERO
        mean[j] = beta1 * mean[j] + (ONE - beta1) * g
        square[j] = beta2 * square[j] + (ONE - beta2) * g * g
        length = np.sqrt(square[j]) * correction + np.float32(1e-8)
        weights[j] = keep * weights[j] - rate * mean[j] / length
