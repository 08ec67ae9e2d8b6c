"""What file names show of languages: `train.fr`, `french.txt`, `eng-fra.tsv`."""

import re
from pathlib import PurePath

from rennet.corpus.languages import base, from_name, from_tag, is_common, standard, wanted
from rennet.corpus.pairs import Reading

ROLES = {"src": 0, "source": 0, "tgt": 1, "trg": 1, "target": 1}
# Each is the code of a language too, but not when it stands in a file's name.
_NOT_LANGUAGES = {
    "txt", "tsv", "csv", "tab", "xml", "tmx", "zip", "dev", "val", "tst", "tok", "raw", "bpe",
    "ref", "hyp", "out", "ids", "old", "new", "bak", "tmp", "log", "dat", "all", "one", "two",
    "in", "md", "sh", "py", *ROLES,
}  # fmt: skip
_TWO_CODES = re.compile(r"(?<![^\W_])(?=([a-z]{2,3})(?:[-_2]|-to-|_to_)([a-z]{2,3})(?![^\W_]))")


def side_language(word: str, reading: Reading) -> str | None:
    """The language of the part of a name that tells one side from the other."""
    if word and standard(word) in wanted(reading):
        return standard(word)
    if word.lower() in _NOT_LANGUAGES:
        return None
    return from_tag(word) or (name if is_common(name := from_name(word)) else None)


def differences(first: str, second: str) -> tuple[str, str]:
    """What tells two paths apart: `fr` and `en`, for train.fr.txt and train.en.txt."""
    one, other = (re.split(r"([\W_])", re.sub(r"(?i)\.gz$", "", name)) for name in (first, second))
    while len(one) > 1 and len(other) > 1 and one[0] == other[0]:
        one, other = one[1:], other[1:]
    while len(one) > 1 and len(other) > 1 and one[-1].lower() == other[-1].lower():
        one, other = one[:-1], other[:-1]
    return "".join(one), "".join(other)


def side_languages(first: str, second: str, reading: Reading) -> tuple[str | None, str | None]:
    """The languages of two line-aligned files, as far as their names show them."""
    endings = (PurePath(re.sub(r"(?i)\.gz$", "", name)).suffix[1:] for name in (first, second))
    for words in (endings, differences(first, second)):
        one, other = (side_language(word, reading) for word in words)
        asked = {one, other} <= set(wanted(reading))
        if one and other and one != other and (asked or is_common(one) or is_common(other)):
            return one, other
    if one != other and {one, other} & set(filter(None, wanted(reading))):
        return one, other  # the user's word vouches for one side
    return None, None


def direction(name: str, *, among: tuple[str, str] | None = None) -> tuple[str, str] | None:
    """Two language codes in a row, as in `europarl.de-en`: common ones, or those given."""
    found = []
    for words in _TWO_CODES.findall(name):
        one, other = (None if word in _NOT_LANGUAGES else from_tag(word) for word in words)
        if one is None or other is None or one == other:
            continue
        if among and {one, other} == set(map(base, among)):
            return one, other
        if not among and is_common(one) and is_common(other) and not _is_locale(*words):
            found.append((one, other))
    return found[0] if len(set(found)) == 1 else None  # my_de_en may not be from Burmese


def _is_locale(language: str, region: str) -> bool:
    return f"{language}-{region}" in ("fr-ca", "en-ca", "fr-be", "nl-be", "pt-br", "es-ar", "de-ch")
