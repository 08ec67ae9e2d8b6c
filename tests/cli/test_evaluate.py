import json
import shutil
from pathlib import Path

import pytest
import sacrebleu
from typer.testing import CliRunner

import rennet
from rennet.cli.app import build

SOURCES = ["Le chat dort ici ce soir.", "Il pleut très fort dehors.", "Je mange une pomme verte."]
REFERENCES = ["The cat sleeps here tonight.", "It is raining hard outside.", "I eat a green apple."]
GUESSES = ["The cat sleeps here tonight.", "It is raining hard.", "I eat an apple."]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("test.tsv", map("\t".join, zip(SOURCES, REFERENCES, strict=True)))
    write("guesses.txt", GUESSES)


def write(name, lines, *, end="\n", encoding="utf-8"):
    Path(name).write_bytes((end.join(lines) + end).encode(encoding))


def evaluate(*arguments):
    arguments = ["evaluate", *map(str, arguments)]
    return CliRunner().invoke(build(("evaluate",)), arguments, catch_exceptions=False)


def rows(*arguments):
    return [json.loads(line) for line in evaluate(*arguments, "--json").stdout.splitlines()]


def test_another_systems_output_gets_sacrebleus_score():
    (row,) = rows("test.tsv", "--hypotheses", "guesses.txt", "--tokenize", "none")
    assert row["bleu"] == pytest.approx(
        sacrebleu.corpus_bleu(GUESSES, [REFERENCES], tokenize="none").score
    )
    plus = sacrebleu.corpus_chrf(GUESSES, [REFERENCES], word_order=2)
    assert row["chrf++"] == pytest.approx(plus.score)
    assert "nw:2" in row["chrf++_signature"]
    assert row["exact"] == pytest.approx(100 / 3)
    assert "tok:none" in row["bleu_signature"]
    assert row["intervals"]["bleu"][0] < row["bleu"] < row["intervals"]["bleu"][1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_scores_the_same(encoding):
    clean = rows("test.tsv", "--hypotheses", "guesses.txt")
    write("guesses.txt", [*GUESSES, ""], end=" \r\n", encoding=encoding)
    assert rows("test.tsv", "--hypotheses", "guesses.txt") == clean


@pytest.mark.parametrize("end", [[], [""]])
@pytest.mark.parametrize("extra", [[], ["Hello."]])
def test_a_source_without_a_reference_is_left_out(extra, end):
    clean = rows("test.tsv", "--hypotheses", "guesses.txt")
    write("test.fr", [SOURCES[0], "Salut.", *SOURCES[1:]])
    write("test.en", [REFERENCES[0], "", *REFERENCES[1:]])
    write("guesses.txt", [GUESSES[0], *extra, *GUESSES[1:], *end])
    arguments = ("test.fr", "test.en", "--hypotheses", "guesses.txt")
    assert rows(*arguments) == clean
    assert "no reference: 1" in evaluate(*arguments).stderr


def test_a_blank_translation_counts_as_a_miss():
    write("guesses.txt", [REFERENCES[0], "", REFERENCES[2]])
    assert rows("test.tsv", "--hypotheses", "guesses.txt")[0]["exact"] == pytest.approx(200 / 3)


def test_decomposed_accents_are_named_as_the_cause_of_a_low_score():
    write("guesses.txt", [text.replace("è", "e\u0300") for text in SOURCES])
    assert "Unicode form" in evaluate("test.tsv", "--reverse", "--hypotheses", "guesses.txt").stderr


def test_a_list_of_words_is_scored_by_error_rates():
    write("words.tsv", ["chat\tʃ a", "pain\tp ɛ̃", "lit\tl i", "rue\tʁ y"])
    write("guesses.txt", ["ʃ a", "p a", "l i", "ʁ y"])
    (row,) = rows("words.tsv", "--hypotheses", "guesses.txt")
    assert (row["wer"], row["ser"]) == (25, 12.5)
    assert "bleu" not in row


def test_the_table_compares_each_system_with_the_first():
    write("test.tsv", [f"{s}\t{r}" for s, r in zip(SOURCES, REFERENCES, strict=True)] * 40)
    write("guesses.txt", GUESSES * 40)
    write("[b]right.txt", REFERENCES * 40)
    result = evaluate("test.tsv", "--hypotheses", "guesses.txt", "--hypotheses", "[b]right.txt")
    assert "[b]right.txt against guesses.txt" in result.stdout
    assert result.stdout.count("better") == 4
    assert "tok:13a" in result.stdout
    assert not result.stderr


def test_a_model_is_scored_on_what_it_translates(model_folder):
    texts = [each.text for each in rennet.load(model_folder).translate(SOURCES, beam=2)]
    shutil.copytree(model_folder, "copy")
    first, second = rows("test.tsv", "-m", model_folder, "-m", "copy", "--beam", 2)
    assert first["chrf"] == pytest.approx(sacrebleu.corpus_chrf(texts, [REFERENCES]).score)
    assert second["differences"]["chrf"] == {"value": 0, "low": 0, "high": 0, "p": 1}


def test_the_bundled_model_has_a_name(model_folder):
    assert rows("test.tsv", "-m", "bundled", "-m", model_folder)[0] == rows("test.tsv")[0]


def test_align_reads_data_in_the_models_direction(model_folder):
    write("fra-eng.txt", ["Le chat noir voit un loup.\tThe cat sees."])
    write("eng-fra.txt", ["The cat sees.\tLe chat noir voit un loup."])
    forward, backward = (
        CliRunner().invoke(build(("align",)), ["align", name, "-m", str(model_folder)]).stdout
        for name in ("fra-eng.txt", "eng-fra.txt")
    )
    assert forward == backward != ""


def test_sources_that_the_model_was_trained_on_are_counted(model_folder, pairs):
    assert "overlaps" not in evaluate("test.tsv", "-m", model_folder).stderr
    seen = [f"{source.upper()}\t{target}" for source, target in pairs[:3]]
    write("mixed.tsv", [*seen, "Il pleut fort.\tIt rains hard."])
    assert "3 of these 4 sources are in it" in evaluate("mixed.tsv", "-m", model_folder).stderr


def test_the_bundled_model_knows_what_it_was_trained_on():
    write("mixed.tsv", ["Merci !\tThanks!", "Le loup vert lit un tapis.\tThe wolf reads."])
    assert "1 of these 2 sources" in evaluate("mixed.tsv").stderr


def test_a_model_may_be_shared_without_its_fingerprints(model_folder, pairs):
    shutil.copytree(model_folder, "shared", ignore=shutil.ignore_patterns("seen-*"))
    write("seen.tsv", map("\t".join, pairs[:3]))
    result = evaluate("seen.tsv", "-m", "shared")
    assert "BLEU" in result.stdout
    assert "overlaps" not in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--hypotheses", "short.txt"], "has 2 lines, but the data has 3 pairs"),
        (["--hypotheses", "long.txt"], "has 6 lines, but the data has 3 pairs"),
        (["--hypotheses", "guesses.txt", "--hypotheses", "guesses.txt"], "named twice"),
        (["--hypotheses", "test.tsv"], "several columns"),
        (["--tokenize", "moses"], "no tokeniser 'moses'"),
        (["-m", "."], "not a model"),
    ],
)
def test_mistakes_are_named(arguments, message):
    write("short.txt", GUESSES[:2])
    write("long.txt", GUESSES * 2)
    with pytest.raises(rennet.Error, match=message):
        evaluate("test.tsv", *arguments)
