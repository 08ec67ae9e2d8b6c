"""Installed fonts that between them have every letter of some text."""

import unicodedata
from contextlib import suppress
from pathlib import Path

import regex
from fontTools.unicodedata import script, script_name  # type: ignore[import-untyped]
from matplotlib import font_manager

_BUNDLED = "DejaVu Sans"  # comes with Matplotlib: Latin, Greek, Cyrillic, Arabic, Hebrew, IPA
_CJK = ("Han", "Hiragana", "Katakana", "Hangul", "Bopomofo")


def families_for(text: str) -> tuple[list[str], set[str]]:
    """Font families in order of preference, and the characters that none of them has."""
    families = [_BUNDLED]
    wanted = set(regex.sub(r"[\s\p{Cf}\p{Default_Ignorable_Code_Point}]", "", text))
    missing = wanted - _covered(_BUNDLED, wanted)
    for family in _installed() if missing else ():
        if found := _covered(family, missing):
            families.append(family)
            missing -= found
        if not missing:
            break
    return families, missing


def _covered(family: str, characters: set[str]) -> set[str]:
    try:
        properties = font_manager.FontProperties(family=[family])
        font = font_manager.get_font(font_manager.findfont(properties, fallback_to_default=False))
    except (OSError, RuntimeError, ValueError):  # not a font that FreeType can scale
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}


def _installed() -> list[str]:
    """Upright families of normal weight, those without serifs first."""
    manager = font_manager.fontManager
    # Matplotlib lists the fonts once and for all, so it would miss one installed on our advice.
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(Path(path))
    names = {
        font.name
        for font in manager.ttflist
        if font.style == "normal" and font.weight in (400, "normal")
        # Last Resort has a box for every character.
        if "lastresort" not in font.name.lower().replace(" ", "")
    }
    return sorted(names, key=lambda name: ("Sans" not in name, "Mono" in name, name))


def advice(missing: set[str]) -> str:
    """What to install, for characters that no font has."""
    fonts = sorted({_font_for(character) for character in missing})
    names = " and ".join(name for name, _ in fonts)
    packages = " ".join(sorted({package for _, package in fonts if package}))
    command = f" (on Debian or Ubuntu: apt install {packages})" if packages else ""
    return (
        f"No installed font has {' '.join(sorted(missing)[:6])}, so the picture shows boxes "
        f"there. Install {names}{command}, or save as .svg or .html, which use the viewer's fonts."
    )


def _font_for(character: str) -> tuple[str, str]:
    """A free font that has the character, and its Debian package."""
    name = script_name(script(character)).replace("_", " ")
    if regex.match(r"\p{Extended_Pictographic}", character):
        return "Symbola", "fonts-symbola"  # Matplotlib cannot draw bitmap emoji
    if name in _CJK or unicodedata.east_asian_width(character) in "WFH":
        return "Noto Sans CJK", "fonts-noto-cjk"
    if name in ("Common", "Inherited", "Unknown", "Latin", "Greek", "Cyrillic"):
        return "the Noto fonts", "fonts-noto-core"
    return f"a Noto font for {name}", "fonts-noto-core"
