"""An attention of your own: `rennet train pairs.tsv -o mine --attention cosine.py:Cosine`."""

import torch
from torch.nn.functional import normalize

from rennet.model import Attention


class Cosine(Attention):
    """e = g cos(W q, h). A cosine stays between -1 and 1, so a learnt gain g sharpens it."""

    def __init__(self, size):
        super().__init__()
        self.query = torch.nn.Linear(size, size)
        self.gain = torch.nn.Parameter(torch.tensor(8.0))

    def score(self, query, keys):  # [B, T, H] and [B, S, H]
        return self.gain * normalize(self.query(query), dim=-1) @ normalize(keys, dim=-1).mT
