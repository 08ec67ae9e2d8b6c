"""One decoder step as an ONNX graph. It follows `model/decoder.py` line for line."""

import numpy as np

from rennet.config import Architecture
from rennet.engines.onnx.encoder import (
    embed,
    memory_shapes,
    pooled,
    qrnn_gates,
    require_known,
    state_parts,
    with_positions,
)
from rennet.engines.onnx.graph import Graph, Int8Graph, Value, normed_reach
from rennet.engines.onnx.wire import FLOAT, INT64
from rennet.folder import Weights

_GROUP = 16  # pieces
_NEVER = -1e30  # the logit of those that fill the last group


def step_graph(
    config: Architecture,
    weights: Weights,
    *,
    int8: bool = False,
    whole: bool = False,
    steered: bool = False,
) -> bytes:
    """It gives the k best pieces, or with `whole` the probability of every piece.

    With `steered` it also gives the features that a memory needs.
    """
    require_known(config)
    g = (Int8Graph if int8 else Graph)("step", weights)
    parts, hidden = state_parts(config), config.hidden_size
    previous = g.input("previous", INT64, ["rows"])
    wanted = None if whole else g.input("wanted", INT64, ["rows"])
    state = g.split(g.op("Flatten", g.input("state", FLOAT, ["rows", parts, hidden])), parts)
    embedded = embed(g, config, "decoder", previous)
    features, attention = _decode(g, config, embedded, state)

    scores = logits(g, config, features)
    if wanted:
        _output_best(g, g.op("LogSoftmax", scores), wanted)
    else:
        g.output("probabilities", g.op("Softmax", scores), FLOAT, ["rows", "pieces"])
    next_state = g.op("Reshape", g.join(*state), [0, parts, hidden])
    g.output("next_state", next_state, FLOAT, ["rows", parts, hidden])
    if steered:
        g.output("features", features, FLOAT, ["rows", config.output_size])
    if attention:
        g.output(
            "attention", g.op("Squeeze", attention, [2]), FLOAT, ["rows", config.heads, "source"]
        )
    return g.serialise()


def _output_best(g: Graph, log_probs: Value, wanted: Value) -> None:
    best, pieces = best_pieces(g, log_probs, g.input("k", INT64, [1]))
    chosen = g.op("GatherElements", log_probs, g.op("Unsqueeze", wanted, [1]), axis=1)
    g.output("best_log_probs", best, FLOAT, ["rows", "k"])
    g.output("best_pieces", pieces, INT64, ["rows", "k"])
    g.output("wanted_log_probs", g.op("Squeeze", chosen, [1]), FLOAT, ["rows"])


def _decode(
    g: Graph, config: Architecture, embedded: Value, state: list[Value]
) -> tuple[Value, Value | None]:
    """The features before their norm, and the attention weights. Updates the list `state`."""
    context = weights = None
    if config.wiring == "before":
        context, weights = _attend(
            g, config, state[(config.decoder_layers - 1) * config.cell_parts]
        )
    s = _layer(g, config, 0, embedded, state[-1] if config.input_feeding else context, state)
    if config.wiring == "between":
        context, weights = _attend(g, config, s)
    for index in range(1, config.decoder_layers):
        s = _layer(g, config, index, s, context if config.wiring == "between" else None, state)
    if config.wiring == "after":
        context, weights = _attend(g, config, s)
        s = g.op("Tanh", g.linear(g.join(context, s), "decoder.readout"))
    elif config.wiring == "between":
        s = g.linear(g.join(s, context), "decoder.readout")
    elif config.deep_output:
        s = g.op("Max", *g.split(g.linear(g.join(s, context, embedded), "decoder.readout"), 2))
    if config.input_feeding:
        state[-1] = s
    return s, weights


def _layer(
    g: Graph, config: Architecture, index: int, x: Value, beside: Value | None, state: list[Value]
) -> Value:
    name = f"decoder.layers.{index}"
    parts = slice(index * config.cell_parts, (index + 1) * config.cell_parts)
    cell = {"lstm": _lstm, "gru": _gru, "qrnn": _qrnn}[config.cell]
    s, state[parts] = cell(g, f"{name}.recurrent", g.join(x, beside), *state[parts])
    s = g.op("Add", s, x) if config.is_residual(index) else s
    return g.layer_norm(s, f"{name}.norm") if config.layer_norm else s


def _qrnn(g: Graph, name: str, x: Value, *state: Value) -> tuple[Value, list[Value]]:
    f, o, z = qrnn_gates(g, name, x)
    c = pooled(g, state[0], f, z)
    return g.op("Mul", o, c), [c]


def _lstm(g: Graph, name: str, x: Value, *state: Value) -> tuple[Value, list[Value]]:
    weight = np.hstack([g.weight(f"{name}.rnn.weight_{of}_l0") for of in ("ih", "hh")])
    bias = g.weight(f"{name}.rnn.bias_ih_l0") + g.weight(f"{name}.rnn.bias_hh_l0")
    i, f, new, o = g.split(g.affine(g.join(x, g.within(state[0], 1)), weight, bias), 4)
    kept = g.op("Mul", g.op("Sigmoid", f), state[1])
    c = g.op("Add", kept, g.op("Mul", g.op("Sigmoid", i), g.op("Tanh", new)))
    h = g.op("Mul", g.op("Sigmoid", o), g.op("Tanh", c))
    return h, [h, c]


