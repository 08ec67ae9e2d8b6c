"""Which side is the source: by --from and --to, by what the data says, or by the files' names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from rennet.corpus.pairs import Languages, Reading
from rennet.errors import Error, OptionNeeded
from rennet.formats.languages import base, from_name, from_tag, is_common, matches, standard

ROLES = {"src": 0, "source": 0, "tgt": 1, "trg": 1, "target": 1}
# Each is the code of a language too, but not when it stands in a file's name.
_NOT_LANGUAGES = {
    "txt", "tsv", "csv", "tab", "xml", "tmx", "zip", "dev", "val", "tst", "tok", "raw", "bpe",
    "ref", "hyp", "out", "ids", "old", "new", "bak", "tmp", "log", "dat", "all", "one", "two",
    "in", "md", "sh", "py", *ROLES,
}  # fmt: skip
_TWO_CODES = re.compile(r"(?<![^\W_])(?=([a-z]{2,3})(?:[-_2]|-to-|_to_)([a-z]{2,3})(?![^\W_]))")


@dataclass(frozen=True, kw_only=True)
class Following(Reading):
    """For data that follows other data, whose languages have already been swapped if asked."""


def wanted(reading: Reading) -> Languages:
    source, target = reading.source_language, reading.target_language
    return (standard(source) if source else None, standard(target) if target else None)


def pick(
    name: str, offered: Sequence[str | None], reading: Reading, *, ordered: bool = True
) -> tuple[int, int]:
    """The places of the source and the target. None stands for a side of unknown language.

    Where the data has an order of its own, that decides what --from and --to leave open.
    """
    source, target = (_place(name, language, offered) for language in wanted(reading))
    if reading.source_language and not reading.target_language and source is None:
        source = 0 if offered[0] is None else None  # such as the msgid of a PO file
    if source is not None and source == target:
        raise Error(f"--from and --to mean the same side of {name}, which has {listed(offered)}.")
    free = [i for i in range(len(offered)) if i not in (source, target)]
    if not any(wanted(reading)) and len(free) == 2 and ordered:
        return (1, 0) if reading.reverse else (0, 1)
    for language, place in zip(wanted(reading), (source, target), strict=True):
        if language and place is None:
            free = [i for i in free if offered[i] is None]
    if (source, target).count(None) > 1 or (None in (source, target) and len(free) != 1):
        raise OptionNeeded(
            f"{name} has {listed(offered)}.",
            "--from",
            "Say which two to read with --from and --to.",
        )
    source, target = (free[0] if place is None else place for place in (source, target))
    if reading.reverse and ordered and source < target and not isinstance(reading, Following):
        raise Error(
            f"{name} names its languages ({listed(offered)}), so --from and --to already set "
            "the direction. Leave out --reverse."
        )
    return source, target


def two_sides(name: str, offered: Languages, reading: Reading) -> tuple[Languages, bool]:
    """A catalogue's languages in the order to read them, and whether that swaps its sides."""
    order = (1, 0) if reading.reverse else (0, 1)
    if offered[0] == offered[1]:
        offered = None, None
    else:
        order = pick(name, offered, reading)
    return labels(offered[order[0]], offered[order[1]], reading), bool(order[0])


def labels(source: str | None, target: str | None, reading: Reading) -> Languages:
    """The languages of two chosen sides: as the user gave them, else as the data does."""
    asked = wanted(reading)
    return asked[0] or source, asked[1] or target


def listed(offered: Sequence[str | None]) -> str:
    return ", ".join(tag or "a side of unknown language" for tag in offered[:40])


def _place(name: str, language: str | None, offered: Sequence[str | None]) -> int | None:
    if language is None:
        return None
    found = matches(language, offered)
    if len(found) > 1:
        raise OptionNeeded(
            f"{name} has {language} more than once: {listed([offered[i] for i in found])}.",
            "--from",
            "Name the variant with --from or --to, or the columns of a table with --columns.",
        )
    if not found and None not in offered:
        raise OptionNeeded(
            f"{name} has no {language}: its languages are {listed(offered)}.",
            "--from",
            "Give two of those to --from and --to.",
        )
    return found[0] if found else None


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
        return one, other  # --from or --to confirms one side
    return None, None


def direction_in(name: str, *, among: tuple[str, str] | None = None) -> tuple[str, str] | None:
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
