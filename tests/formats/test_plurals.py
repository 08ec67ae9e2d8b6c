import gettext

import pytest
from babel import Locale, localedata

from rennet.formats.plurals import CATEGORIES, plural_models, read_rule, rule_for

LANGUAGES = "en fr ja ru pl cs ar he lv lt sl ga cy br is da pt_PT"


@pytest.mark.parametrize("language", LANGUAGES.split())
def test_the_gettext_rule_sorts_numbers_as_cldr_does(language):
    numbers = range(1100)
    categories = [Locale.parse(language).plural_form(number) for number in numbers]
    order = [category for category in CATEGORIES if category in categories]
    rule = rule_for(language)
    form = gettext.c2py(rule.partition("plural=")[2].rstrip(";"))
    assert [order[form(number)] for number in numbers] == categories
    assert read_rule(rule).count == len(order)


@pytest.mark.parametrize("language", ["", "xx", "oc", "../en", "LANGUAGE"])
def test_a_language_without_rules_gets_those_of_english(language):
    assert rule_for(language) == "nplurals=2; plural=(n != 1);"


def test_a_script_or_a_modifier_does_not_hide_the_language():
    assert rule_for("zh_Hant") == rule_for("zh-TW") == "nplurals=1; plural=(0);"
    assert rule_for("sr@latin") == rule_for("sr")
    assert localedata.load("fr")["number_symbols"]  # Babel's own cache is left whole


def test_a_form_without_its_number_does_not_serve_21():
    forms = ["zero", "one", "other"]
    assert plural_models(forms, "de", counts=False) == dict(zip(forms, forms, strict=True))
    assert plural_models(forms, "ru", counts=False) == {"zero": "zero"} | dict.fromkeys(
        ["one", "few", "many", "other"], "other"
    )