def _gru(g: Graph, name: str, x: Value, *state: Value) -> tuple[Value, list[Value]]:
    def gates(value: Value, of: str) -> list[Value]:
        weight, bias = (g.weight(f"{name}.rnn.{kind}_{of}_l0") for kind in ("weight", "bias"))
        return g.split(g.affine(value, weight, bias), 3)

    (x_reset, x_update, x_new), (h_reset, h_update, h_new) = gates(x, "ih"), gates(state[0], "hh")
    reset = g.op("Sigmoid", g.op("Add", x_reset, h_reset))
    update = g.op("Sigmoid", g.op("Add", x_update, h_update))
    new = g.op("Tanh", g.op("Add", x_new, g.op("Mul", reset, h_new)))
    h = pooled(g, state[0], update, new)
    return h, [h]


def _attend(
    g: Graph, config: Architecture, query: Value
) -> tuple[Value, Value] | tuple[None, None]:
    """The context [R, H] and the weights [R, A, 1, S]."""
    if config.attention == "none":
        return None, None
    sentence = g.input("sentence", INT64, ["rows"])
    keys, values, padding = (
        g.op("Gather", g.input(name, FLOAT, shape), sentence)
        for name, shape in memory_shapes(config).items()
    )
    weights = g.op("Softmax", g.op("Add", _score(g, config, query, keys), padding))
    context = g.op("Flatten", g.op("MatMul", weights, values))
    return g.within(context, _context_reach(g, config)), weights


def _context_reach(g: Graph, config: Architecture) -> float | None:
    """A context is a mean of values, which here are a projection of normed vectors."""
    if config.heads == 1 or not config.layer_norm:
        return None
    norm, value = f"encoder.layers.{config.encoder_layers - 1}.norm", "decoder.attention.value"
    weight = g.weight(f"{value}.weight")
    spread = np.linalg.norm(weight * g.weight(f"{norm}.weight"), axis=1)
    mean = (weight * g.weight(f"{norm}.bias")).sum(1) + g.weight(f"{value}.bias")
    return float(np.max(normed_reach(len(weight)) * spread + np.abs(mean)))


def _score(g: Graph, config: Architecture, query: Value, keys: Value) -> Value:
    if config.heads > 1:
        query = with_positions(g, query, g.input("position", INT64, [1]), config.hidden_size)
    if config.heads > 1 or config.attention != "dot":
        scale = (config.hidden_size // config.heads) ** -0.5 if config.heads > 1 else 1.0
        query = g.linear(query, "decoder.attention.query", scale)
    if config.attention == "additive":
        hidden = g.op("Tanh", g.op("Add", keys, g.op("Unsqueeze", query, [1, 2])))
        scores = g.op("MatMul", hidden, g.weight("decoder.attention.v")[:, None])
    else:
        scores = g.op("MatMul", keys, g.op("Reshape", query, [0, config.heads, -1, 1]))
    return g.op("Reshape", scores, [0, 0, 1, -1])  # from [R, A, S, 1]


def logits(g: Graph, config: Architecture, features: Value) -> Value:
    """[R, V], with V filled up to whole groups."""
    weight = g.weight("decoder.embedding.weight" if config.tied else "decoder.output.weight")
    bias = g.weight("decoder.output.bias")
    weight = weight - weight.mean(0, dtype=np.float32)  # softmax ignores what all rows share
    if config.layer_norm:  # its scale and shift go into the weights, so the input's size is known
        features = g.op("LayerNormalization", features, np.ones(config.output_size), axis=-1)
        bias = bias + np.einsum("vh,h->v", weight, g.weight("decoder.norm.bias"))
        weight = weight * g.weight("decoder.norm.weight")
        g.within(features, normed_reach(config.output_size))
    spare = -len(bias) % _GROUP
    weight, bias = np.pad(weight, [(0, spare), (0, 0)]), np.append(bias, [_NEVER] * spare)
    return g.affine(features, weight, bias)


def best_pieces(g: Graph, log_probs: Value, k: Value) -> tuple[Value, Value]:
    """TopK at a quarter of its cost: the k best lie in the k groups that have the highest peaks."""
    groups = -(-len(g.weight("decoder.output.bias")) // _GROUP)
    peaks = g.op("ReduceMax", g.op("Reshape", log_probs, [0, _GROUP, groups]), [1], keepdims=0)
    _, chosen = g.ops("TopK", 2, peaks, g.op("Min", k, [groups]))
    members = g.op("Add", g.op("Unsqueeze", chosen, [2]), np.arange(_GROUP) * groups)
    members = g.op("Flatten", members)  # [R, k x group]
    best, places = g.ops("TopK", 2, g.op("GatherElements", log_probs, members, axis=1), k)
    return best, g.op("GatherElements", members, places, axis=1)
