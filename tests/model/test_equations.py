"""The models against their equations, written again in NumPy for one unpadded sentence."""

import numpy as np
import pytest
import torch

from rennet.model import AdditiveAttention, Seq2Seq

H, SOURCE, TARGET = 8, [5, 9, 3, 7, 1], [4, 8, 6, 1]
SCORES = ["none", "dot", "general", "additive"]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(e):
    return np.exp(e) / np.exp(e).sum(-1, keepdims=True)


def cat(*parts):
    return np.concatenate(parts, -1)


def sinusoid(t):
    angles = np.multiply.outer(t, 10_000 ** (-np.arange(H // 2) / (H // 2)))
    return cat(np.sin(angles), np.cos(angles))


class Paper:
    """A model's weights, and the building blocks of the papers."""

    def __init__(self, preset, **settings):
        torch.manual_seed(0)
        sizes = {"embedding_size": H, "hidden_size": H}
        self.model = Seq2Seq.from_preset(preset, 10, 10, **sizes, **settings).double().eval()
        for parameter in self.model.parameters():
            torch.nn.init.normal_(parameter, std=0.5)
        self.w, self.config = self.model.arrays(), self.model.config
        self.x = self.w["encoder.embedding.weight"][SOURCE]
        self.y = self.w["decoder.embedding.weight"][[0, *TARGET[:-1]]]

    def linear(self, name, x):
        return x @ self.w[f"{name}.weight"].T + self.w.get(f"{name}.bias", 0)

    def cell(self, name, x, state):
        (h, c), w = state, {k.split(".")[-1]: v for k, v in self.w.items() if k.startswith(name)}
        wx, uh = w["weight_ih_l0"] @ x + w["bias_ih_l0"], w["weight_hh_l0"] @ h + w["bias_hh_l0"]
        if self.config.cell == "lstm":
            i, f, g, o = np.split(wx + uh, 4)
            c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
            return sigmoid(o) * np.tanh(c), c
        (xr, xz, xn), (hr, hz, hn) = np.split(wx, 3), np.split(uh, 3)
        z = sigmoid(xz + hz)
        return (1 - z) * np.tanh(xn + sigmoid(xr + hr) * hn) + z * h, c

    def read(self, layer, xs, both=False):
        """One encoder layer's outputs, and its last (h, c)."""
        outputs, lasts = [], []
        for direction, order in enumerate([1, -1] if both else [1]):
            state, hs = np.zeros((2, H // 2 if both else H)), []
            for x in xs[::order]:
                state = self.cell(f"encoder.layers.{layer}.directions.{direction}", x, state)
                hs.append(state[0])
            outputs.append(np.array(hs[::order]))
            lasts.append(np.array(state))
        return cat(*outputs), cat(*lasts)

    def step(self, layer, x, states):
        states[layer] = self.cell(f"decoder.layers.{layer}.recurrent", x, states[layer])
        return states[layer][0]

    def attend(self, q, h):
        name = "decoder.attention"
        match self.config.attention:
            case "none":
                return np.zeros(0), None
            case "dot":
                e = h @ q
            case "general":
                e = h @ self.linear(f"{name}.query", q)
            case "additive":  # as v . tanh(W [q; h] + b)
                w = cat(self.w[f"{name}.query.weight"], self.w[f"{name}.key.weight"])
                b, v = self.w[f"{name}.key.bias"], self.w[f"{name}.v"]
                e = np.array([v @ np.tanh(w @ cat(q, h_j) + b) for h_j in h])
        return softmax(e) @ h, softmax(e)

    def agrees(self, steps):
        """`steps` holds each target position's logits and attention."""
        logits, weights = self.model(torch.tensor([SOURCE]), torch.tensor([TARGET]))
        np.testing.assert_allclose(logits[0].detach(), [step[0] for step in steps], atol=1e-9)
        if self.config.attention == "none":
            return weights is None
        expected = np.reshape([step[1] for step in steps], (len(TARGET), -1, len(SOURCE)))
        return np.allclose(weights[0].detach().transpose(0, 1), expected, atol=1e-9)


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize(
    ("preset", "cell", "both"),
    [
        ("tutorial", "gru", False),
        ("textbook", "gru", True),
        ("textbook", "lstm", False),
        ("textbook", "lstm", True),
    ],
)
def test_attention_before_the_rnn(preset, cell, both, score):
    p = Paper(preset, cell=cell, attention=score, bidirectional="all" if both else "none")
    h, states, steps = p.x, [], []
    for layer in range(p.config.encoder_layers):
        h, last = p.read(layer, h, both)
        states.append(last)
    for y in p.y:
        c, a = p.attend(states[-1][0], h)
        s = cat(y, c)
        for layer in range(len(states)):
            s = p.step(layer, s, states)
        steps.append((p.linear("decoder.output", s), a))
    assert p.agrees(steps)


def test_bahdanau():
    p, steps = Paper("bahdanau"), []
    h, _ = p.read(0, p.x, both=True)
    states = [(np.tanh(p.linear("encoder.bridge", h[0, H // 2 :])), None)]
    for y in p.y:
        c, a = p.attend(states[0][0], h)
        s = p.step(0, cat(y, c), states)
        maxout = p.linear("decoder.readout", cat(s, c, y)).reshape(2, -1).max(0)
        steps.append((p.linear("decoder.output", maxout), a))
    assert p.agrees(steps)


@pytest.mark.parametrize(
    ("score", "feeding"), [(s, False) for s in SCORES] + [(s, True) for s in SCORES[1:]]
)
def test_luong_attention_after_the_rnn(score, feeding):
    p, steps = Paper("luong", attention=score, input_feeding=feeding), []
    h, bottom = p.read(0, p.x)
    h, top = p.read(1, h)
    states, attentional = [bottom, top], np.zeros(H)
    for y in p.y:
        s = p.step(1, p.step(0, cat(y, attentional) if feeding else y, states), states)
        c, a = p.attend(s, h)
        attentional = np.tanh(p.w["decoder.readout.weight"] @ cat(c, s))
        steps.append((p.linear("decoder.output", attentional), a))
    assert p.agrees(steps)


@pytest.mark.parametrize("score", SCORES)
def test_gnmt_attention_between_the_layers(score):
    p, steps = Paper("gnmt", attention=score), []
    h, _ = p.read(0, p.x, both=True)
    for layer in (1, 2, 3):
        output, last = p.read(layer, h)
        h = h + output
    first = np.tanh(p.linear("encoder.bridge", last[0])) if score == "none" else np.zeros(8 * H)
    states = list(first.reshape(4, 2, H))
    for y in p.y:
        s = p.step(0, y, states)
        c, a = p.attend(s, h)
        for layer in (1, 2, 3):
            s = s + p.step(layer, cat(s, c), states)
        steps.append((p.linear("decoder.output", p.linear("decoder.readout", cat(s, c))), a))
    assert p.agrees(steps)


def test_fast():
    p = Paper("fast", heads=2)

    def qrnn(name, xs):
        c, hs = 0, []
        for f, o, z in (np.split(p.linear(f"{name}.gates", x), 3) for x in xs):
            c = sigmoid(f) * c + (1 - sigmoid(f)) * z
            hs.append(2 * sigmoid(o) * c)
        return np.array(hs)

    def norm(name, x):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return x * p.w[f"{name}.norm.weight"] + p.w[f"{name}.norm.bias"]

    h, y = p.x * H**0.5, p.y * H**0.5
    for layer in ("encoder.layers.0", "encoder.layers.1"):
        both = qrnn(f"{layer}.directions.0", h), qrnn(f"{layer}.directions.1", h[::-1])[::-1]
        h = norm(layer, h + cat(*both))
    keys = p.linear("decoder.attention.key", h + sinusoid(np.arange(len(h)))).reshape(-1, 2, H // 2)
    values = p.linear("decoder.attention.value", h).reshape(-1, 2, H // 2)
    s = norm("decoder.layers.0", y + qrnn("decoder.layers.0.recurrent", y))
    q = p.linear("decoder.attention.query", s + sinusoid(np.arange(len(s)))).reshape(-1, 2, H // 2)
    a = softmax(np.einsum("tad,jad->taj", q, keys) / (H // 2) ** 0.5)
    c = np.einsum("taj,jad->tad", a, values).reshape(-1, H)
    s = norm("decoder.layers.1", s + qrnn("decoder.layers.1.recurrent", cat(s, c)))
    features = norm("decoder", p.linear("decoder.readout", cat(s, c)))
    logits = features @ p.w["decoder.embedding.weight"].T + p.w["decoder.output.bias"]
    assert p.agrees(list(zip(logits, a, strict=True)))


def test_an_attention_module_stands_alone_and_shows_its_weights_before_dropout():
    attention = AdditiveAttention(H, dropout=0.5).train()
    context, weights = attention(torch.randn(2, 3, H), torch.randn(2, 5, H), torch.tensor([5, 2]))
    context.sum().backward()
    assert context.shape == (2, 3, H)
    assert torch.allclose(weights.sum(-1), torch.ones(2, 1, 3))
    assert not weights[1, :, :, 2:].any()
    assert attention.v.grad.any()
