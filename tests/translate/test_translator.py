import pytest
from hypothesis import given
from hypothesis import strategies as st

import rennet


@given(line=st.text(st.characters(exclude_characters="\n"), max_size=12), raw=st.booleans())
def test_any_line_gives_one_line(bundled, line, raw):
    found = bundled.translate(line, beam=1, raw=raw, attention=True)
    assert len(f"{found.text}.".splitlines()) == 1
    assert found.attention.shape == (len(found.target_tokens), len(found.source_tokens))


def test_raw_refuses_an_endless_line(bundled):
    with pytest.raises(rennet.Error, match="without --raw"):
        bundled.translate("Il pleut. " * 5000, raw=True)


def test_a_list_may_be_short_where_no_other_hypothesis_ends_behind_the_best(bundled, monkeypatch):
    monkeypatch.setattr("rennet.search.pruning._ROUNDING", -1e9)
    found = bundled.translate("Le chat dort.", n_best=5)
    assert (found.text, found.alternatives) == (bundled.translate("Le chat dort.").text, ())
