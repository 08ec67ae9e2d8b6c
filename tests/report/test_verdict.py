import random

import pytest

import rennet
from rennet.folder import BUNDLED, read_manifest
from rennet.report.verdict import source_gain, verdict_of
from rennet.scoring import score
from rennet.scoring.results import metrics_for


def judged(write, count=200, job="sentences"):
    """The verdict on a model that gives `write(reference, noise)`, in a made-up language."""
    chance = random.Random(0)

    def noise(length):
        return ["".join(chance.choices("aiukptmn", k=6)) for _ in range(length)]

    references = [noise(chance.randint(1, 12)) for _ in range(count)]
    texts = [" ".join(write(words, noise(len(words)))) for words in references]
    references = list(map(" ".join, references))
    scores = score(texts, references)
    figures = {metric.name: scores.value(metric) for metric in metrics_for(job)}
    figures |= {"pairs": count} | source_gain(references, scores, job)
    manifest = read_manifest(BUNDLED).model_copy(update={"scores": figures, "job": job})
    return verdict_of(manifest), figures


@pytest.mark.parametrize("job", ["sentences", "words"])
def test_the_right_length_alone_is_not_learning(job):
    assert "mostly right" in judged(lambda words, _: words, job=job)[0].headline
    assert judged(lambda _, noise: noise, job=job)[0].failed


def test_a_bleu_near_zero_is_no_failure_if_the_output_follows_the_source():
    verdict, figures = judged(lambda words, noise: [words[0][:5], *noise[1:]])
    assert figures["bleu"] < 1
    assert "begun to learn" in verdict.headline


@pytest.mark.parametrize("count", [1, 4])
def test_a_few_pairs_prove_nothing(count):
    assert "too few" in judged(lambda _, noise: noise, count)[0].headline


def test_a_shuffled_column_is_named_in_the_terminal_and_the_report(pairs, tiny, tmp_path, capsys):
    sources, targets = map(list, zip(*pairs[:250], strict=True))
    random.Random(0).shuffle(targets)
    shuffled = zip(sources, targets, strict=True)
    rennet.train(shuffled, tmp_path, dev=pairs[250:], steps=100, config=tiny)
    for text in (capsys.readouterr().err, (tmp_path / "report.html").read_text("utf-8")):
        assert "ignores its source" in text
        assert "misaligned" in text
        assert "More time would help" not in text
