"""Whether a table has a header, and what its headings say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rennet.corpus.languages import base, from_name, from_tag, is_common, wanted
from rennet.corpus.pairs import Reading

Role = Literal["source", "target", "text", "bookkeeping"]
MAX_TITLE = 12  # filled rows above a header

_WORDS: dict[Role, str] = {  # where a heading has words of two roles, the first role here wins
    "bookkeeping": """id ids uid uuid guid key no nr num number n° # index idx row line note notes
        comment comments remark remarks context status state date time created modified author
        translator reviewer attribution license licence url file score tag tags category domain
        topic type lang language locale code length count split description unnamed commentaire
        commentaires remarque remarques contexte kommentar notas comentario""",
    "target": """target targets tgt trg translation translations translated output reference msgstr
        back cible traduction übersetzung ziel zieltext zielsprache traducción destino traduzione
        tradução vertaling перевод 译文 訳文 pronunciation phonemes phones ipa""",
    "source": """source sources src original input msgid front quelle quelltext ausgangstext
        ausgangssprache origen originale оригинал 原文 spelling graphemes""",
    "text": """text texts sentence sentences segment string phrase phrases word words term terms
        texte texto testo frase satz mot column col field version""",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_WIDESPREAD = {"en", "es", "fr", "pt", "ru", "zh"}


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
    return Heading(role=role) if role == "bookkeeping" and is_common(language) else Heading()


def find_header(rows: Sequence[tuple[int, Sequence[str]]], reading: Reading) -> int | None:
    """The place of the header among a table's first rows. All that is above it is a title."""
    filled = [i for i, (_, cells) in enumerate(rows) if _width(cells)][: MAX_TITLE + 1]
    widest = 0
    for order, i in enumerate(filled):
        cells = rows[i][1]
        below = [rows[j][1] for j in filled[order + 1 :]]
        after_title = widest < 2 or widest < _width(cells) or not _width(rows[i - 1][1])
        if _width(cells) > 1 and _is_header(
            cells, below, reading, first=widest < 2, alone=after_title
        ):
            return i
        widest = max(widest, _width(cells))
    return None


def names_two_sides(header: Sequence[str], reading: Reading) -> bool:
    headings = [understand(cell, reading) for cell in header]
    sides = {h.role or h.language for h in headings if h.known and h.role != "bookkeeping"}
    return len(sides) > 1


def _is_header(
    cells: Sequence[str], below: list[Sequence[str]], reading: Reading, *, first: bool, alone: bool
) -> bool:
    """The further a row is from being the `first` one of several cells, the more it must show."""
    cells = [cell.strip() for cell in cells]
    if reading.columns and all(
        not name.strip().isdigit() and name.strip().casefold() in map(str.casefold, cells)
        for name in reading.columns.split(",")
    ):
        return True
    headings = {i: understand(cell, reading) for i, cell in enumerate(cells) if cell}
    named = [i for i, heading in headings.items() if heading.language]
    if (
        named
        and below
        and all(i < len(row) and row[i] == cells[i] for row in below[:2] for i in named)
    ):
        return False  # a column that gives each row's language
    languages = {heading.language for heading in headings.values() if heading.language}
    sure = {tag for tag in languages if is_common(tag) or tag in wanted(reading)}
    roles = [heading.role for heading in headings.values() if heading.role]
    if len(sure) > 1 and (alone or sure & {"en", *wanted(reading)}):
        return True
    if "source" in roles and "target" in roles:
        return True
    if not first or (len(named) > 1 and len(languages) == 1 and len(cells) == 2):
        return False  # such as "anglais, English"
    known = sum(heading.known for heading in headings.values())
    if known > 1 and (len(headings) > 2 or len(set(roles)) != 1 or sure or cells[0][-1:].isdigit()):
        return True
    if all(len(cell.split()) < 3 and cell[-1:] not in (".", "!", "?") for cell in cells):
        by_name = any(len(cells[i]) > 3 for i in named if headings[i].language in sure)
        if by_name or (len(languages) > 1 and sure & _WIDESPREAD):
            return True  # such as "Spanish, Wixarika" or "es, bzd"
    return [cell for cell in cells if cell] == ["0", "1"] or _heads_numbers(cells, below)


def _heads_numbers(cells: Sequence[str], below: list[Sequence[str]]) -> bool:
    """Whether a word stands above a column of nothing but numbers."""
    return (
        len(below) > 1
        and len(cells) > 2
        and any(
            cell
            and not cell[0].isdigit()
            and all(i < len(row) and row[i].strip().isdigit() for row in below)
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
