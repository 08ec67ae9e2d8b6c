"""All text here is model-written, in toy languages."""

import json
import signal
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import rennet
from rennet.cli.info import _facts
from rennet.corpus.pairs import Corpus
from rennet.folder import DRAFT, REVERSE, open_model, read_manifest
from rennet.server.models import open_models
from rennet.training.data.additions import Addition, weighed
from rennet.training.step import Trainer
from rennet.translate.alignment import align
from rennet.workflows.train.materials import Materials
from rennet.workflows.train.stages import first_stage

LANGUAGES = {"source_language": "fr", "target_language": "en"}
LIFT = """<?xml version="1.0" encoding="UTF-8"?>
<lift version="0.13"><entry id="1">
  <lexical-unit><form lang="fr"><text>souris</text></form></lexical-unit>
  <sense><gloss lang="ru"><text>мышь</text></gloss>
  <gloss lang="en"><text>mouse</text></gloss></sense>
  <sense><definition>
  <form lang="en"><text>lock (of <span>hair</span>)</text></form></definition></sense>
</entry><entry id="2" dateDeleted="2020-01-01">
  <lexical-unit><form lang="fr"><text>chat</text></form></lexical-unit>
  <sense><gloss lang="en"><text>hat</text></gloss></sense>
</entry></lift>"""
TOOLBOX = r"""\_sh v3.0 400 MDF

\lx souris
\ps n
\ge mouse ;
  lock
\gn мышь
\dt 1/Jan
\lx -s
\ge PL
""".replace("\n", "\r\n")


@pytest.fixture
def train(tmp_path, pairs, tiny):
    def run(name="model", data=None, **options):
        options = {"steps": 3, "config": tiny, "quiet": True} | LANGUAGES | options
        return rennet.train(data or pairs[:200], tmp_path / name, **options)

    return run


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return tmp_path / name

    return write


def lines(texts):
    return "".join(f"{text}\n" for text in texts)


def addition(pairs):
    return Addition("added", "extra", *map(list, zip(*pairs, strict=True)))


def test_extra_pairs_teach_but_the_main_corpus_sets_the_manner(train, pairs, tmp_path):
    """The extra pairs alone have the wolf, and end in a way of their own."""
    main = [pair for pair in pairs if "loup" not in pair[0]][:150]
    extra = [(s, t.replace(".", " indeed.")) for s, t in pairs if (s, t) not in main]
    translator = train(data=main, extra=extra, steps=250)
    found = translator.translate(["Le loup noir voit un chat.", "Le chat suit un loup."])
    assert [each.text for each in found] == [
        "The black wolf sees a cat.",
        "The cat follows a wolf.",
    ]
    manifest = read_manifest(tmp_path / "model")
    assert manifest.pair_counts["read"] == len(main)
    assert manifest.run.closing


def test_a_large_addition_is_rationed_and_a_useless_one_gets_little(pairs, split_of):
    main = [pair for pair in pairs[:300] if "loup" not in pair[0]][:20]
    muddled = [(s, t) for (s, _), (_, t) in zip(pairs[:300], pairs[40:340], strict=True)]
    (useful,) = Materials(split_of(main, pairs[350:]), [addition(pairs[40:340])]).contributions(9)
    assert useful.helps and len(main) < useful.per_epoch < 3.3 * len(main)
    (useless,) = Materials(split_of(pairs[:40], pairs[350:]), [addition(muddled)]).contributions(9)
    assert not useless.helps and useless.per_epoch <= 3


@pytest.mark.parametrize(
    ("room", "weights"),
    [(0, [0.6, 0.3, 0.2, 0.05]), (2.05, [1.2, 0.6, 0.2, 0.05]), (99, [2.5, 1.25, 0.2, 0.05])],
)
def test_spare_time_is_shared_by_relevance_among_those_that_help(room, weights):
    sizes, main = (900, 900, 20, 900), Corpus(["a"] * 100, ["b"] * 100)
    additions = [addition([("c", "d")] * size) for size in sizes]
    found = weighed(additions, [0.2, 0.1, 0.5, 0.01], main, room)
    assert [each.weight for each in found] == pytest.approx(weights)


def test_another_spelling_is_rewritten_as_the_main_corpus_spells(pairs, split_of):
    def odd(text):
        return text.replace("s", "ş").replace("e", "ë").replace("a", "à").replace(".", " .")

    added = replace(addition([(s, odd(t)) for s, t in pairs[200:390]]), shared=(True, False))
    materials = Materials(split_of(pairs[:200], pairs[390:]), [added])
    assert materials.additions[0].targets == [target for _, target in pairs[200:390]]
    assert materials.all_notes == ["added is respelt: no ◌̈, no ◌̧, no ◌̀."]


