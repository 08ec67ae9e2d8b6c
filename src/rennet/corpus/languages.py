"""Language tags and names, and the choice of two languages among those that the data offers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rennet.corpus.pairs import Reading
from rennet.corpus.part import Languages
from rennet.corpus.text import printable
from rennet.errors import Error

_TAG = re.compile(r"[a-z]{2,3}([-_]([a-z]{4}|[a-z]{2}|\d{3})){0,2}", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, kw_only=True)
class Following(Reading):
    """For data that follows other data, whose languages have already been swapped if asked."""


@lru_cache(maxsize=4096)
def from_tag(text: str) -> str | None:
    """The standard form of a registered tag: `FRA` gives `fr`, and `pt_br` gives `pt-BR`."""
    if not _TAG.fullmatch(text):
        return None
    import langcodes

    if not langcodes.tag_is_valid(text) or text.lower() in ("und", "mul", "zxx"):
        return None
    return re.sub(r"^cmn\b", "zh", langcodes.standardize_tag(text))


@lru_cache(maxsize=4096)
def from_name(text: str) -> str | None:
    """The tag of a language's name in any language: `French`, `français`, `French (Canada)`."""
    import langcodes

    def find(kind: str, name: str) -> langcodes.Language | None:
        try:
            return langcodes.Language.find_name(kind, name)
        except LookupError:
            return None

    name, _, detail = (part.strip(" )") for part in text.partition("("))
    if not name or (name.isascii() and len(name) < 4) or not name[-1].isalpha():
        return None
    language = find("language", name)
    # langcodes settles for the first words of a name, and would take "French fries" for French.
    if language is None or (" " in name and language == find("language", name.rsplit(" ", 1)[0])):
        return None
    tag = language.to_tag()
    if variant := detail and (find("territory", detail) or find("script", detail)):
        detail = variant.territory or variant.script or ""
    return from_tag(f"{tag}-{detail}") or from_tag(tag)


@lru_cache(maxsize=4096)
def standard(language: str) -> str:
    """A language as a user or a file gives it. One that no registry knows is taken as it is."""
    language = language.strip()
    return (
        from_tag(language) or from_name(language) or printable(language.lower().replace("_", "-"))
    )


def base(tag: str) -> str:
    return tag.partition("-")[0]


def is_common(tag: str | None) -> bool:
    """Whether it has a two-letter code. Most three-letter words are some language's code."""
    return tag is not None and len(base(tag)) == 2


def wanted(reading: Reading) -> Languages:
    source, target = reading.source_language, reading.target_language
    return (standard(source) if source else None, standard(target) if target else None)


def matches(language: str, offered: Sequence[str | None]) -> list[int]:
    """Where a language is on offer: exactly, or else as another variant of its base."""
    exact = [i for i, tag in enumerate(offered) if tag == language]
    return exact or [i for i, tag in enumerate(offered) if tag and base(tag) == base(language)]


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
        raise Error(f"{name} has {listed(offered)}. Say which two to read with --from and --to.")
    source, target = (free[0] if place is None else place for place in (source, target))
    if reading.reverse and ordered and source < target and not isinstance(reading, Following):
        raise Error(
            f"{name} names its languages ({listed(offered)}), so --from and --to already set "
            "the direction. Leave out --reverse."
        )
    return source, target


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
        raise Error(
            f"{name} has {language} more than once: {listed([offered[i] for i in found])}. "
            "Name the variant with --from or --to, or the columns of a table with --columns."
        )
    if not found and None not in offered:
        raise Error(
            f"{name} has no {language}: its languages are {listed(offered)}. "
            "Give two of those to --from and --to."
        )
    return found[0] if found else None
