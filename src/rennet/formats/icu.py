"""ICU messages with plural and select branches, taken apart into texts and put together again.

    Vous avez {n, plural, one {# chat} other {# chats}}.

has the texts `Vous avez {#1}.`, `{#} chat` and `{#} chats`. Each stand-in, such as `{#1}`, looks
like a placeholder, so a translator carries it through and the sentence around it stays whole.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from rennet.formats.plurals import CATEGORIES, plural_models

MAX_DEPTH = 8
MAX_GROWTH = 40  # nested plurals multiply when the target language has more forms

_CHOICE = re.compile(
    r"\{\s*+[^\s{},]++\s*+,\s*+(plural|selectordinal|select)\s*+,(?:\s*+offset\s*+:\s*+\d++)?"
)
_BRANCH = re.compile(r"(\s*+)([^\s{}]++)(\s*+)\{")
_END = re.compile(r"\s*+\}")
_ARGUMENT = re.compile(r"\{\s*+[^\s{},#]++\s*+(?:,[^{}]*+)?\}")
_QUOTED = re.compile(r"'[{}#](?:[^']|'')*+'")
_WORDS = re.compile(r"''|'|[^{}#']++|#")
_STAND_IN = re.compile(r"\{#\d*\}")
_PLACEHOLDER = re.compile(r"\{[^{}]*+\}|[{}]")
_NUMBER = "{#}"


def has_branches(message: str) -> bool:
    return "{" in message and bool(_CHOICE.search(message))


def without_quoting(text: str) -> str:
    """An apostrophe before a brace would switch a placeholder off. A curly one does not."""
    return re.sub(r"'(\{[^{}]*\})'", r"‘\1’", text).replace("'{", "’{")


@dataclass
class _Text:
    """The whole message, or one branch."""

    words: str
    hidden: "dict[str, str | _Choice]"  # what each stand-in stands for
    in_plural: bool


@dataclass
class _Choice:
    start: str  # up to the first selector
    branches: list[tuple[str, _Text]] = field(default_factory=list)  # its opening, and its text
    end: str = ""


class _Unreadable(Exception):
    pass


class _Parser:
    def __init__(self, message: str, language: str | None, *, quoting: bool) -> None:
        self._message, self._language, self._quoting = message, language, quoting
        self.at = 0

    def text(self, depth: int = 0, *, in_plural: bool = False) -> _Text:
        words: list[str] = []
        hidden: dict[str, str | _Choice] = {}

        def hide(content: str | _Choice) -> None:
            words.append(f"{{#{len(hidden) + 1}}}")
            hidden[words[-1]] = content

        while self.at < len(self._message) and self._message[self.at] != "}":
            if start := self._take(_CHOICE):
                hide(self._choice(start, depth + 1, in_plural=in_plural))
            elif self._quoting and (quoted := self._take(_QUOTED)):
                hide(quoted[0])
            elif in_plural and self._message[self.at] == "#":
                self.at += 1
                words.append(_NUMBER)
                hidden[_NUMBER] = "#"
            else:
                token = (self._take(_ARGUMENT) or self._need(_WORDS))[0]
                words.append("'" if token == "''" else token)
        return _Text("".join(words), hidden, in_plural)

    def _choice(self, start: re.Match[str], depth: int, *, in_plural: bool) -> _Choice:
        if depth > MAX_DEPTH:
            raise _Unreadable
        is_plural = start[1] != "select"
        branches: dict[str, tuple[re.Match[str], _Text]] = {}
        while not (end := self._take(_END)):
            opening = self._need(_BRANCH)
            if opening[2] in branches:
                raise _Unreadable
            branches[opening[2]] = opening, self.text(depth, in_plural=in_plural or is_plural)
            self._need(_END)
        if "other" not in branches:
            raise _Unreadable
        models = {selector: selector for selector in branches}
        if is_plural:
            texts = {selector: text.words for selector, (_, text) in branches.items()}
            models = self._models(texts, ordinal=start[1] == "selectordinal")
        choice = _Choice(start[0], end=end[0])
        for selector, model in models.items():
            opening = branches.get(selector, branches[model])[0]
            choice.branches.append((f"{opening[1]}{selector}{opening[3]}{{", branches[model][1]))
        return choice

    def _models(self, texts: dict[str, str], *, ordinal: bool) -> dict[str, str]:
        """Each selector that the translation gets, and the one that it is made from."""
        counts = "{" in texts.get("one", "{") or "{" not in texts["other"]
        forms = [selector for selector in texts if selector in CATEGORIES]
        models = {selector: selector for selector in texts if selector not in CATEGORIES}
        models |= plural_models(forms, self._language, ordinal=ordinal, counts=counts)
        if "=1" in texts and "one" not in texts and self._is_one_alone(ordinal=ordinal):
            del models["one"]
        return {each: models[each] for each in texts} if set(models) == set(texts) else models

    def _is_one_alone(self, *, ordinal: bool) -> bool:
        """Whether the language has a form that only 1 takes."""
        models = plural_models(["one"], self._language, ordinal=ordinal, counts=False)
        return "other" in models and models.get("one") == "one"

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self._message, self.at)
        self.at = match.end() if match else self.at
        return match

    def _need(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if match := self._take(pattern):
            return match
        raise _Unreadable


class BranchedMessage:
    def __init__(self, whole: _Text, source: str) -> None:
        self._whole, self._doubles = whole, "''" in source
        self._sizes: dict[int, int] = {}
        self._found: dict[str, None] = {}
        if self._gather(whole) > MAX_GROWTH * len(source):
            raise _Unreadable
        self.texts = list(self._found)  # all that is to be translated

    def _gather(self, text: _Text) -> int:
        """Note the texts from this one down, and give their length as they will be written."""
        if id(text) not in self._sizes:
            self._found[text.words] = None
            choices = (each for each in text.hidden.values() if isinstance(each, _Choice))
            inner = (self._gather(branch) + 1 for each in choices for _, branch in each.branches)
            self._sizes[id(text)] = len(text.words) + sum(inner)
        return self._sizes[id(text)]

    def assemble(self, translations: Sequence[str]) -> str | None:
        """The message with a translation for each of `texts`; None if one lost a placeholder."""
        done = dict(zip(self.texts, translations, strict=True))
        for source, translation in done.items():
            if sorted(_PLACEHOLDER.findall(source)) != sorted(_PLACEHOLDER.findall(translation)):
                return None
        return self._spell(self._whole, done)

    def _spell(self, text: _Text, done: dict[str, str]) -> str:
        def content(stand_in: re.Match[str]) -> str:
            hidden = text.hidden[stand_in[0]]
            if isinstance(hidden, str):
                return hidden
            branches = (f"{start}{self._spell(each, done)}}}" for start, each in hidden.branches)
            return hidden.start + "".join(branches) + hidden.end

        words = done[text.words]
        if self._doubles:
            words = words.replace("'", "''")
        elif words != text.words:  # at its end, a branch's own brace follows
            words = re.sub(r"'(?=#|\Z)", "’", without_quoting(words))
        if text.in_plural:
            words = re.sub(r"(\{[^{}]*\})|#+", lambda match: match[1] or f"'{match[0]}'", words)
        return _STAND_IN.sub(content, words)


def read_branches(message: str, language: str | None) -> BranchedMessage | None:
    """With the plural forms of the target language. None if it has no branches, or is not ICU."""
    # Flutter gives apostrophes no meaning by default, so a message may be valid only without.
    for quoting in (True, False) if has_branches(message) else ():
        parser = _Parser(message, language, quoting=quoting)
        try:
            whole = parser.text()
            if parser.at == len(message):
                return BranchedMessage(whole, message)
        except _Unreadable:
            continue
    return None
