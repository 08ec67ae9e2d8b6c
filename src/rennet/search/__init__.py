"""Beam search, pruning and batching. It knows a model only by `start` and `step`."""
