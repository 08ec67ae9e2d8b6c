from dataclasses import replace
from types import SimpleNamespace as Namespace

import pytest

from rennet.server.models import Models, Unsupported, open_models

PAIRS = [("und", "de"), ("fr", "pt"), ("fr", "pt-BR"), ("fr", "zh-Hant"), ("fr", "pt")]


@pytest.fixture
def models(model):
    return Models(
        [replace(model, name=str(n), source=s, target=t) for n, (s, t) in enumerate(PAIRS)]
    )


@pytest.mark.parametrize(
    ("source", "target", "name", "chosen"),
    [
        ("FR", "PT", None, "1"),
        ("fr-CA", "pt_br", None, "2"),
        ("fra", "pt-PT", None, "1"),
        ("auto", "zh-TW", None, "3"),
        ("fr", "pt", "4", "4"),
        ("anything", "de", None, "0"),
    ],
)
def test_the_nearest_model_is_chosen(models, source, target, name, chosen):
    assert models.choose(source, target, name).name == chosen


@pytest.mark.parametrize("asked", [("pt", "fr"), ("fr", "zh-Hans"), ("fr", "pt", "3"), ("fr", "?")])
def test_another_language_or_script_is_unsupported(models, asked):
    with pytest.raises(Unsupported):
        models.choose(*asked)


def test_auto_picks_the_model_that_reads_the_text(model):
    saved = model.pipeline.saved
    swapped = Namespace(saved=Namespace(source=saved.target, target=saved.source))
    models = Models(
        [replace(model, target="de"), replace(model, pipeline=swapped, source="en", target="de")]
    )
    assert models.choose("auto", "de", text="Where is the station?").source == "en"
    assert models.choose("auto", "de", text="Où est la gare ?").source == "fr"


def test_models_of_one_name_are_told_apart():
    assert [model.name for model in open_models([None, None]).all] == ["fr-en", "fr-en-2"]


@pytest.mark.parametrize(
    ("asked", "served", "chosen"),
    [
        ("pb", "pt pt-BR", "pt-BR"),
        ("PB", "es pt", "pt"),
        ("pt-BR", "pt pb", "pb"),
        ("zt", "zh zh-Hant", "zh-Hant"),
        ("zt", "zh-Hans zh-TW", "zh-TW"),
        ("zt", "zh und", "und"),
        ("nb", "nn und no", "no"),
        ("nb", "no nb", "nb"),
        ("nb_NO", "nn no", "no"),
        ("no", "nn nb-NO", "nb-NO"),
    ],
)
def test_libretranslates_codes(model, asked, served, chosen):
    models = Models([replace(model, source=code, target=code) for code in served.split()])
    assert models.choose(asked, asked).target == chosen
