import lxml.html
import pytest

import rennet


def test_translators_folders_and_lists_are_scored_alike(model_folder, pairs):
    translator, test = rennet.load(model_folder), pairs[:20]
    written = translator.translate([source for source, _ in test])
    models = {"open": translator, "<b>": model_folder}
    results = rennet.evaluate(iter(test), models, hypotheses={"list": written}, quiet=True)
    assert [row["name"] for row in results] == ["open", "<b>", "list"]
    assert len({row["chrf++"] for row in results}) == 1
    drawn = lxml.html.fragment_fromstring(results._repr_html_())
    assert drawn.xpath("//tbody//th/text()") == ["open", "<b>", "list"]
    assert f"{results[0]['bleu']:.1f}" in drawn.text_content()
    assert f"{results[0]['bleu']:.2f}" in str(results)
    assert rennet.evaluate(test, translator, quiet=True)[0]["name"] == str(model_folder)


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ({"hypotheses": ["The cat."]}, "no file 'The cat.'.*a dict"),
        ({"hypotheses": {"mine": ["a", "b", "c"]}}, "mine has 3 lines"),
        ({"models": 3}, "a folder or a Translator"),
    ],
)
def test_mistakes_are_named(pairs, systems, message):
    with pytest.raises(rennet.Error, match=message):
        rennet.evaluate(pairs[:2], **systems)
