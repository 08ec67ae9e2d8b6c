"""Language tags and names, as users, files and clients spell them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import langcodes

from rennet.formats.encoding import escape_controls

_TAG = re.compile(r"[a-z]{2,3}([-_]([a-z]{4}|[a-z]{2}|\d{3})){0,2}", re.IGNORECASE | re.ASCII)


UNDETERMINED = "und"  # BCP 47's code for a language that is not named
_LIBRETRANSLATE = {"pb": "pt-BR", "zt": "zh-Hant"}  # its own codes, which are in no registry
_NORWEGIAN = {"nb": "no", "no": "nb"}  # text that is called Norwegian is nearly always Bokmål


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
        from_tag(language)
        or from_name(language)
        or escape_controls(language.lower().replace("_", "-"))
    )


def of_locale(locale: str) -> str:
    """The language of `de_DE.UTF-8` or `sr@latin`. Programs speak English in the locale C."""
    language = locale.partition("@")[0].partition(".")[0]
    return "en" if language.upper() in ("C", "POSIX") else standard(language)


def base(tag: str) -> str:
    return tag.partition("-")[0]


def is_common(tag: str | None) -> bool:
    """Whether it has a two-letter code. Most three-letter words are some language's code."""
    return tag is not None and len(base(tag)) == 2


def matches(language: str, offered: Sequence[str | None]) -> list[int]:
    """Where a language is on offer: exactly, or else as another variant of its base."""
    exact = [i for i, tag in enumerate(offered) if tag == language]
    return exact or [i for i, tag in enumerate(offered) if tag and base(tag) == base(language)]


def name_of(code: str) -> str:
    language = _parse(code)
    if code == UNDETERMINED or language is None or not language.is_valid():
        return "Unnamed language" if code == UNDETERMINED else code
    return language.display_name("en")


@lru_cache(maxsize=1024)
def distance(asked: str, offered: str) -> int | None:
    """0 for the same language, 1 for a variant in the same script, 2 for an unnamed language."""
    if asked.lower() == offered.lower():
        return 0
    if offered == UNDETERMINED:
        return 2
    one, other = _parse(asked), _parse(offered)
    if one is None or other is None or one.language != other.language:
        return None
    if one == other:
        return 0
    return 1 if one.maximize().script == other.maximize().script else None


def client_distance(asked: str, offered: str) -> int | None:
    """`distance`, with LibreTranslate's codes, and Bokmål as a variant of Norwegian."""
    asked, offered = (_LIBRETRANSLATE.get(code.lower(), code) for code in (asked, offered))
    found = distance(asked, offered)
    if found is None and (language := _parse(asked)) and language.language in _NORWEGIAN:
        return None if distance(_NORWEGIAN[language.language], offered) is None else 1
    return found


def _parse(code: str) -> "langcodes.Language | None":
    import langcodes

    try:
        return langcodes.Language.get(code)
    except ValueError:
        return None
