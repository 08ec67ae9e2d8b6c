import json

import pytest

from rennet import Error
from rennet.corpus.pairs import Reading
from rennet.corpus.read import parts_of, read
from rennet.formats import file


@pytest.mark.parametrize(
    "pattern",
    ['{"en": "EN", "fr": "FR"}', '{"id": 7, "translation": {"de": "x", "en": "EN", "fr": "FR"}}',
     '{"target": "EN", "source": "FR", "meta": {"by": "Tom"}}', '["FR", "EN"]',
     '{"source_lang": "fr", "target_lang": "en", "src": "FR", "tgt": "EN"}',
     '{"text": "FR", "translation": "EN"}', '{"a": "FR", "b": "EN"}'],
)  # fmt: skip
@pytest.mark.parametrize("name", ["a.jsonl", "a.txt"])
def test_each_shape_of_record(pattern, name, save, pairs_in):
    pairs = [("Oui.", "Yes."), ("Non.", "No.")]
    lines = [pattern.replace("FR", french).replace("EN", english) for french, english in pairs]
    assert pairs_in(save(name, "\r\n\r\n".join(lines)), way="fr en") == pairs


def test_a_record_without_both_sides_is_counted(prepare, save):
    lines = '{"fr": "un", "en": 1}\n{"en": "two", "fr": "deux"}\n{"fr": "trois", "en": null}\n{}\n'
    split = prepare(save("a.jsonl", lines), None, Reading(), seed=1)
    assert sorted(split.train.targets + split.dev.targets) == ["1", "two"]
    assert [pair.line for pair in split.report.dropped] == [3, 4]


@pytest.mark.parametrize(
    "line", ['{"fr": "Non.", "en', '"Non."', '{"fr": "\\ud800", "en": "x"}', "[" * 100_000],
    ids=["cut", "string", "surrogate", "deep"],
)  # fmt: skip
def test_a_broken_record_is_named_with_its_line(line, save, pairs_in):
    with pytest.raises(Error, match=r"a\.jsonl, line 2"):
        pairs_in(save("a.jsonl", '{"fr": "Oui.", "en": "Yes."}\n' + line))


def test_records_of_another_shape_are_told_the_right_one(save, pairs_in):
    with pytest.raises(Error, match="nested deeper"):
        pairs_in(save("a.jsonl", '{"messages": [{"content": "Oui."}, {"content": "Yes."}]}'))


def test_a_dictionary_of_terms_is_not_taken_for_one_pair(tmp_path):
    path = tmp_path / "terms.json"
    path.write_text('{"chat": "tomcat", "ordinateur": "PC"}')
    with pytest.raises(Error, match="one JSON object"):
        read(path)
    path.write_text('{"fr": "chat", "en": "tomcat"}')
    assert read(path).targets == ["tomcat"]


@pytest.mark.parametrize("first", ['{"en": "Hi."}', '{"en": "Hi."}\n{"fr": "Salut."}', "{}"])
@pytest.mark.parametrize("name", ["a.jsonl", "a.txt"])
def test_records_that_lack_a_key_do_not_set_the_direction(first, name, save, pairs_in):
    lines = first + '\n{"fr": "Oui.", "en": "Yes."}\n{"en": "No.", "fr": "Non.", "note": "x"}'
    assert pairs_in(save(name, lines)) == [("Oui.", "Yes."), ("Non.", "No.")]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "record",
    [lambda fr, en: {"fr": fr, "en": en}, lambda fr, en: {"translation": {"fr": fr, "en": en}},
     lambda fr, en: [fr, en]],
)  # fmt: skip
def test_an_array_is_read_a_piece_at_a_time(record, indent, save, pairs_in, monkeypatch):
    monkeypatch.setattr(file, "BLOCK", 37)
    monkeypatch.setattr(file, "MAX_LINE", 100)
    pairs = [(f'Été "{n}" ]', f"Summer, {n}}}") for n in range(40)]
    path = save("a.json", json.dumps([record(*pair) for pair in pairs], indent=indent))
    assert pairs_in(path) == pairs


def test_a_record_of_an_array_has_the_line_on_which_it_starts(save):
    content = json.dumps([{"fr": "Oui.", "en": "Yes."}] * 3, indent=1)
    (part,) = parts_of(save("a.json", content), Reading())
    assert [row[0] for row in part.rows] == [2, 6, 10]


@pytest.mark.parametrize(
    "rest",
    [',\n{"fr": "No', ",\n", "\n", "\n{}]", ',\n"Non."]', "]\n[]", ",\n" + "[" * 100_000,
     ',\n{"fr": "' + "x" * 2_000_000 + '"}]'],
    ids=["cut", "cut at a comma", "open", "no comma", "string", "two", "deep", "long"],
)  # fmt: skip
def test_a_broken_array_is_named_with_its_line(rest, save, pairs_in):
    with pytest.raises(Error, match=r"a\.json, line 2"):
        pairs_in(save("a.json", '[{"fr": "Oui.", "en": "Yes."}' + rest))
