"""The bundled model, on inputs that have broken translation tools.

The rules behind these results are tested where they live, against a scripted model. Here a real
model has to play its part. The inputs are model-written.
"""

import random
import re
import unicodedata

import pytest
import torch
from translate.storage import po
from typer.testing import CliRunner

import rennet
from rennet.cli.app import build
from rennet.folder import open_model
from rennet.model import Seq2Seq
from rennet.translate.alignment import align


@pytest.fixture(scope="module")
def english(bundled):
    return lambda line: bundled.translate(line).text


def command(*words, stdin=None):
    words = ["translate", "--threads", "1", *map(str, words)]
    return CliRunner().invoke(build(("translate",)), words, input=stdin, catch_exceptions=False)


@pytest.mark.parametrize("blank", ["", "   "])
def test_a_blank_line_between_two(blank):
    first, middle, last = command(stdin=f"Il pleut.\n{blank}\nLe chat dort.\n").stdout.splitlines()
    assert ("rain" in first, middle, "cat" in last) == (True, "", True)


def test_padding_changes_no_loss_and_gets_no_attention():
    model = Seq2Seq.from_folder("bundled")
    sources, targets = (torch.arange(first, first + 40).view(2, 20) for first in (400, 500))
    for side in (sources, targets):
        side[0, 2], side[0, 3:], side[1, -1] = 1, 0, 1
    alone, _ = model(sources[:1, :3], targets[:1, :3])
    together, weights = model(sources, targets)
    losses = (
        torch.nn.functional.cross_entropy(logits[0, :3], targets[0, :3]).item()
        for logits in (alone, together)
    )
    assert next(losses) == pytest.approx(next(losses), abs=1e-4)
    assert not weights[0, :, :, 3:].any()


def test_batch_size_and_n_best_change_nothing(bundled):
    sentence = "Ma tante pense que le vieux chat de Zoé dort depuis ce matin sous la table."
    words = sentence.split()
    cuts = (sorted(random.Random(seed).sample(range(len(words) + 1), 2)) for seed in range(50))
    lines = [" ".join(words[start:end]) for start, end in cuts]

    def lists(**options):
        found = bundled.translate(lines, beam=5, **options)
        return [[each.text for each in (best, *best.alternatives)] for best in found]

    five = lists(n_best=5, batch_size=50)
    assert five == lists(n_best=5, batch_size=1) == lists(n_best=5, batch_size=7)
    assert [texts[:1] for texts in five] == lists(n_best=1)


@pytest.mark.parametrize("text", ["早上好，你去哪儿？", "12 m²"])
def test_a_target_comes_back_from_its_pieces(text):
    vocabulary = open_model().target
    assert vocabulary.decode(vocabulary.encode([text])[0]) == text


def test_links_count_visible_words():
    found = align(open_model(), ["Bonjour Przybylskiewiczowna"], ["Hello Przybylskiewiczowna"])
    assert list(found) == [[(0, 0), (1, 1)]]


def test_it_can_be_taught_letters_that_it_never_saw(pairs, tmp_path):
    respelt = [(source, target.replace("The", "Þe")) for source, target in pairs[:30]]
    config = {
        "recipe": {"rehearsal": False, "learning_rate": 0.01, "muon_rate": 0.004, "warmup_steps": 1}
    }
    options = {"init": "bundled", "steps": 40, "config": config, "threads": 1, "quiet": True}
    adapted = rennet.train(respelt, tmp_path, **options)
    assert adapted.translate("Le chat voit un loup.").text == "Þe cat sees a wolf."
    assert open_model(tmp_path).manifest.run.steps == 40


def test_six_sentences_on_a_line(english):
    six = ["Il pleut.", "Je suis fatigué.", "Tom dort.", "Où est le chat ?", "Merci.", "Je pars."]
    found = english(" ".join(six))
    assert found == " ".join(map(english, six))
    assert re.search("rain.*tired.*Tom.*cat.*Thank.*(leav|go)", found)


def test_an_abbreviation_ends_no_sentence(bundled):
    found = bundled.translate("M. Dupont est ici. Il a 3,5 ans.")
    assert found.source_tokens.count("</s>") == 2
    assert re.fullmatch(r"Mr\. Dupont is here\. (He|It)( is|'s) 3\.5 years old\.", found.text)


def test_capitals(english):
    assert english("LE CHIEN COURT.") == english("Le chien court.").upper()


@pytest.mark.parametrize("line", ["chat", "la la la la"])
def test_no_loop(english, line):
    assert 0 < len(english(line).split()) <= len(line.split())


