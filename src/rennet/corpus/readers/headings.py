"""Whether a table has a header, and what its headings say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rennet.corpus.languages import base, from_name, from_tag, is_common, wanted
from rennet.corpus.pairs import Reading

Role = Literal["source", "target", "text", "bookkeeping"]
MAX_TITLE = 12  # filled rows above a header
MAX_COLUMNS = 1000  # further ones are not looked at

_WORDS: dict[Role, str] = {  # where a heading has words of two roles, the first role here wins
    "bookkeeping": """id ids uid uuid guid key no nr num number n° # index idx row line note notes
        comment comments remark remarks context status state date time created modified author
        translator reviewer attribution license licence url file score tag tags category domain
        topic type locale code length count split description unnamed commentaire
        commentaires remarque remarques contexte kommentar notas comentario""",
    "target": """target targets tgt trg translation translations translated output reference msgstr
        back cible traduction übersetzung ziel zieltext zielsprache traducción destino traduzione
        tradução vertaling перевод 译文 訳文 pronunciation phonemes phones ipa answer response
        completion meaning definition label""",
    "source": """source sources src original input msgid front quelle quelltext ausgangstext
        ausgangssprache origen originale оригинал 原文 spelling graphemes question prompt""",
    "text": """text texts sentence sentences segment string phrase phrases word words term terms
        texte texto testo frase satz mot column col field version lang language langue sprache""",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_WIDESPREAD = {"de", "en", "es", "fr", "pt", "ru", "zh"}


@dataclass(frozen=True)
class Heading:
    language: str | None = None
    role: Role | None = None

    @property
    def known(self) -> bool:
        return self.role is not None or is_common(self.language)


def understand(cell: str, reading: Reading) -> Heading:
    """Read a heading such as `fr-CA`, `French`, `Source (FR)`, `text_en` or `Notes`."""
    cell = " ".join(cell.split()).strip(":*\ufeff ")
    if not cell or len(cell) > 40 or (cell[-1] in ".!?。" and cell.lower() not in ("no.", "nr.")):
        return Heading()
    asked = [tag for tag in wanted(reading) if tag]
    if cell.lower() in asked:
        return Heading(cell.lower())
    if cell.lower() in ("id", "no") and cell.lower() not in map(base, asked):
        return Heading(cell.lower(), "bookkeeping")  # Indonesian or Norwegian, failing two others
    if cell.lower() not in _ROLES and (language := _language(cell)):
        return Heading(language)
    words = re.findall(r"[^\W\d_]+°?|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell))
    roles = {_ROLES.get(word.lower()) for word in words}
    role = next((role for role in _WORDS if role in roles), None)
    rest = [word for word in words if word.lower() not in _ROLES]
    if role is None or not rest:
        return Heading(role=role)
    language = _language("-".join(rest)) or _language(" ".join(rest))
    if role != "bookkeeping" and (is_common(language) or language in asked):
        return Heading(language, role)
    if role in ("source", "target") and len(words) < 4:
        return Heading(role=role)  # such as "Final translation"
    return Heading(role=role) if role == "bookkeeping" and is_common(language) else Heading()


def find_header(rows: Sequence[tuple[int, Sequence[str]]], reading: Reading) -> int | None:
    """The place of the header among a table's first rows. All that is above it is a title."""
    filled = [i for i, (_, cells) in enumerate(rows) if _width(cells)][: MAX_TITLE + 1]
    start = [[cell.strip() for cell in rows[i][1][:MAX_COLUMNS]] for i in filled]
    widest = 0
    for order, cells in enumerate(start):
        headings = {i: understand(cell, reading) for i, cell in enumerate(cells) if cell}
        if len(headings) > 1 and not _names_each_rows_language(headings, cells, start):
            set_apart = widest < len(headings) or not _width(rows[filled[order] - 1][1])
            if _is_plain_header(headings, cells, reading, set_apart=set_apart) or (
                widest < 2 and _is_likely_header(headings, cells, start[order + 1 :], reading)
            ):
                return filled[order]
        widest = max(widest, len(headings))
    return None


def names_two_sides(header: Sequence[str], reading: Reading) -> bool:
    headings = [understand(cell, reading) for cell in header]
    sides = {h.language or h.role for h in headings if h.known and h.role != "bookkeeping"}
    return len(sides) > 1


def _names_each_rows_language(
    headings: dict[int, Heading], cells: list[str], rows: list[list[str]]
) -> bool:
    """As in "French, English, Bonjour, Hello", row after row."""
    named = [i for i, heading in headings.items() if heading.language]
    alike = [
        row for row in rows if row != cells and all(row[i : i + 1] == [cells[i]] for i in named)
    ]
    return bool(named and alike)


def _sure_languages(headings: dict[int, Heading], reading: Reading) -> set[str | None]:
    tags = {heading.language for heading in headings.values() if heading.language}
    return {tag for tag in tags if is_common(tag) or tag in wanted(reading)}


def _is_plain_header(
    headings: dict[int, Heading], cells: list[str], reading: Reading, *, set_apart: bool
) -> bool:
    """Evidence that is enough even below rows that might be pairs."""
    asked = {name.strip().casefold() for name in (reading.columns or "0").split(",")}
    if not any(map(str.isdigit, asked)) and asked <= set(map(str.casefold, cells)):
        return True
    sure = _sure_languages(headings, reading)
    if len(sure) > 1 and (set_apart or sure & {"en", *wanted(reading)}):
        return True
    return {"source", "target"} <= {heading.role for heading in headings.values()}


def _is_likely_header(
    headings: dict[int, Heading], cells: list[str], below: list[list[str]], reading: Reading
) -> bool:
    """Evidence that is enough for the first row of several cells."""
    known = [heading for heading in headings.values() if heading.known]
    if list(filter(None, cells)) == ["0", "1"]:
        return True  # from pandas
    if len(headings) == 2 and len(set(headings.values())) == 1 and not cells[0][-1:].isdigit():
        return False  # a word and its translation, such as "anglais, English" or "mot, word"
    if len(known) > 1:
        return True
    if all(len(cell.split()) < 3 and not cell.endswith((".", "!", "?")) for cell in cells):
        languages = {heading.language for heading in headings.values()} - {None}
        by_name = {heading.language for i, heading in headings.items() if len(cells[i]) > 4}
        sure = _sure_languages(headings, reading)
        if by_name & _WIDESPREAD or (len(languages) > 1 and sure & (_WIDESPREAD | by_name)):
            return True  # such as "Spanish, Wixarika" or "es, bzd"
    return _heads_numbers(cells, below)


def _heads_numbers(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a word stands above a column of nothing but numbers."""
    return (
        len(below) > 1
        and len(cells) > 2
        and any(
            cell
            and not cell[0].isdigit()
            and all(i < len(row) and row[i].isdigit() for row in below)
            for i, cell in enumerate(cells)
        )
    )


def _language(text: str) -> str | None:
    if text.lower() in ("in", "iw", "ji", "jw", "mo", "sh"):
        return None  # codes that were withdrawn long ago
    tag = from_tag(text)
    if is_common(tag):
        return tag
    coded = re.fullmatch(r"(.+?)\s*[(\[]\s*([\w-]+)\s*[)\]]", text)  # French (fr-CA)
    name = from_name(coded[1] if coded else text)
    if coded and name and (code := from_tag(coded[2])) and base(code) == base(name):
        return code
    return from_name(text) or name or tag


def _width(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
