"""Which of sacreBLEU's tokenisers suits a language."""

from collections.abc import Sequence

import regex

from rennet.errors import Error

# The others need MeCab or a download.
TOKENIZERS = ("13a", "intl", "zh", "char", "none")

_BY_LANGUAGE = {
    **dict.fromkeys(("zh", "zho", "chi", "cmn", "yue", "wuu", "lzh"), "zh"),
    **dict.fromkeys(("ja", "jpn", "ko", "kor"), "char"),
}
# Scripts in which spaces do not mark off words, or mark off whole phrases as in Korean.
_UNSPACED = (
    r"[\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Yi}]"
)
_SAMPLE = 200


def check_tokenizer(name: str | None) -> None:
    if name is not None and name not in TOKENIZERS:
        raise Error(f"There is no tokeniser {name!r}. Choose one of: {', '.join(TOKENIZERS)}.")


def choose_tokenizer(language: str | None, references: Sequence[str]) -> str:
    """By the language tag, else by the script. Romanised text has words, whatever its tag."""
    text = "".join(references[:: len(references) // _SAMPLE + 1])
    letters, han, unspaced = (
        len(regex.findall(script, text)) for script in (r"\p{L}", r"\p{Han}", _UNSPACED)
    )
    tagged = _BY_LANGUAGE.get(regex.split("[-_]", (language or "").lower())[0])
    if tagged and han + unspaced > 0.02 * letters:
        return tagged
    if han + unspaced <= 0.25 * letters:
        return "13a"
    return "char" if unspaced > 0.1 * han else "zh"
