"""Models that translate as one: several seeds, the members of one run, and a student of theirs."""

import json

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

import rennet
from rennet.cli.app import build
from rennet.folder import open_model, read_manifest
from rennet.model import Seq2Seq
from rennet.search.beam import SearchInput, beam_search
from rennet.tokens.reserved import END
from rennet.training.data import examples
from rennet.translate.raw import RawTranslator
from rennet.workflows.train import run as workflow

SOURCE = "Le chat noir voit un loup."
LANGUAGES = {"source_language": "fr", "target_language": "en"}


def settings(**model):
    shape = {"embedding_size": 16, "hidden_size": 16, "dropout": 0.1} | model
    return {"model": shape, "recipe": {"batch_size": 150, "warmup_steps": 4}}


def command(*words):
    arguments = list(map(str, words))
    return CliRunner().invoke(build((arguments[0],)), arguments, catch_exceptions=False)


@pytest.fixture(scope="module")
def seeds(train, unbroken, tmp_path_factory):
    """Two models of one corpus, with different seeds, shapes and numbers of members."""
    other = tmp_path_factory.mktemp("seeds") / "other"
    train(other, seed=2, config=settings(cell="lstm", members=2), quiet=True, **LANGUAGES)
    return [unbroken, other]


@pytest.mark.parametrize("engine", ["onnx", "torch"])
def test_a_piece_has_the_mean_of_the_members_probabilities(seeds, engine):
    saved = list(map(open_model, seeds))
    raw = RawTranslator.open(*saved, engine=engine, exact=True)
    given = SearchInput([*saved[0].source.encode([SOURCE])[0], END], limit=8)
    for hypothesis in beam_search(raw.engine, [given], raw.search)[0]:
        source, target = torch.tensor([given.source]), torch.tensor([hypothesis.pieces])
        chances = []
        for model in saved:
            for weights in model.members:
                network = Seq2Seq.from_saved(model)
                network.load_arrays(weights)
                chances.append(network(source, target)[0][0].softmax(-1).detach())
        mean = torch.stack(chances).mean(0).gather(1, target.T)[:, 0]
        assert len(chances) == 3
        np.testing.assert_allclose(hypothesis.log_probs, mean.log(), atol=1e-4)


def test_the_commands_and_python_join_the_same_models(seeds, few_pairs, tmp_path):
    named = [word for path in seeds for word in ("-m", path)]
    together = rennet.load(seeds).translate(SOURCE)
    row = json.loads(command("translate", SOURCE, *named, "--format", "jsonl").stdout)
    assert row["score"] == pytest.approx(together.score, abs=1e-3)
    assert together.score not in [rennet.load(path).translate(SOURCE).score for path in seeds]
    assert together.attention.shape == (len(together.target_tokens), len(together.source_tokens))

    data = tmp_path / "test.tsv"
    data.write_text(f"{SOURCE}\t{together.text}\n")
    assert len(command("evaluate", data, *named, "--json").stdout.splitlines()) == 2
    joined = json.loads(command("evaluate", data, *named, "--ensemble", "--json").stdout)
    assert joined["chrf"] == 100
    with pytest.raises(rennet.Error, match="--ensemble joins several"):
        command("evaluate", data, "--ensemble")


def test_models_of_other_data_are_refused(unbroken):
    with pytest.raises(rennet.Error, match=r"different vocabularies.*--seed"):
        rennet.load([unbroken, "bundled"])


@pytest.mark.parametrize("cell", ["qrnn", "lstm"])  # in turn, and side by side
def test_members_differ_and_resume_exactly(cell, train, stop_after, outcome, tmp_path):
    config = settings(cell=cell, members=3)
    config["recipe"] |= {"averaged": True, "consistency": 1}
    options = {"config": config, "threads": 2, "quiet": True}
    train(tmp_path / "straight", **options)
    stop_after(12, lambda: train(tmp_path / "broken", **options))
    train(tmp_path / "broken", resume=True, **options)
    assert outcome(tmp_path / "broken") == outcome(tmp_path / "straight")
    members = open_model(tmp_path / "broken").members
    assert len({each["decoder.readout.weight"].tobytes() for each in members}) == 3


def test_every_member_is_adapted(seeds, train, tmp_path):
    train(tmp_path / "adapted", init=seeds[1], config=None, steps=1, quiet=True)
    before, after = (open_model(path).members for path in (seeds[1], tmp_path / "adapted"))
    for old, new in zip(before, after, strict=True):
        change = np.abs(old["decoder.readout.weight"] - new["decoder.readout.weight"]).max()
        assert 0 < change < 0.01


def test_info_and_export_say_that_there_are_members(seeds, tmp_path):
    assert "an ensemble of 2" in command("info", seeds[1]).stdout
    assert "first of the model's 2" in command("export", seeds[1], "-o", tmp_path / "out").stderr


def test_a_student_also_learns_the_teachers_translations(
    model_folder, train, few_pairs, tmp_path, monkeypatch
):
    taught = []

    def noting(corpus, pairs, *rest):
        taught.extend(pairs[len(examples.made_up_pairs(corpus, rest[1])[0]) :])
        mixture = examples.make_examples(corpus, pairs, *rest)
        assert len(mixture.data) == len(corpus) + len(pairs)
        return mixture

    monkeypatch.setattr(workflow, "make_examples", noting)
    shouted = [(source, target.upper()) for source, target in few_pairs]
    train(tmp_path / "student", shouted, distil=model_folder, steps=2, quiet=True)
    assert len(taught) == read_manifest(tmp_path / "student").pair_counts["training"]
    assert len(set(taught) & set(few_pairs)) > 0.9 * len(taught)


def test_a_student_resumes_with_its_teachers_alone(seeds, train, stop_after, outcome, tmp_path):
    train(tmp_path / "straight", distil=seeds, quiet=True)
    stop_after(12, lambda: train(tmp_path / "broken", distil=seeds, quiet=True))
    for teachers in (None, seeds[0]):
        with pytest.raises(rennet.Error, match="--distil has changed"):
            train(tmp_path / "broken", distil=teachers, resume=True)
    train(tmp_path / "broken", distil=seeds, resume=True, quiet=True)
    assert outcome(tmp_path / "broken") == outcome(tmp_path / "straight")


def test_a_teacher_of_other_languages_is_refused(model_folder, train, tmp_path):
    with pytest.raises(rennet.Error, match="translates fr to en, and this data is fr to de"):
        train(tmp_path / "student", distil=model_folder, source_language="fr", target_language="de")