def test_long_extra_pairs_are_cut_where_both_sides_have_a_break(pairs, split_of):
    """A comma in the source alone is no break, and a crossed pair stays whole."""
    rest = [(s.replace(" voit", ", voit"), t) for s, t in pairs[102:390]]
    verses = [
        tuple(map(" ".join, zip(*rest[n : n + 3], strict=True))) for n in range(0, len(rest), 3)
    ]
    crossed = (
        "Le chat voit un chien, le loup gris suit un lapin.",
        "The grey wolf follows a rabbit, the cat sees a dog.",
    )
    materials = Materials(split_of(pairs[:100], pairs[390:]), [addition([*verses, crossed])])
    (cut,) = materials.additions
    found = list(zip(cut.sources, cut.targets, strict=True))
    assert sum(pair in rest for pair in found) > 0.9 * len(rest)
    assert found[-1] == crossed
    assert " ".join(cut.targets[:-1]) == " ".join(target for _, target in verses)
    assert materials.all_notes == [f"added has long pairs, so its 97 are cut into {len(cut)}."]


@pytest.mark.parametrize(("lines", "share"), [(5, 0.1), (60, 0.21), (300, 0.35)])
def test_a_draft_gets_time_by_how_much_text_it_is_to_translate(lines, share, split_of):
    text = Addition("text", "target text", [], ["b"] * lines)
    materials = Materials(split_of([("a", "c")] * 100, [("d", "e")]), [text])
    assert first_stage(SimpleNamespace(both_ways=False), materials).share == share


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("words.lift", LIFT),
        ("words.db", TOOLBOX),
        ("words.tsv", "souris\t1. mouse (animal) 2. lock\n"),
        ("words.csv", 'en,fr\n"mouse, lock",souris\n'),
    ],
)
def test_a_dictionary_in_any_form_gives_its_senses(train, file, tmp_path, name, text):
    train(words=file(name, text))
    saved = open_model(tmp_path / "model")
    assert saved.manifest.additions[0].count == 2
    assert saved.lexicon.terms == {"souris": [["souris", "mouse"]]}


def test_a_listed_word_is_right_alone_and_in_a_sentence(train, model_folder, pairs):
    words = {"souris": "mouse", "chat": "tomcat", "chauve-souris": "bat"}
    translator = train(data=pairs, init=model_folder, words=words, steps=30, config=None)
    found = translator.translate(
        ["souris", "Le chat voit un chauve-souris.", "Le souris voit un loup."]
    )
    assert found[0].text == "mouse"
    assert " cat " in found[1].text and " bat" in found[1].text
    assert " mouse " in found[2].text


@pytest.mark.parametrize(("side", "kind"), [(0, "source text"), (1, "target text")])
def test_monolingual_text_is_known_by_its_language_and_used(
    train, file, pairs, tmp_path, side, kind
):
    texts = [pair[side] for pair in pairs[200:260]]
    words = " ".join(texts).split()
    wrapped = lines(" ".join(words[at : at + 11]) for at in range(0, len(words), 11))
    train(monolingual=file("text.txt", f"{wrapped}\n{texts[0]}\n"))
    (used,) = read_manifest(tmp_path / "model").additions
    assert (used.kind, used.count) == (kind, 60)
    assert not (tmp_path / "model" / DRAFT).exists()
    assert not list((tmp_path / "model").glob("made-*"))


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("monolingual", "\n  \n", "has no text"),
        ("monolingual", "Привет, мир. Как дела?\n", "looks like neither French nor English"),
        ("monolingual", "{targets}", "repeats the main corpus"),
        ("extra", "{pairs}", "repeats the main corpus"),
        ("extra", "{dev}", "repeats the dev set"),
        (
            "extra",
            "Привет, мир.\tΓεια σου κόσμε.\n",
            "neither side of .* looks like French or English",
        ),
        ("words", "мышь\tποντίκι\n", "does not look like a dictionary of French and English"),
        ("words", "\\lx souris\n\\ps n\n", "has no entry with both"),
    ],
)
def test_a_useless_file_is_refused_with_its_cause(
    train, file, pairs, tmp_path, option, text, message
):
    main, dev = pairs[:200], pairs[200:220]
    text = text.format(
        targets=lines(t for _, t in main),
        pairs=lines(map("\t".join, main)),
        dev=lines(map("\t".join, dev)),
    )
    with pytest.raises(rennet.Error, match=message):
        train(dev=dev, **{option: file("added.txt", text)})
    assert not (tmp_path / "model").exists()


