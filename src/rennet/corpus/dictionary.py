"""Reading a dictionary: LIFT, Toolbox (MDF), or any bilingual file whose cells may list senses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from rennet.corpus.locate import on_disk
from rennet.corpus.pairs import Reading
from rennet.formats import xml
from rennet.formats.file import File

Entries = list[tuple[str, str]]  # a headword and one sense; the first sense of a word comes first

_MOST_WORDS = 5  # a longer text is an example or an explanation, and lists no senses
_REMARK = re.compile(r"\s*(?:\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>)")
_BETWEEN_SENSES = re.compile(r"\s*(?:[;,|；，、]|\s/\s|(?:^|\s)\d[.)]\s)\s*")
_FIELD = re.compile(r"^\\(\w+)[ \t]*(.*(?:\n(?!\\).*)*)", re.MULTILINE)
_HEADWORD_FIELDS = ("lx", "lc", "se")  # the lexeme, its citation form, and a sub-entry
_GLOSS_FIELD = re.compile(r"([gdx])(e|n|r|_?[A-Za-z]{2,3})")  # gloss, definition, example


def read_lexical_file(path: Path, reading: Reading) -> list[Entries] | None:
    """The entries for each language of the glosses. None if the file is not LIFT or Toolbox."""
    if not path.is_file():
        return None
    file = on_disk(path, reading)
    head = file.head.replace(b"\0", b"")
    if re.search(rb"<lift[\s>]", head):
        return _by_language(_lift(file))
    if re.search(rb"(?m)(?:^|^\xef\xbb\xbf|\r)\\lx\s", head):
        return _by_language(_toolbox(file))
    return None


def senses(pairs: Iterable[tuple[str, str]]) -> Entries:
    """`chat<tab>cat; tomcat (male)` as two entries. Either side may list several."""
    found = (entry for word, cell in pairs for entry in product(_listed(word), _listed(cell)))
    return list(dict.fromkeys(found))


def _listed(cell: str) -> list[str]:
    text = " ".join(cell.split())
    if text.endswith((".", "?", "!", "。")) and text.count(" ") > 1:
        return [text]  # a sentence
    parts = [part for part in _BETWEEN_SENSES.split(_REMARK.sub("", text).strip()) if part]
    short = [part for part in parts if part.count(" ") < _MOST_WORDS]
    return short[:8] or [text] * bool(parts)


def _by_language(rows: Iterable[tuple[str, str, str]]) -> list[Entries]:
    found = defaultdict(list)
    for language, headword, gloss in rows:
        if headword and gloss and not (headword.startswith("-") or headword.endswith("-")):  # affix
            found[language].append((headword, gloss))
    return list(found.values())


def _lift(file: File) -> Iterator[tuple[str, str, str]]:
    """A sense's gloss, or else its definition; and its examples with their translations."""

    def texts(parent: xml.Element, path: str) -> dict[str, list[str]]:
        found = defaultdict(list)
        for form in parent.iterfind(path):
            text = "".join(str(part) for each in form.iterfind("text") for part in each.itertext())
            found[form.get("lang") or ""].append(text.strip())
        return found

    def first(forms: dict[str, list[str]]) -> str:
        return next((each[0] for each in forms.values()), "")

    chunks = file.chunks(xml.declared_encoding(file.head))
    for entry in xml.stream(chunks, file.name, ["entry"]):
        headword = first(texts(entry, "citation/form") or texts(entry, "lexical-unit/form"))
        is_affix = any(
            t.get("value", "").endswith(("fix", "clitic")) for t in entry.iterfind("trait")
        )
        for sense in (
            () if entry.get("dateDeleted") or is_affix else entry.iter("sense", "subsense")
        ):
            for language, glosses in (
                texts(sense, "definition/form") | texts(sense, "gloss")
            ).items():
                yield from ((language, headword, gloss) for gloss in glosses)
            for example in sense.iterfind("example"):
                for language, translations in texts(example, "translation/form").items():
                    yield language, first(texts(example, "form")), translations[0]


def _toolbox(file: File) -> Iterator[tuple[str, str, str]]:
    """The letters after `\\g`, `\\d` and `\\x` name the language. `\\xv` is an example itself."""
    headword = example = ""
    for marker, value in _FIELD.findall("\n".join(file.lines())):
        value = " ".join(value.split())
        if marker in _HEADWORD_FIELDS:
            headword = value or headword * (marker == "lc")
        elif marker == "xv":
            example = value
        elif marker != "dt" and (field := _GLOSS_FIELD.fullmatch(marker)):
            kind, language = field.groups()
            gloss = value.replace("_", " ") if kind == "g" else value
            yield language, example if kind == "x" else headword, gloss
