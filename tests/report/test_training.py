import json
import re

import lxml.html
import numpy as np
import pytest

from rennet.folder import read_manifest
from rennet.report.training import write_report
from rennet.scoring import score
from rennet.text.annotation import ModelOutput, Token
from rennet.tokens.reserved import END_LABEL

REFERENCE = "the black cat sleeps here"


def tokens(text):
    words = [Token(found[0], *found.span()) for found in re.finditer(r"\S+", text)]
    return (*words, Token(END_LABEL, len(text), len(text)))


def sentence(source, text, *, attention=True):
    columns, rows = tokens(source), tokens(text)
    heads = np.full((1, len(rows), len(columns)), 1 / len(columns)) if attention else None
    return ModelOutput(source, text, 0.0, np.zeros(len(rows)), columns, rows, heads)


@pytest.fixture
def report(model_folder, tmp_path):
    def write(sentences, rows=(), **changes):
        lines = "".join(json.dumps(row) + "\n" for row in rows)
        (tmp_path / "metrics.jsonl").write_text(lines + '{"step": 9')  # as a kill leaves it
        manifest = read_manifest(model_folder).model_copy(update=changes)
        scores = score([each.text for each in sentences], [REFERENCE] * len(sentences))
        figures = manifest.scores | {"wer": 100.0, "ser": 100.0}
        manifest = manifest.model_copy(update={"scores": figures})
        write_report(tmp_path, manifest, sentences, scores)
        return lxml.html.parse(tmp_path / "report.html").getroot()

    return write


def under(page, title):
    return page.xpath(f"//h2[. = '{title}']/following-sibling::div[1]")[0]


def test_it_has_scores_examples_the_account_and_the_settings(report):
    texts = [REFERENCE, "the black cat sits", "xyz"] * 20
    page = report(
        [sentence("le chat noir dort", text) for text in texts], pair_counts={"odd": 1234}
    )
    scores = score(texts, [REFERENCE] * 60)
    tiles = [tile.text for tile in page.findall(".//b")]
    assert tiles == [f"{scores.bleu:.1f}", f"{scores.chrf:.1f}", "33.3", "60"]
    for kind, text in zip(("Best", "Typical", "Worst"), texts, strict=False):
        section = under(page, f"{kind} examples")
        assert section.xpath(".//dd[2]/bdi/text()") == [text] * 3
        assert len(section.find_class("heatmap")) == 3
    assert all(part in page.text_content() for part in ("1,234", "hidden_size", "tok:13a"))


def test_it_opens_with_the_verdict_and_explains_its_terms(report):
    page = report([sentence("a", "b")])
    assert page.findtext(".//main/p/strong").startswith("The model has learned")
    assert len(page.find_class("scale")) == 4
    assert "kept out of training" in page.text_content()


def test_users_text_stays_text_and_nothing_is_fetched(report):
    source = '<script>x</script> <img src="x"> {{7*7}} 猫'
    page = report([sentence(source, "</svg><em>")])
    assert page.xpath("//dd/bdi/text()")[:2] == [source, "</svg><em>"]
    assert not page.xpath("//script | //em | //link | //*[@src]")


def test_curves_follow_the_metrics_and_pass_over_a_divergence(report):
    rows = [{"step": step, "loss": 9 - step} for step in range(1, 6)]
    page = report([sentence("a", "b")], [*rows, {"step": 6, "loss": float("nan"), "dev_loss": 5}])
    training, dev = (line.get("points") for line in page.find_class("chart")[0].iter("polyline"))
    points = np.array([point.split(",") for point in training.split()], dtype=float)
    assert (len(points), len(dev.split())) == (5, 1)
    assert (np.diff(points, axis=0) > 0).all()  # to the right, and down the page


def test_a_long_training_gives_a_small_chart(report):
    page = report([sentence("a", "b")], [{"step": step, "loss": 1} for step in range(5000)])
    assert len(page.find(".//polyline").get("points").split()) == 120


def test_a_model_without_attention_has_examples_but_no_heat_maps(report):
    page = report([sentence("le chat", "", attention=False)] * 4)
    assert "no attention" in page.text_content()
    assert page.findall(".//dl")
    assert not page.find_class("heatmap")


def test_a_list_of_words_is_reported_by_error_rates(report):
    text = report([sentence("chat", "ʃ a")], job="words").text_content()
    assert "symbol error rate" in text
    assert "BLEU" not in text
