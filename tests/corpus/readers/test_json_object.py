import pytest

from rennet.corpus.read import read
from rennet.errors import Error


def test_a_dictionary_of_terms_is_not_taken_for_one_pair(tmp_path):
    path = tmp_path / "terms.json"
    path.write_text('{"chat": "tomcat", "ordinateur": "PC"}')
    with pytest.raises(Error, match="one JSON object"):
        read(path)
    path.write_text('{"fr": "chat", "en": "tomcat"}')
    assert read(path).targets == ["tomcat"]
