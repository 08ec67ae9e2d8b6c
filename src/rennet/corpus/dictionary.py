"""Reading a dictionary: LIFT, Toolbox (MDF), or any bilingual file whose cells may list senses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Literal, NamedTuple

import regex

from rennet.corpus.locate import on_disk
from rennet.corpus.pairs import Reading
from rennet.formats import xml
from rennet.formats.file import File

Entries = list[tuple[str, str]]  # a headword and one sense; the first sense of a word comes first

_MOST_WORDS, _MOST_SENSES = 5, 8  # a longer text is an explanation, and lists no senses
_FEW_HOMOGRAPHS = 0.2  # where more of the headwords have a digit, digits are tones
_SENTENCE = regex.compile(r"(?r)\p{Sentence_Terminal}[\"'\p{Pf}\s]*$")
_REMARK = regex.compile(r"\s*+(?:\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|<[^<>]*>)")
_BETWEEN_SENSES = regex.compile(r"[;|；，、]|,(?!\d{3})|\s/\s|(?:^|\s)\d[.)]\s")
_PART_OF_SPEECH = regex.compile(r"^(?:\p{Ll}{1,4}\.\s?)+\s")  # n., v. t., adj.
_GLOSS_JOINT = regex.compile(r"_|(?<=\p{Ll}{2})\.(?=\p{Ll})")  # run.fast, give_up
_NO_WORD = regex.compile(r"\P{L}*|[\p{Lu}\d.:-]{2,}")  # ***, or a grammatical gloss such as 3SG
_AFFIX = regex.compile(r"^[-=]|[-=]$")
_HOMOGRAPH = regex.compile(r"(?<=[\p{Ll}\p{M}])\d$")
_FIELD = regex.compile(r"^\\(\w+)[ \t]*(.*(?:\n(?!\\).*)*)", regex.MULTILINE)
_HEADWORD_FIELD = regex.compile(
    r"(lx|lc|se)(?:_\w+)?"
)  # the lexeme, its citation form, a sub-entry
_GLOSS_FIELD = regex.compile(r"([gdx])(e|n|r|_?[A-Za-z]{2,3}|)")
_SYNONYMS = {"gl": "g", "gloss": "g", "def": "de"}  # of markers

Kind = Literal["gloss", "definition", "example"]
_KINDS: dict[str, Kind] = {"g": "gloss", "d": "definition", "x": "example"}


class _Field(NamedTuple):
    languages: str  # the writing systems of the next two
    headword: str  # or an example's sentence
    text: str
    kind: Kind


def read_lexical_file(path: Path, reading: Reading) -> list[Entries] | None:
    """The entries for each two writing systems. None if the file is not LIFT or Toolbox."""
    if not path.is_file():
        return None
    file = on_disk(path, reading)
    head = file.head.replace(b"\0", b"")
    if regex.search(rb"<lift[\s>]", head):
        return _by_languages(_lift(file))
    if regex.search(rb"(?m)(?:^|^\xef\xbb\xbf|\r)\\lx[\s_]", head):
        return _by_languages(_toolbox(file))
    return None


def senses(rows: Iterable[tuple[str, str]]) -> Entries:
    """`chat<tab>cat; tomcat (male)` as two entries. Either side may list several.

    A row of two sentences stays whole.
    """
    found: Entries = []
    for row in rows:
        word, cell = (" ".join(each.split()) for each in row)
        is_example = _SENTENCE.search(word) and _SENTENCE.search(cell)
        found += [(word, cell)] if is_example else product(_listed(word), _listed(cell))
    return list(dict.fromkeys(found))


def _listed(cell: str) -> list[str]:
    text = _REMARK.sub("", cell).strip()
    text = text.removesuffix(".") if " " in text or text.count(".") == 1 else text
    parts = [_PART_OF_SPEECH.sub("", part.strip()) for part in _BETWEEN_SENSES.split(text)]
    short = [part for part in parts if part and part.count(" ") < _MOST_WORDS]
    return short[:_MOST_SENSES] or [text] * any(parts)


def _by_languages(fields: Iterable[_Field]) -> list[Entries]:
    found = defaultdict(list)
    for field in fields:
        if field.headword and field.text and not _AFFIX.search(field.headword):
            found[field.languages].append(field)
    return list(map(_entries, found.values()))


def _entries(fields: list[_Field]) -> Entries:
    """Glosses come before definitions, so that a word's first sense is a short one."""
    glosses, definitions, examples = (
        [(each.headword, each.text) for each in fields if each.kind == kind]
        for kind in _KINDS.values()
    )
    glosses = [(word, _GLOSS_JOINT.sub(" ", text)) for word, text in glosses]
    entries = [
        (word, sense)
        for word, sense in senses(glosses + definitions)
        if word.isupper() or not _NO_WORD.fullmatch(sense)
    ]
    numbered = sum(bool(_HOMOGRAPH.search(word)) for word, _ in entries)
    if numbered <= max(_FEW_HOMOGRAPHS * len(entries), 2):
        entries = [(_HOMOGRAPH.sub("", word), sense) for word, sense in entries]
    return list(dict.fromkeys(entries + examples))


def _lift(file: File) -> Iterator[_Field]:
    chunks = file.chunks(xml.declared_encoding(file.head))
    for entry in xml.stream(chunks, file.name, ["entry"]):
        traits = (trait.get("value", "") for trait in entry.iterfind("trait"))
        if entry.get("dateDeleted") or any(each.endswith(("fix", "clitic")) for each in traits):
            continue
        forms = dict(_forms(entry, "lexical-unit/form")) | dict(_forms(entry, "citation/form"))
        for sense in entry.iter("sense", "subsense"):
            yield from _fields(forms.items(), _forms(sense, "gloss"), "gloss")
            yield from _fields(forms.items(), _forms(sense, "definition/form"), "definition")
            for example in sense.iterfind("example"):
                yield from _fields(_forms(example, "form"), _free_translations(example), "example")


def _free_translations(example: xml.Element) -> Iterator[tuple[str, str]]:
    for translation in example.iterfind("translation"):
        if not translation.get("type", "").lower().startswith(("literal", "back")):
            yield from _forms(translation, "form")


def _fields(
    headwords: Iterable[tuple[str, str]], texts: Iterable[tuple[str, str]], kind: Kind
) -> Iterator[_Field]:
    for (own, headword), (other, text) in product(headwords, texts):
        yield _Field(f"{own} {other}", headword, text, kind)


def _forms(parent: xml.Element, path: str) -> Iterator[tuple[str, str]]:
    """Each with its writing system. That of a recording holds only the name of a file."""
    for form in parent.iterfind(path):
        text = "".join(str(part) for each in form.iterfind("text") for part in each.itertext())
        if not (language := form.get("lang") or "").endswith("audio"):
            yield language, " ".join(text.split())


def _toolbox(file: File) -> Iterator[_Field]:
    """The letters after `\\g`, `\\d` and `\\x` name the language. `\\xv` is an example itself."""
    headword = example = ""
    for marker, value in _FIELD.findall("\n".join(file.lines())):
        marker, value = _SYNONYMS.get(marker, marker), " ".join(value.split())
        if head := _HEADWORD_FIELD.fullmatch(marker):
            headword, example = value or headword * (head[1] == "lc"), ""
        elif marker == "xv":
            example = value
        elif marker != "dt" and (field := _GLOSS_FIELD.fullmatch(marker)):
            kind = _KINDS[field[1]]
            yield _Field(field[2] or "e", example if kind == "example" else headword, value, kind)
