"""The end of a step's graph: from features to log-probabilities, and to the best of them."""

import numpy as np

from rennet.config import Architecture
from rennet.engines.builder import Graph, Value, normed_reach

_GROUP = 16  # pieces
_NEVER = -1e30  # the logit of those that fill the last group


def log_probabilities(g: Graph, config: Architecture, features: Value) -> Value:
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
    return g.op("LogSoftmax", g.affine(features, weight, bias))


def best_pieces(g: Graph, log_probs: Value, k: Value) -> tuple[Value, Value]:
    """TopK at a quarter of its cost: the k best lie in the k groups that have the highest peaks."""
    groups = -(-len(g.weight("decoder.output.bias")) // _GROUP)
    peaks = g.op("ReduceMax", g.op("Reshape", log_probs, [0, _GROUP, groups]), [1], keepdims=0)
    _, chosen = g.ops("TopK", 2, peaks, g.op("Min", k, [groups]))
    members = g.op("Add", g.op("Unsqueeze", chosen, [2]), np.arange(_GROUP) * groups)
    members = g.op("Flatten", members)  # [R, k x group]
    best, places = g.ops("TopK", 2, g.op("GatherElements", log_probs, members, axis=1), k)
    return best, g.op("GatherElements", members, places, axis=1)
