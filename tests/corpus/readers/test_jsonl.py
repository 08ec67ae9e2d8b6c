import pytest

from rennet import Error
from rennet.corpus.pairs import Reading
from rennet.corpus.read import read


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
