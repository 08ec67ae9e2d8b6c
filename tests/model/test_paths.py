"""The tuned training path and both engines against the plain decoder, for every kind of model."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional as F

from rennet import Error
from rennet.config import Search
from rennet.engines.onnx.decoder import step_graph
from rennet.engines.onnx.encoder import start_graph
from rennet.engines.onnx.engine import OnnxEngine
from rennet.engines.protocol import Rows
from rennet.engines.pytorch import TorchEngine
from rennet.model import Seq2Seq
from rennet.model.cells import QuasiRecurrent
from rennet.model.linear import bfloat16_linear
from rennet.presets import PRESETS
from rennet.search.beam import SearchInput, beam_search
from rennet.tokens.ragged import Ragged
from rennet.tokens.reserved import END, PAD
from rennet.training.loss import Batch, Objective

PIECES = 12
KINDS = [(p, {"attention": a}) for p in PRESETS for a in ("none", "dot", "general", "additive")] + [
    ("textbook", {"cell": "lstm", "bidirectional": "all"}),
    ("luong", {"input_feeding": False, "first_state": "learned", "bidirectional": "bottom"}),
    ("luong", {"heads": 2, "attention": "dot", "layer_norm": True, "tied": True}),
    ("bahdanau", {"heads": 2, "attention": "dot", "residual": "all", "decoder_layers": 2}),
    ("fast", {"cell": "lstm", "decoder_layers": 2, "dropout_mask": "sentence"}),
    ("fast", {"decoder_layers": 2, "bidirectional": "bottom", "first_state": "copy"}),
    ("bahdanau", {"cell": "qrnn"}),
    ("fast", {"cell": "gru", "encoder_layers": 2, "decoder_layers": 3}),
]
SOURCES = [[3, 4, END], [5, 6, 7, 8, 9, 10, 11, 3, END], [END], [9, 9, 4, 5, END]]
TARGETS = [[7, 8, 9, 10, 11, END], [4, END], [5, 5, END], [END]]
every_kind = pytest.mark.parametrize(("preset", "settings"), KINDS, ids=str)
sentence = st.lists(st.integers(2, PIECES - 1), max_size=20).map(lambda pieces: [*pieces, END])


def make(preset, settings=None):
    torch.manual_seed(0)
    model = Seq2Seq.from_preset(
        preset, PIECES, PIECES, embedding_size=8, hidden_size=8, **settings or {}
    )
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return model.eval()


def batch_of(source, target):
    return Batch(source, target, None, target.flatten().nonzero()[:, 0])


def padded(rows):
    return torch.from_numpy(Ragged.of(rows).padded(np.arange(len(rows))))


def gradients(loss, model):
    return torch.autograd.grad(loss, list(model.parameters()), materialize_grads=True)


@every_kind
def test_tuned_path_has_the_plain_loss_and_gradients(preset, settings, monkeypatch):
    monkeypatch.setattr("rennet.training.loss._CPU_ROWS", 5)
    model, source, target = make(preset, settings), padded(SOURCES), padded(TARGETS)
    logits = model(source, target)[0].transpose(1, 2)
    plain = F.cross_entropy(logits, target, ignore_index=PAD, label_smoothing=0.1, reduction="sum")
    unsmoothed = F.cross_entropy(logits, target, ignore_index=PAD, reduction="sum")
    tuned = Objective(model, 0.1)(batch_of(source, target))
    torch.testing.assert_close(tuned, (plain, unsmoothed))
    torch.testing.assert_close(
        gradients(tuned[0] / 3, model), gradients(plain / 3, model), atol=1e-4, rtol=1e-4
    )


@pytest.mark.parametrize("backward", [False, True])
def test_a_qrnns_written_out_gradients_match_differences(backward):
    torch.manual_seed(0)
    layer, x = QuasiRecurrent(3, 2).double(), torch.randn(2, 4, 3).double().requires_grad_()

    def read(x):
        h, (c,) = layer.read(x, torch.tensor([4, 2]), backward=backward)
        return h, c

    assert torch.autograd.gradcheck(read, x)


@pytest.mark.parametrize("preset", PRESETS)
def test_bfloat16_products_stay_close(preset, monkeypatch):
    monkeypatch.setattr("rennet.training.loss._CPU_ROWS", 5)
    model, batch = make(preset), batch_of(padded(SOURCES), padded(TARGETS))
    exact, mixed = (Objective(model, 0.1, in_bfloat16=each)(batch)[0] for each in (False, True))
    assert mixed != exact
    torch.testing.assert_close(mixed, exact, rtol=0.02, atol=0)
    torch.testing.assert_close(
        gradients(mixed, model), gradients(exact, model), atol=0.2, rtol=0.05
    )


@pytest.mark.parametrize(("rows", "columns"), [(1, 3), (32, 64), (33, 65)])
def test_padding_to_few_shapes_adds_nothing_to_a_product(rows, columns):
    """Small whole numbers are exact in bfloat16."""
    torch.manual_seed(0)
    shapes = (2, rows, columns), (5, columns), (5,), (2, rows, 5)
    *inputs, gradient = (torch.randint(-1, 2, shape).float().requires_grad_() for shape in shapes)
    plain, mixed = F.linear(*inputs), bfloat16_linear(*inputs)
    assert torch.equal(mixed, plain)
    torch.testing.assert_close(*(torch.autograd.grad(y, inputs, gradient) for y in (mixed, plain)))


@pytest.mark.parametrize("preset", PRESETS)
@given(source=sentence, target=sentence, other=st.tuples(sentence, sentence))
def test_padding_never_changes_a_result(preset, source, target, other):
    model = make(preset)
    with torch.no_grad():
        alone, _ = model.force(padded([source]), padded([target]))
        together, _ = model.force(padded([source, other[0]]), padded([target, other[1]]))
    weights = together.weights[:1, :, : len(target)]
    close = {"atol": 1e-4, "rtol": 1e-4}
    torch.testing.assert_close(together.features[:1, : len(target)], alone.features, **close)
    torch.testing.assert_close(weights[..., : len(source)], alone.weights, **close)
    assert not weights[..., len(source) :].any()


@pytest.mark.parametrize("preset", PRESETS)
def test_a_short_pair_has_the_same_loss_beside_a_long_one(preset):
    objective, short, long = (
        Objective(make(preset), 0.1),
        [3, 4, END],
        [5] * 20 + [END],
    )
    losses = [
        objective(batch_of(padded(r), padded(r)))[0] for r in ([short], [long], [short, long])
    ]
    torch.testing.assert_close(losses[0] + losses[1], losses[2])


@every_kind
def test_int8_stays_close_to_float32_and_finds_its_own_best_pieces(preset, settings):
    model, source = make(preset, settings), padded(SOURCES).numpy()
    pieces, count = len(model.decoder.output_weight), len(source)

    def step(k, *, int8):
        engine = OnnxEngine(model.config, model.arrays(), int8=int8)
        memory, state = engine.start(source)
        fives = np.full(count, 5)
        return engine.step(memory, Rows(np.arange(count), fives, fives, state), 0, k)

    exact, rounded = (step(pieces, int8=int8) for int8 in (False, True))
    by_piece = (
        np.take_along_axis(s.best_log_probs, s.best_pieces.argsort(), 1) for s in (exact, rounded)
    )
    errors = np.abs(np.subtract(*by_piece))
    assert 0 < errors.max() < 0.05 * np.ptp(exact.best_log_probs)
    assert np.array_equal(np.sort(rounded.best_pieces), np.tile(np.arange(pieces), (count, 1)))
    assert np.array_equal(step(1, int8=True).best_pieces, rounded.best_pieces[:, :1])


@every_kind
def test_both_engines_find_what_a_separate_scoring_pass_confirms(preset, settings):
    model, search = make(preset, settings), Search(beam=3, length_penalty=0)
    requests = [SearchInput(source, limit=6) for source in SOURCES]
    on_onnx, on_torch = (
        beam_search(engine, requests, search, attention=True)
        for engine in (OnnxEngine(model.config, model.arrays()), TorchEngine(model))
    )
    assert [[h.pieces for h in hs] for hs in on_onnx] == [[h.pieces for h in hs] for hs in on_torch]
    for source, hypotheses in zip(SOURCES * 2, on_onnx + on_torch, strict=True):
        assert len(hypotheses) == 3
        for found in hypotheses:
            with torch.no_grad():
                logits, weights = model(padded([source]), padded([found.pieces]))
            loss = F.cross_entropy(logits[0], torch.tensor(found.pieces), reduction="sum")
            assert found.score == pytest.approx(-float(loss), abs=1e-3)
            assert (found.attention is None) == (weights is None)
            assert weights is None or np.allclose(found.attention, weights[0], atol=1e-4)


@pytest.mark.parametrize("setting", ["attention", "cell", "wiring", "first_state"])
@pytest.mark.parametrize("graph", [start_graph, step_graph])
def test_an_unknown_part_does_not_get_the_graph_of_another(setting, graph):
    model = make("bahdanau")
    with pytest.raises(Error, match=f"no ONNX graph for {setting} = 'cosine'"):
        graph(model.config.model_copy(update={setting: "cosine"}), model.arrays())
