"""A model as the data that the JavaScript runs on. `static/types.d.ts` lists the fields."""

import datetime
import gzip
import hashlib
import unicodedata
from collections import Counter
from dataclasses import asdict
from functools import cache
from itertools import product
from string import ascii_lowercase
from typing import Any

import langcodes
import sentencepiece
import sentencex
from babel import Locale
from babel.dates import format_date, format_skeleton
from babel.numbers import format_decimal, get_decimal_symbol

from rennet.engines.onnx.decoder import step_graph
from rennet.engines.onnx.encoder import start_graph
from rennet.folder import SavedModel
from rennet.formats.languages import base, from_tag
from rennet.text.casing import Truecaser
from rennet.text.numbers import NumberFormats, _month_names
from rennet.text.spans import _unseen
from rennet.tokens.reserved import UNKNOWN
from rennet.tokens.vocabulary import Subwords, Symbols, Vocabulary, Words
from rennet.translate.annotator import MIN_LIMIT
from rennet.translate.confidence import doubt_below
from rennet.web.scripts import as_json

_MOST_KEYS = 48  # a script with more letters needs a keyboard of its own
_LEAP_YEAR = 1996
_SHORT = 3  # letters: sentencex is asked about every word up to this length


def describe(saved: SavedModel, files: dict[str, bytes]) -> dict[str, Any]:
    """One direction. Its files are added to `files`, where equal ones have one name."""

    def stored(role: str, data: bytes) -> str:
        name = f"{role}-{hashlib.sha256(data).hexdigest()[:12]}.bin"
        if name not in files:
            files[name] = gzip.compress(data, compresslevel=4, mtime=0)
        return name

    manifest, config = saved.manifest, saved.manifest.settings.model
    return {
        "source": _language(manifest.source_language, saved.source),
        "target": _language(manifest.target_language, saved.target),
        "keys": _special_letters(saved),
        "text": stored("text", as_json(_text(saved)).encode()),
        "members": [
            {
                "start": stored("start", _by_planes(start_graph(config, each, int8=True))),
                "step": stored("step", _by_planes(step_graph(config, each, int8=True, whole=True))),
            }
            for each in saved.members
        ],
    }


def _by_planes(graph: bytes) -> bytes:
    """Every fourth byte together. The floats' exponents are then neighbours, and compress well."""
    graph += bytes(-len(graph) % 4)
    return b"".join(graph[plane::4] for plane in range(4))


def _language(tag: str | None, vocabulary: Vocabulary) -> dict[str, str]:
    """The corpus shows which way it is written, even for a language that has no tag."""
    ways = Counter(map(unicodedata.bidirectional, _spelling(vocabulary)))
    known = from_tag(tag or "")
    return {
        "tag": known or "",
        "name": langcodes.Language.get(known).autonym() if known else tag or "",
        "dir": "rtl" if ways["R"] + ways["AL"] > ways["L"] else "ltr",
    }


def _special_letters(saved: SavedModel) -> list[str]:
    """The letters and accents that a plain Latin keyboard lacks, those in most pieces first."""
    spelling = _spelling(saved.source)
    characters = saved.manifest.conventions.characters or spelling
    letters = {each for each in characters if unicodedata.category(each)[0] in "LM"}
    small = {each.lower() if len(each.lower()) == 1 else each for each in letters}
    keys, counts = sorted(each for each in small if not each.isascii()), Counter(spelling)
    return sorted(keys, key=lambda each: -counts[each]) if len(keys) <= _MOST_KEYS else []


def _spelling(vocabulary: Vocabulary) -> str:
    return "".join(vocabulary.decode([piece]) for piece in range(UNKNOWN + 1, len(vocabulary)))


def _text(saved: SavedModel) -> dict[str, Any]:
    manifest, sentences = saved.manifest, saved.manifest.job == "sentences"
    truecaser = Truecaser(manifest.conventions, saved.lexicon, manifest.target_language)
    return {
        "sentences": sentences,
        "limit": max(manifest.max_characters, MIN_LIMIT),
        "knows_slots": manifest.knows_slots,
        "doubt": doubt_below(manifest.scores.get("chrf", 100)),
        "title_style": truecaser._title,  # noqa: SLF001
        "conventions": manifest.conventions.model_dump(),
        "search": manifest.settings.search.model_dump(),
        "text": manifest.settings.text.model_dump(),
        "source": _vocabulary(saved.source),
        "target": _vocabulary(saved.target),
        "lexicon": asdict(saved.lexicon) | {"corrections": [], "borrows": saved.lexicon.borrows},
        "unseen": _unseen(manifest.conventions.characters),
        "sentence_ends": _sentence_ends(base(manifest.source_language or "en")),
        "locales": _locales(NumberFormats(*manifest.languages)) if sentences else None,
    }


def _vocabulary(vocabulary: Vocabulary) -> dict[str, Any]:
    if isinstance(vocabulary, Symbols):
        return {"cut": vocabulary.cut, "units": vocabulary.units}
    if isinstance(vocabulary, Words):
        return {"cut": "words", "units": vocabulary.units}
    assert isinstance(vocabulary, Subwords)
    pieces = sentencepiece.SentencePieceProcessor(model_proto=vocabulary.data)
    return {"cut": "subwords", "units": pieces.id_to_piece(list(range(len(vocabulary))))}


@cache
def _sentence_ends(language: str) -> dict[str, Any]:
    """sentencex does not give out its rules, so it is asked what it would do."""

    def ends(word: str, after: str = "A") -> bool:
        return len(list(sentencex.segment(language, f"a {word}. {after} a"))) > 1

    lengths = range(1, _SHORT + 1)
    words = ("".join(each) for n in lengths for each in product(ascii_lowercase, repeat=n))
    return {
        "abbreviations": [word for word in words if not ends(word)],
        "before_lower_case": ends("anything", "a"),
        "after_number": ends("12"),
    }


def _locales(formats: NumberFormats) -> dict[str, Any] | None:
    """What CLDR says of the two languages, so that no browser's own copy of it has a say."""
    if not (locales := formats._locales):  # noqa: SLF001
        return None
    source, target = locales
    first = datetime.datetime(_LEAP_YEAR, 1, 1)
    days = (first + datetime.timedelta(number) for number in range(366))
    return {
        "date": formats._date,  # noqa: SLF001
        "source_months": _month_names(source),
        "target_months": _month_names(target),
        "days": {f"{day.month}-{day.day}": _dates(day, target) for day in days},
        "separators": [
            {"grouped": format_decimal(int("1" * 24), locale=of), "point": get_decimal_symbol(of)}
            for of in locales
        ],
    }


def _dates(day: datetime.datetime, locale: Locale) -> list[str]:
    with_year = format_date(day, "long", locale).replace(str(day.year), "{year}")
    return [format_skeleton("MMMMd", day, locale=locale), with_year]
