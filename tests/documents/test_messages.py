import json

import pytest

from rennet.text.annotation import Draft

CATS = "{n, plural, =0 {rien} one {# chat} other {# chats}}"


@pytest.fixture
def message(through):
    def run(text, **options):
        return json.loads(through("a.json", json.dumps({"key": text}), **options))["key"]

    return run


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "{n, plural, =0 {RIEN} one {# CHAT} other {# CHATS}}"),
        ("ja", "{n, plural, =0 {RIEN} other {# CHATS}}"),
        ("pl", "{n, plural, =0 {RIEN} one {# CHAT} few {# CHATS} many {# CHATS} other {# CHATS}}"),
    ],
)
def test_branches_follow_the_target_language(message, language, expected):
    assert message(CATS, target_language=language) == expected


def test_the_sentence_around_branches_stays_whole(message, model):
    model.answers["{a} voit {#1} gris."] = "{#1}, grey, by {a}."
    inner = (
        "{n, plural, offset:1\n  one {l''an '{'}\n  other {{g, select, f {# amies} other {amis}}}}"
    )
    expected = inner.replace("l''an", "L''AN").replace("amies", "AMIES").replace("amis", "AMIS")
    assert message(f"{{a}} voit {inner} gris.") == f"{expected}, grey, by {{a}}."


def test_a_translation_cannot_become_icu_syntax(message, model):
    model.answers = {"{#} chat": "l'{#} #1", "{#} chats": "{#} cats'"}
    assert message(CATS) == "{n, plural, =0 {RIEN} one {l’# '#'1} other {# cats’}}"


def test_flutter_gives_an_apostrophe_no_meaning(message):
    text = "{n, plural, one{l'{a} dort} other{l'{a} dorment}}"
    assert message(text).replace("’", "'") == "{n, plural, one{L'{a} DORT} other{L'{a} DORMENT}}"


@pytest.mark.parametrize(
    "text",
    [
        "{n, plural, one {chat}}",
        "{n, plural, other {chat}",
        "{n, select, other {" * 2000 + "chat" + "}}" * 2000,
        "{n, plural, other {" * 8 + "chat" + "}}" * 8,  # it would grow a million times in Arabic
    ],
    ids=["no other", "unclosed", "deep", "growing"],
)
def test_branches_that_cannot_be_read_are_skipped(message, jobs, text):
    assert message(text, target_language="ar") == text
    assert "not valid ICU" in jobs[0].tally.skipped[0].reason


@pytest.mark.parametrize(
    "placeholder",
    [
        "{{a.b}}",
        "{a}",
        "%{a}",
        "%1$s",
        "%@",
        "%<a>d",
        "$t(a.b)",
        "$NAME$",
        ":count",
        "@:a.b",
        "<b>",
    ],
)
def test_a_placeholder_arrives_or_its_entry_is_skipped(message, model, jobs, placeholder):
    text = f"Voir {placeholder} ici"
    carried = message(
        text, translate=lambda lines: [Draft(x.replace("Voir", "See")) for x in lines]
    )
    assert carried == f"See {placeholder} ici"
    assert message(text, translate=lambda lines: [Draft("See here") for _ in lines]) == text
    assert (jobs[1].tally.filled, [each.place for each in jobs[1].tally.skipped]) == (0, ["key"])


def test_a_branch_that_loses_its_number_skips_the_message(message, model):
    model.answers["{#} chats"] = "cats"
    assert message(CATS) == CATS


def test_forms_between_bars_are_translated_apart(message, model):
    assert message("un chat | {n} chats") == "UN CHAT | {n} CHATS"
    assert sorted(model.seen) == ["un chat", "{n} chats"]


PO = 'msgctxt "verb"\nmsgid "_Ouvrir"\nmsgstr ""\n\nmsgid "Ouvrir"\nmsgstr ""\n'


def test_the_memory_is_asked_first_with_the_context(through, model):
    memory = {("Ouvrir", "verb"): Draft("Unlock", origin="memory")}
    output = through("a.po", PO, recall=lambda *key: memory.get(key))
    assert 'from the memory, confidence 1.00\n#, fuzzy\nmsgctxt "verb"' in output
    assert 'msgstr "Unl_ock"' in output and 'msgstr "OUVRIR"' in output
    assert model.seen == ["Ouvrir"]


@pytest.mark.parametrize(
    ("text", "remembered", "expected"),
    [
        (" Voir {a}\n", "See {a}", " See {a}\n"),
        ("Voir {a}", "See {b}", "VOIR {a}"),
        ("Un.\nDeux.", "One. Two.", "UN.\nDEUX."),
        (CATS, "{n, plural, other {# cats}}", "{n, plural, other {# cats}}"),
        (CATS, "{m, plural, other {# cats}}", CATS.upper().replace("N, PLURAL", "n, plural")
         .replace("ONE", "one").replace("OTHER", "other")),
    ],
)  # fmt: skip
def test_a_remembered_message_must_fit(message, text, remembered, expected):
    assert message(text, recall=lambda *_: Draft(remembered)) == expected
