import pytest
import torch
from torch.nn.functional import normalize

import rennet
from rennet.model import Attention, Seq2Seq
from rennet.model.trial import try_attention
from rennet.plugins import admit, with_plugins
from rennet.presets import resolve


@with_plugins
def tried(kind, **settings):
    notes, model = [], {"attention": admit(kind), "hidden_size": 64} | settings
    try_attention(resolve({"model": model}).model, notes.append)
    return notes


def scoring(formula):
    return type("Own", (Attention,), {"score": lambda _, q, k: formula(q, k)})


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (lambda q, k: k @ q.mT, r"gave \[2, 11, 3\].*must give a tensor of \[2, 3, 11\]"),
        (lambda q, k: (q @ k.mT).squeeze(), r"gave \[3, 11\]"),
        (lambda q, k: None, "gave NoneType"),
        (lambda q, k: q @ k, r"Own.score failed, at `.*q @ k.*` in line \d+. RuntimeError"),
        (lambda q, k: (q @ k.mT).log(), "gave NaN"),
        (lambda q, k: (q @ k.mT) / 0, "gave infinity"),
        (lambda q, k: (q @ k.mT * 0).sqrt(), "gradient of Own.score has NaN"),
        (lambda q, k: normalize(q) @ k.mT, "other queries"),
        (lambda q, k: (q @ k.mT).softmax(-1), "other keys"),
    ],
)
def test_a_slip_in_the_score_is_named(formula, message):
    with pytest.raises(rennet.Error, match=message):
        tried(scoring(formula))


def test_a_nan_is_found_where_only_the_wiring_brings_it():
    kind = scoring(lambda q, k: (q / q.norm(dim=-1, keepdim=True)) @ k.mT)
    assert tried(kind) == []
    with pytest.raises(rennet.Error, match=r"inside the model.*NaN"):
        tried(kind, wiring="before")  # its first query is the zero state


def test_a_slip_in_the_class_is_named():
    class Idle(scoring(lambda q, k: q @ k.mT)):
        def __init__(self, size):
            super().__init__()
            self.spare = torch.nn.Linear(size, size)

    class Greedy(Attention):
        def __init__(self, size, depth): ...

    class Orphan(Attention):
        def __init__(self): ...

    messages = {
        Idle: "Idle.spare.weight has no effect",
        Greedy: r"making Greedy\(64\) failed.*depth",
        Orphan: r"super\(\).__init__",
        torch.nn.Linear: "must be a subclass",
    }
    for kind, message in messages.items():
        with pytest.raises(rennet.Error, match=message):
            tried(kind)


def test_a_saturated_softmax_gets_a_note():
    assert "square root" in tried(scoring(lambda q, k: q @ k.mT))[0]
    assert tried(scoring(lambda q, k: q @ k.mT / 8)) == []


def test_padding_is_masked_whatever_the_score():
    model = Seq2Seq.from_preset("luong", 9, 9, attention=scoring(lambda q, k: q @ k.mT * 0))
    _, weights = model(torch.tensor([[5, 1, 0, 0]]), torch.tensor([[1]]))
    assert weights.flatten().tolist() == [0.5, 0.5, 0, 0]
