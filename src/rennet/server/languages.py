"""Language codes as clients spell them: `FR`, `pt_BR`, `pt-br`, `fra`."""

from functools import lru_cache

import langcodes

UNKNOWN = "und"  # BCP 47's code for a language that is not named


def name_of(code: str) -> str:
    language = _parse(code)
    if code == UNKNOWN or language is None or not language.is_valid():
        return "Unnamed language" if code == UNKNOWN else code
    return language.display_name("en")


@lru_cache(maxsize=1024)
def distance(asked: str, offered: str) -> int | None:
    """0 for the same language, 1 for a variant in the same script, 2 for an unnamed language."""
    if asked.lower() == offered.lower():
        return 0
    if offered == UNKNOWN:
        return 2
    one, other = _parse(asked), _parse(offered)
    if one is None or other is None or one.language != other.language:
        return None
    if one == other:
        return 0
    return 1 if one.maximize().script == other.maximize().script else None


def _parse(code: str) -> langcodes.Language | None:
    try:
        return langcodes.Language.get(code)
    except ValueError:
        return None
