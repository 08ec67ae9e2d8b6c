"""Whether a table has a header, and what each heading says: a language, a role, or both."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rennet.corpus.direction import wanted
from rennet.corpus.pairs import Reading
from rennet.formats.languages import base, from_name, from_tag, is_common

Role = Literal["source", "target", "text", "bookkeeping"]

_WORDS: dict[Role, str] = {  # where a heading has words of two roles, the first role here wins
    "bookkeeping": """id ids uid uuid guid key no nr num number n° # index idx row line note notes
        comment comments remark remarks context status state date time created modified author
        translator reviewer attribution license licence url file score tag tags category domain
        topic type locale code length count split description unnamed pos commentaire
        commentaires remarque remarques contexte kommentar notas comentario""",
    "target": """target targets tgt trg translation translations translated output reference msgstr
        back cible traduction übersetzung ziel zieltext zielsprache traducción destino traduzione
        tradução vertaling перевод 译文 訳文 pronunciation phonemes phones ipa answer response
        completion meaning definition label ref""",
    "source": """source sources src original input msgid front quelle quelltext ausgangstext
        ausgangssprache origen originale оригинал 原文 spelling graphemes question prompt
        headword lexeme""",
    "text": """text texts sentence sentences segment string phrase phrases word words term terms
        texte texto testo frase satz mot column col field version lang language langue sprache
        pinyin gloss""",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
WIDESPREAD = {"de", "en", "es", "fr", "pt", "ru", "zh"}


MAX_TITLE = 12  # filled rows above a header
MAX_COLUMNS = 1000  # further ones are not looked at
_USUAL_LANGUAGES = 20  # so many of a column's commonest cells show whether it names languages


@dataclass(frozen=True)
class Heading:
    language: str | None = None
    role: Role | None = None
    wordy: bool = False  # the language is only mentioned, as in "My French version"

    @property
    def known(self) -> bool:
        return self.role is not None or (is_common(self.language) and not self.wordy)


def read_heading(cell: str, reading: Reading) -> Heading:
    """Read a heading such as `fr-CA`, `French`, `Source (FR)`, `text_en` or `Notes`."""
    cell = " ".join(cell.split()).strip(":*\ufeff ")
    cell = cell.lstrip("# ") or cell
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
    if not rest:
        return Heading(role=role)
    language = role and (_language("-".join(rest)) or _language(" ".join(rest)))
    if role != "bookkeeping" and (is_common(language) or language in asked):
        return Heading(language, role)
    if role != "bookkeeping" and (mentioned := _mentioned(rest, asked)):
        return Heading(mentioned, wordy=True)
    if role in ("source", "target") and len(words) < 4:
        return Heading(role=role)  # such as "Final translation"
    return Heading(role=role) if role == "bookkeeping" and is_common(language) else Heading()


def _mentioned(words: list[str], asked: list[str]) -> str | None:
    """The one well-known language among some words, by its name or its code in capitals."""
    tags = {_language(word) for word in words if len(word) > 3 or word.isupper()}
    tags &= WIDESPREAD | set(map(base, asked))
    return tags.pop() if len(tags) == 1 else None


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


def find_header(rows: Sequence[tuple[int, Sequence[str]]], reading: Reading) -> int | None:
    """The place of the header among a table's first rows. All that is above it is a title."""
    filled = [i for i, (_, cells) in enumerate(rows) if count_filled(cells)][: MAX_TITLE + 1]
    start = [[cell.strip() for cell in rows[i][1][:MAX_COLUMNS]] for i in filled]
    widest, likely, plain = 0, None, None
    wide = [cells for _, cells in rows if count_filled(cells) > 1]
    named = language_columns(wide, reading) if len(wide) > 1 else []
    for order, cells in enumerate(start):
        headings = {i: read_heading(cell, reading) for i, cell in enumerate(cells) if cell}
        if plain is not None:  # "Source, Target" may have "fr, en" below it
            codes = [heading.language for heading in headings.values() if heading.known]
            return filled[order] if len(set(codes) - {None}) == len(headings) > 1 else plain
        if named and all(i in headings and _named_by(cells[i], reading) for i in named):
            break  # the pairs have begun
        if len(headings) > 1 and not _names_each_rows_language(headings, cells, start):
            set_apart = widest < len(headings) or not count_filled(rows[filled[order] - 1][1])
            if _is_plain_header(headings, cells, reading, set_apart=set_apart):
                plain = filled[order]
            elif widest < 2 and _is_likely_header(headings, cells, start[order + 1 :], reading):
                likely = filled[order]
        widest = max(widest, len(headings))
    return likely if plain is None else plain


def names_two_sides(header: Sequence[str], reading: Reading) -> bool:
    headings = [read_heading(cell, reading) for cell in header]
    sides = {h.language or h.role for h in headings if h.known and h.role != "bookkeeping"}
    return len(sides) > 1


def language_columns(rows: Sequence[Sequence[str]], reading: Reading) -> list[int]:
    """The two columns in which most rows name two different languages, beside two texts; or none.

    In a word list of the names of languages, the two cells of a row name the same one.
    """
    full = [row for row in rows if count_filled(row) > 3]
    if 2 * len(full) <= len(rows):
        return []
    found: dict[int, list[str | None]] = {}
    for place in range(min(MAX_COLUMNS, max(map(len, full)))):
        cells = ["".join(row[place : place + 1]) for row in full]
        commonest = Counter(cells).most_common(_USUAL_LANGUAGES)
        tags = {cell: _named_by(cell, reading) for cell, _ in commonest}
        if 2 * sum(count for cell, count in commonest if tags[cell]) > len(full):
            found[place] = [tags.get(cell) for cell in cells]
    if len(found) != 2:
        return []
    pairs = [pair for pair in zip(*found.values(), strict=True) if all(pair) and len(set(pair)) > 1]
    is_sure = any(is_common(tag) or tag in wanted(reading) for pair in pairs for tag in pair)
    return list(found) if is_sure and 2 * len(pairs) > len(full) else []


def _named_by(cell: str, reading: Reading) -> str | None:
    """The language of a cell that holds nothing but its name or its code."""
    heading = read_heading(cell, reading)
    return (
        None if heading.wordy or heading.role in ("source", "target", "text") else heading.language
    )


def _names_each_rows_language(
    headings: dict[int, Heading], cells: list[str], rows: list[list[str]]
) -> bool:
    """As in "French, English, Bonjour, Hello", row after row."""
    named = [i for i, heading in headings.items() if heading.language]
    repeats = (sum(row[i : i + 1] == [cells[i]] for i in named) for row in rows if row != cells)
    return bool(named) and max(repeats, default=0) >= min(2, len(named))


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
    wordy = any(heading.wordy for heading in headings.values())
    expected = sure & {"en", *wanted(reading)}
    if all(len(cell) < 4 and cell == cell.lower() for cell in cells):  # "is, es" may be two words
        expected = expected if sure <= {*WIDESPREAD, *wanted(reading)} else set()
    if len(sure) > 1 and (set_apart or (expected and not wordy)):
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
    wordy = any(heading.wordy for heading in headings.values())
    if not wordy and all(len(c.split()) < 3 and not c.endswith((".", "!", "?")) for c in cells):
        languages = {heading.language for heading in headings.values()} - {None}
        by_name = {
            heading.language
            for i, heading in headings.items()
            if len(cells[i]) > 4 and heading.known
        }
        sure = _sure_languages(headings, reading)
        if by_name & WIDESPREAD or (len(languages) > 1 and sure & (WIDESPREAD | by_name)):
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


def count_filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
