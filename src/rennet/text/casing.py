"""The model reads case as its corpus had it, and the output gets the case of the input."""

from collections.abc import Callable

import regex

from rennet.text.annotation import Casing, Style
from rennet.text.conventions import Conventions
from rennet.text.lexicon import Lexicon
from rennet.text.writing import LETTERS, LONG_WORD
from rennet.tokens.reserved import HOLE, SLOTS

_FIRST_WORD = regex.compile(rf"[^\w{HOLE}{SLOTS}]*+(\p{{L}}[\p{{L}}\p{{M}}]*+)")
_SHOUTED = regex.compile(r"\b\p{Lu}[\p{Lu}\p{M}]++\b(?:[ '’-]\p{Lu}[\p{Lu}\p{M}]*+\b)*+")
_PUNCTUATED = regex.compile("[,.!?]")


class Truecaser:
    def __init__(
        self, conventions: Conventions, lexicon: Lexicon, target_language: str | None
    ) -> None:
        self._lexicon, self._reads_titles = lexicon, conventions.source_titles
        self._passes_capital = conventions.passes_capital
        is_english = (target_language or "en").partition("-")[0] == "en"
        known = conventions.target_titles
        self._title: Style = "title" if (is_english if known is None else known) else "capitalised"
        self._source_case, self._target_case = conventions.source_case, conventions.target_case
        self._spellings = {word.lower(): word for word in reversed(conventions.words.split())}
        self._names = {word.lower(): word for word in conventions.target_names.split()}

    def remove(self, text: str) -> tuple[str, Casing]:
        """`text` as the corpus would write it, and what it takes to undo that in the output."""
        if self._source_case == "kept":
            return text, Casing()
        upper = text.isupper() and sum(map(str.isupper, text)) > 1
        if self._source_case == "lower":
            usual, casing = text.lower(), Casing("upper" if upper else "plain")
        elif upper or (not self._reads_titles and self._is_title(text)):
            usual, casing = _usual(text, self.spelling), Casing("upper" if upper else self._title)
        else:
            calm, stressed = self._unstressed(text)
            first = _FIRST_WORD.match(text)
            style: Style = "uncapitalised" if first and first[1].islower() else "plain"
            shouts = stressed and first and stressed[0][0] == first.start(1)
            changed = shouts or style != "plain"
            usual, casing = capitalised(calm) if changed else calm, Casing(style, stressed)
        return usual, Casing() if self._target_case == "kept" else casing

    def remove_from_word(self, word: str) -> tuple[str, Casing] | None:
        """A word alone, as it stands inside a sentence: with a capital it would pass for a name.

        None for one that may well be a name.
        """
        if self._source_case == "kept":
            return word, Casing()
        if not (usual := self.spelling(word) or word * word.islower()):
            return None
        if word.islower() or self._target_case == "kept":
            return usual, Casing()
        return usual, Casing("upper" if word.isupper() and word != usual else "capitalised")

    def restore(self, output: str, style: Style, source: str) -> str:
        if style == "upper":
            return output.upper()
        if style == "title":
            return capitalised(LONG_WORD.sub(lambda word: capitalised(word[0]), output))
        if style == "capitalised" or (style == "plain" and self._lacks_capital(output, source)):
            return capitalised(output)
        first = _FIRST_WORD.match(output) if style == "uncapitalised" else None
        if not first or first[1].lower() in self._names or first[1] in LETTERS.findall(source):
            return output
        word = first[1].lower() if first[1].istitle() else first[1]
        return f"{output[: first.start(1)]}{word}{output[first.end(1) :]}"

    def as_written_by_model(self, output: str, style: Style) -> str:
        """The reverse of `restore`, for the start of an output."""
        if style in ("plain", "capitalised"):
            return output
        if self._target_case == "lower":
            return output.lower()
        return capitalised(output) if style == "uncapitalised" else _usual(output, self._names.get)

    def _lacks_capital(self, output: str, source: str) -> bool:
        if not (self._passes_capital and source[:1].isupper() and output[:1].islower()):
            return False
        return bool(LETTERS.match(output)[0].islower())  # and is not iPhone

    def _is_title(self, text: str) -> bool:
        """Whether Every Longer Word Has A Capital, and most of those are no names."""
        words = LONG_WORD.findall(text)
        greets = len(words) == 2 and _PUNCTUATED.search(text)  # Merci Pierre.
        if len(words) < 2 or greets or not all(word.istitle() for word in words):
            return False
        ordinary = sum(self.is_ordinary(word) for word in words[1:])
        return ordinary > (len(words) - 1) / 2

    def spelling(self, word: str) -> str | None:
        """How the corpus writes a word inside a sentence, if it has it."""
        found = self._spellings.get(word.lower())
        return found or (entry.spelling if (entry := self._lexicon.look_up(word)) else None)

    def is_ordinary(self, word: str) -> bool:
        return (self.spelling(word) or "").islower()

    def _unstressed(self, text: str) -> tuple[str, tuple[tuple[int, int], ...]]:
        """Known words in capitals get their usual spelling. Acronyms stay, and so does US or IT."""
        stressed = []

        def calm(run: "regex.Match[str]") -> str:
            words = [word for word in LETTERS.findall(run[0]) if len(word) > 2]
            if all(self.spelling(word) in (word, None) for word in words):
                return str(run[0])
            stressed.append(run.span())
            return _respelt(run[0], self.spelling)

        return _SHOUTED.sub(calm, text), tuple(stressed)


def capitalised(text: str) -> str:
    """With a capital on its first word, if it opens with one."""
    if not (first := _FIRST_WORD.match(text)):
        return text
    start = first.start(1)
    return text[:start] + text[start].title() + text[start + 1 :]


def _respelt(text: str, spelling: Callable[[str], str | None]) -> str:
    return str(LETTERS.sub(lambda word: spelling(word[0].lower()) or word[0].lower(), text))


def _usual(text: str, spelling: Callable[[str], str | None]) -> str:
    return capitalised(_respelt(text, spelling))
