"""What the heading of a column says: a language, a role, or both."""

import re
from dataclasses import dataclass
from typing import Literal

from rennet.corpus.languages import base, from_name, from_tag, is_common, wanted
from rennet.corpus.pairs import Reading

Role = Literal["source", "target", "text", "bookkeeping"]

_WORDS: dict[Role, str] = {  # where a heading has words of two roles, the first role here wins
    "bookkeeping": """id ids uid uuid guid key no nr num number n° # index idx row line note notes
        comment comments remark remarks context status state date time created modified author
        translator reviewer attribution license licence url file score tag tags category domain
        topic type locale code length count split description unnamed commentaire
        commentaires remarque remarques contexte kommentar notas comentario""",
    "target": """target targets tgt trg translation translations translated output reference msgstr
        back cible traduction übersetzung ziel zieltext zielsprache traducción destino traduzione
        tradução vertaling перевод 译文 訳文 pronunciation phonemes phones ipa answer response
        completion meaning definition label ref""",
    "source": """source sources src original input msgid front quelle quelltext ausgangstext
        ausgangssprache origen originale оригинал 原文 spelling graphemes question prompt""",
    "text": """text texts sentence sentences segment string phrase phrases word words term terms
        texte texto testo frase satz mot column col field version lang language langue sprache
        pinyin""",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
WIDESPREAD = {"de", "en", "es", "fr", "pt", "ru", "zh"}


@dataclass(frozen=True)
class Heading:
    language: str | None = None
    role: Role | None = None
    wordy: bool = False  # the language is only mentioned, as in "My French version"

    @property
    def known(self) -> bool:
        return self.role is not None or (is_common(self.language) and not self.wordy)


def understand(cell: str, reading: Reading) -> Heading:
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