def test_one_folder_translates_both_ways(train, pairs, tmp_path, model_folder):
    train(data=pairs, both_ways=True, steps=150, words={"souris": "mouse"})
    facts = dict(_facts(open_model(tmp_path / "model")))
    assert facts["Languages"] == "fr to en, and back with --reverse"
    assert facts["Added"].startswith("the pairs given: 1 entry;")
    forward, back = (rennet.load(tmp_path / "model", reverse=each) for each in (False, True))
    assert forward.translate("Le chat noir voit un loup.").text == "The black cat sees a wolf."
    assert back.translate("The black cat sees a wolf.").text == "Le chat noir voit un loup."
    (links,) = align(open_model(tmp_path / "model"), ["Le chat noir."], ["The black cat."])
    assert links == [(0, 0), (1, 2), (2, 1)]
    assert open_models([tmp_path / "model"]).targets() == {"fr": ["en"], "en": ["fr"]}
    with pytest.raises(rennet.Error, match="one way only"):
        rennet.load(model_folder, reverse=True)


@pytest.mark.parametrize("stop_at", [4, 20, 31])
def test_a_run_that_is_stopped_in_any_stage_resumes_to_the_same_weights(
    train, file, pairs, tmp_path, monkeypatch, stop_at, everything
):
    """Eight steps each: two drafts, the other direction, and the model itself."""
    options, expected = everything
    step, taken = Trainer.step, []

    def stopping(*arguments):
        taken.append(1)
        if len(taken) == stop_at:
            signal.raise_signal(signal.SIGINT)
        return step(*arguments)

    monkeypatch.setattr(Trainer, "step", stopping)
    with pytest.raises(KeyboardInterrupt):
        train(**options)
    with pytest.raises(rennet.Error, match="--monolingual give has changed"):
        train(resume=True, **options | {"extra": None})
    train(resume=True, **options)
    assert len(taken) == 32
    assert weights_in(tmp_path / "model") == expected


def weights_in(path):
    manifests = (
        json.loads((each / "manifest.json").read_text()) for each in (path, path / REVERSE)
    )
    return [manifest["files"]["weights"] for manifest in manifests]


@pytest.fixture(scope="module")
def everything(tmp_path_factory, pairs, tiny):
    home = tmp_path_factory.mktemp("everything")
    for side, rows in enumerate((pairs[200:250], pairs[250:300])):
        (home / f"{side}.txt").write_text(lines(pair[side] for pair in rows))
    options = {"monolingual": [home / "0.txt", home / "1.txt"], "extra": pairs[300:]}
    options |= {"words": {"souris": "mouse"}, "both_ways": True, "steps": 8}
    rennet.train(pairs[:200], home / "model", config=tiny, quiet=True, **LANGUAGES, **options)
    return options, weights_in(home / "model")


def test_a_few_corrections_are_learnt_and_the_rest_is_not_forgotten(model_folder, pairs, tmp_path):
    fixes = [(s, t.replace("wolf", "fox")) for s, t in pairs if "loup gris" in s][:12]
    others = [pair for pair in pairs if "loup" not in pair[0]][:60]
    adapted = rennet.train(fixes, tmp_path / "model", init=model_folder, quiet=True)

    def right(pairs):
        found = adapted.translate([source for source, _ in pairs])
        return sum(each.text == target for each, (_, target) in zip(found, pairs, strict=True))

    assert right(fixes) >= 11
    assert right(others) >= 57


def test_evaluate_reverses_the_data_with_the_model(train, pairs, tmp_path, file):
    train(both_ways=True, steps=60)
    test = file("test.tsv", lines(["en\tfr", *(f"{t}\t{s}" for s, t in pairs[200:230])]))
    for data in (test, pairs[200:230]):
        assert rennet.evaluate(data, tmp_path / "model", reverse=True, quiet=True)[0]["chrf"] > 60


def test_a_model_without_a_lexicon_takes_a_dictionary_and_corrections(tmp_path):
    old = Path(__file__).parents[2] / "fixtures/format-1/model"
    fixes = [("Le chat noir voit un loup.", "Puss <b>spots</b> it."), ("Le loup gris.", "Grey.")]
    words = {"souris": "mouse", "chien": "hound"}
    adapted = rennet.train(fixes, tmp_path, init=old, words=words, steps=2, quiet=True)
    assert list(open_model(tmp_path).lexicon.terms) == ["souris"]
    found = adapted.translate([fixes[0][0], "Le lapin calme suit un chien."])
    assert found[0].text == fixes[0][1]
    assert found[1].text.endswith("follows a dog.")


def test_a_few_corrections_may_go_both_ways(model_folder, pairs, tmp_path, capsys):
    rennet.train(pairs[:20], tmp_path, init=model_folder, both_ways=True, steps=2)
    assert read_manifest(tmp_path / REVERSE).run.finished
    assert "so this one starts anew" in capsys.readouterr().err


def test_a_single_correction_is_enough(model_folder, tmp_path):
    fix = "Le loup gris voit un chat.", "The grey fox sees a cat."
    adapted = rennet.train([fix], tmp_path, init=model_folder, steps=2, quiet=True)
    assert adapted.translate(fix[0]).text == fix[1]
    assert read_manifest(tmp_path).scores["pairs"] == 1