@pytest.mark.parametrize(
    ("line", "right"),
    [
        ("maison", "house"),
        ("Prix", "Price"),
        ("Ouvrir", "Open"),
        ("_Fermer", "_Close"),
        ("N/A", "N/A"),
        ("Non.", r"No\."),
        ("Merci.", r"Thank(s| you)\."),
        ("Bonsoir.", r"Good evening\."),
        ("Bonsoir", "Good evening"),
        ("Merci", "Thank(s| you)"),
        ("Comment allez-vous ?", r"How are you( doing)?\?"),
        ("Je m'appelle Claire.", r"My name is Claire\."),
        ("Le chien court. 🙂 Un homme dort.", r"The dog [a-z ]+\. 🙂 A man [a-z ]+\."),
        (
            "Bonjour {{user.name}}, vous avez %1$d messages.",
            r"(Hello|Hi|Good morning),? {{user\.name}}, you have %1\$d messages\.",
        ),
        ("Vous avez :count messages.", r"You have :count messages\."),
        (
            "Je m'appelle Zbigniew Przybylski et j'ai 4817 livres.",
            r"My name is Zbigniew Przybylski,? and I have 4817 (books|pounds)\.",
        ),
        ("Il a dit « oui » et elle a dit « non ».", r'He said,? "yes",? and she said,? "no"\.'),
        ("Ma voiture (la rouge) est dehors.", r"My car \(the red( one)?\) is out(side)?\."),
        ("Ma voiture [la rouge] est dehors.", r"My car \[the red( one)?\] is out(side)?\."),
        ("Ma voiture — la rouge — est dehors.", r"My car — the red( one)? — is out(side)?\."),
        ("M. Garnier est malade.", r"Mr\. Garnier is (sick|ill)\."),
        ("Mme. Leroy est ici.", r"Mr?s\. Leroy is here\."),
        ("Merci Tom.", r"Thank(s| you),? Tom\."),
        ("MARIE : Où es-tu ?", r"MARIE ?: Where are you\?"),
        ("Prenez 500 mg le soir.", r"Take 500 mg [a-z ]*(evening|night)\."),
        ("Le train part à 20h45.", r"The train (leaves|departs) at (20:45\.|8:45 p\.m\.)"),
        ("Je suis né le 14 juillet 1989.", r"I was born on July 14(th)?, 1989\."),
        ("J'ai vingt-sept ans.", r"I('m| am) (27|twenty-seven)( years old)?\."),
        ("Il a marché 12,500 km.", r"He walked 12\.500 (km|kilometers)\."),
        ("Chapitre un.......... 5", r"Chapter [Oo]ne\.{10} 5"),
        ("Ouvre config.yaml maintenant.", r"Open config\.yaml now\."),
        ("Va sur boutique.example.ca demain.", r"Go (on|to) boutique\.example\.ca tomorrow\."),
        (
            "{count, plural, one {Vous avez # message.} other {Vous avez # messages.}}",
            r"{count, plural, one {You have # message\.} other {You have # messages\.}}",
        ),
    ],
)
def test_the_result(english, line, right):
    assert re.fullmatch(right, english(line))


@pytest.mark.parametrize("frame", ["“{}”", "a) {}", "B. {}", "- {}"])
@pytest.mark.parametrize("line", ["Le chat dort.", "Ouvrez la porte."])
def test_quotes_and_list_marks_change_no_word(english, frame, line):
    found = english(frame.format(line))
    assert re.sub("[“”]", '"', found) == re.sub("[“”]", '"', frame.format(english(line)))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (unicodedata.normalize("NFD", "L'été est déjà là ?"), "L'été est déjà là ?"),
        ("L’été est déjà là\u202f?", "L'été est déjà là ?"),
        ("L'été  est déjà là\u00a0?", "L'été est déjà là ?"),
        ("Ma grand\u2011mère dort.", "Ma grand-mère dort."),
        ("Le pro\u00adfesseur est ici.", "Le professeur est ici."),
        ("\u200f- Le chat dort.", "- Le chat dort."),
    ],
)
def test_typography_changes_nothing(english, typed, plain):
    assert english(typed) == english(plain)


@pytest.mark.parametrize(
    ("flag", "placeholder"),
    [
        ("ruby", "%<nom>s"),
        ("qt", "%L2"),
        ("c", "%Id"),
        ("gcc-internal", "%qs"),
        ("sh", "$A"),
        ("lisp", "~A"),
    ],
)
def test_a_placeholder_of_the_syntax_that_an_entry_names(tmp_path, flag, placeholder):
    entry = f'#, {flag}-format\nmsgid "Vous avez {placeholder} messages."\nmsgstr ""\n'
    (tmp_path / "fr.po").write_text(entry, encoding="utf-8")
    command("-i", tmp_path / "fr.po", "-o", tmp_path / "en.po")
    filled = po.pofile.parsestring((tmp_path / "en.po").read_bytes()).units[-1]
    assert filled.target == f"You have {placeholder} messages."


@pytest.mark.parametrize("line", ["qsdfghjklm", "x", "Where is the station?"])
def test_junk_and_english_stay_with_a_note_and_no_confidence(bundled, line):
    result = command(line)
    assert result.stdout == f"{line}\n"
    assert "does not look like the source language" in result.stderr
    assert bundled.translate(line).confidence < 0.05
