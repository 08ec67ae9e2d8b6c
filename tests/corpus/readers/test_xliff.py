import pytest

from rennet import Error
from rennet.corpus.pairs import Reading
from rennet.corpus.read import parts_of
from rennet.formats import xml


def xliff(units, header=""):
    return (
        '<xliff xmlns:sdl="urn:example" xmlns:mq="MQXliff">'
        f'<file source-language="en" target-language="fr"><header>{header}</header>'
        f"<body>{units}</body></file></xliff>"
    )


def unit(attributes="", target=""):
    return (
        f"<trans-unit {attributes}><source>Yes</source><target {target}>Oui</target></trans-unit>"
    )


def trados(record, target=""):
    mark = '<mrk mtype="seg" mid="1">{}</mrk>'.format
    return (
        f"<trans-unit><source>Yes</source><seg-source>{mark('Yes')}</seg-source>"
        f"<target {target}>{mark('Oui')}</target>"
        f'<sdl:seg-defs><sdl:seg id="1" {record}/></sdl:seg-defs></trans-unit>'
    )


def segment(attributes):
    return f"<unit><segment {attributes}><source>Yes</source><target>Oui</target></segment></unit>"


FATES = {
    "training": [
        unit('approved="yes"', 'state-qualifier="mt-suggestion"'),
        unit("", 'state="signed-off" state-qualifier="leveraged-mt"'),
        unit("", 'state="translated" state-qualifier="fuzzy-match"'),
        unit('mq:status="ManuallyConfirmed" mq:locked="locked"'),
        trados('conf="Translated" origin="mt"', 'state="needs-review-translation"'),
        trados(""),
        segment('state="final" subState="acme:mt"'),
    ],
    "fuzzy": [
        unit('approved="no"'),
        unit('approved="no"', 'state="translated"'),
        unit("", 'state-qualifier="mt-suggestion"'),
        unit("", 'state-qualifier="tm-suggestion"'),
        unit("", 'state="translated" state-qualifier="leveraged-mt"'),
        unit("", 'state="translated" state-qualifier="rejected-grammar"'),
        unit("", 'state="x-machine-translated"'),
        unit('mq:status="MachineTranslated"'),
        unit('mq:status="PreTranslated"'),
        unit('mq:status="Rejected"', 'state="translated"'),
        trados('origin="nmt"'),
        trados('origin="tm" percent="75"'),
        segment('state="translated" subState="rennet:machine-translated"'),
    ],
    "untranslated": [
        unit('restype="x-gettext-domain-header" approved="yes"'),
        unit('mq:status="NotStarted"'),
    ],
}


@pytest.mark.parametrize(("content", "fate"), [(c, fate) for fate in FATES for c in FATES[fate]])
def test_only_what_a_person_stands_behind_is_trained_on(content, fate, save):
    (part,) = parts_of(save("a.xlf", xliff(content)), Reading())
    assert [row[3].label for row in part.rows] == [fate]


@pytest.mark.parametrize("wrapper", ["{}", "<![CDATA[{}]]>"])
def test_an_embedded_original_may_be_large(wrapper, save, pairs_in):
    original = f"<internal-file>{wrapper.format('QUJD' * 2_800_000)}</internal-file>"
    assert pairs_in(save("a.sdlxliff", xliff(unit(), original))) == [("Yes", "Oui")]


def test_the_limit_is_on_one_stretch_and_not_on_the_file(save, pairs_in, monkeypatch):
    monkeypatch.setattr(xml, "MAX_STRETCH", 1_000_000)
    assert len(pairs_in(save("a.xlf", xliff((unit() + " " * 500_000) * 4)))) == 4
    with pytest.raises(Error, match=r"after line 1: .* limit of 1 MB"):
        pairs_in(save("a.xlf", xliff(unit(), "x" * 2_000_000)))


@pytest.mark.parametrize("depth", [254, 5000])
@pytest.mark.parametrize("units", ["", unit()])
def test_depth_is_limited_outside_the_units_too(depth, units, save, pairs_in):
    assert pairs_in(save("a.xlf", xliff(unit(), "<a>" * 253 + "</a>" * 253)))
    with pytest.raises(Error, match="256 deep"):
        pairs_in(save("a.xlf", xliff(units, "<a>" * depth + "</a>" * depth)))
