"""Where sentences end, and where to cut one that is longer than any the model has seen."""

import math
from collections.abc import Iterator

import regex

from rennet.habits import Habits
from rennet.translate.writing import HOLE, TERMINAL, spaced

# What the text that is cut here has in place of a closing tag, and of any other tag or mark.
CLOSING, ASIDE = "\ufde0", "\ufde1"
OVERRUN = 1.5  # times the limit: a sentence that has no clause mark is left whole up to here

_CLOSER = rf"[\p{{Pe}}\p{{Pf}}\p{{Terminal_Punctuation}}{CLOSING}]|[\"'“‘«{ASIDE}](?!\w)"
_END = regex.compile(
    rf"(?P<stop>[{TERMINAL}](?: ?[{TERMINAL}])*+)"
    rf"(?P<closers>(?:(?![,;:]){_CLOSER}|\s(?=[»”›{CLOSING}](?!\w)))*+)(?P<gap>\s*+)"
)
_SPEECH = regex.compile(r':(?=\s*+[«“„"][^«»“”„"]*+$)')  # that goes on past its first sentence
_VALUE = regex.compile(rf":(?=\s[^\p{{L}}:{HOLE}]*+{HOLE}[^\p{{L}}:]*+$)")  # File: %s
_RUN_ON = regex.compile(r"(?<=\p{Ll}{2}[.!?])\p{Lu}\p{Ll}++(?![.\w])")  # It rains.We stay.
_LAST_WORD = regex.compile(r"(?r)(\.?)(\w*)$")
_NEXT_WORD = regex.compile(rf"[^\w{HOLE}]{{0,12}}+(\w{{1,30}}|{HOLE})")
_TITLE = regex.compile(r"[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,3}")  # Dr, Mrs, St
_CLAUSES = (
    regex.compile(rf"[;:{TERMINAL}]{CLOSING}*+\s|[；：]"),
    regex.compile(rf"[,،]{CLOSING}*+\s|[，、]|\s(?=[–—]\s)"),
)
_LAST_RESORTS = (regex.compile(r"\s"), regex.compile(r"\p{P}"), regex.compile(r"(?s).(?!\p{M})"))


class Boundaries:
    """The corpus knows its own words and abbreviations; sentencex is asked about the others."""

    def __init__(self, habits: Habits, language: str | None) -> None:
        self._abbreviations = frozenset(habits.abbreviations)
        self._words = frozenset(habits.words.split())
        self._language = (language or "en").partition("-")[0]

    def sentence_ends(self, text: str) -> Iterator[int]:
        """The places inside `text` where one sentence is over and another follows."""
        start = 0
        for end in _END.finditer(text):
            if end.end() < len(text) and self._is_boundary(text, end):
                if speech := _SPEECH.search(text, start, end.end("closers")):
                    yield speech.end()
                yield (start := end.end("closers"))
        if ":" in text and (label := _VALUE.search(text, start)):
            yield label.end()

    def _is_boundary(self, text: str, end: "regex.Match[str]") -> bool:
        stop, closers = end["stop"], end["closers"]
        apart = end["gap"] or not spaced(stop[-1]) or closers.endswith((CLOSING, ASIDE))
        following = _NEXT_WORD.match(text, end.end())
        if not apart and (glued := _RUN_ON.match(text, end.end())):
            apart = glued[0].lower() in self._words
        if not (apart or text[end.end()] == ASIDE) or text[end.end()] in ",;:":
            return False
        after = following[1] if following else ""
        if after.islower() and (closers.strip(CLOSING + ASIDE) or ".." in stop or "…" in stop):
            return False  # "Come!" he said... and so on
        if stop != ".":
            return True
        dot, word = _LAST_WORD.search(text[max(0, end.start() - 30) : end.start()]).groups()
        return not word or self._ends_after(word, after, dotted=bool(dot))

    def _ends_after(self, word: str, after: str, *, dotted: bool) -> bool:
        """Whether a dot between these two words ends a sentence."""
        opens = after[:1].isupper() and after.lower() in self._words  # no name explains the capital
        if ("0" if word.isdigit() and len(word) < 3 else word) in self._abbreviations:
            return opens and not word[0].isupper()
        if len(word) == 1 and word.isalpha() and (dotted or word.isupper()):
            return opens
        if _TITLE.fullmatch(word):
            return False
        known = word in self._words or word.lower() in self._words
        if opens or (known and after[:1].isupper()):
            return True
        if after.islower() and not known and len(word) <= 4:
            return False
        import sentencex

        return len(sentencex.segment(self._language, f"a {word}. {after or 'A'} a")) > 1


def clause_ends(text: str, start: int, end: int, limit: int) -> Iterator[int]:
    """Places that cut `text[start:end]` into even parts of about `limit` characters at most."""
    while end - start > limit:
        ideal = start + (end - start) / math.ceil((end - start) / limit)
        first, last = start + limit // 5, end - limit // 5
        tries = [(marks, start + limit) for marks in _CLAUSES]
        tries += [(marks, start + int(OVERRUN * limit)) for marks in _CLAUSES]
        if end - start > OVERRUN * limit:
            tries += [(marks, start + limit) for marks in _LAST_RESORTS]
        for marks, reach in tries:
            if cuts := [match.end() for match in marks.finditer(text, first, min(reach, last))]:
                break
        if not cuts and end - start <= OVERRUN * limit:
            return
        start = min(cuts, key=lambda cut: abs(cut - ideal), default=start + limit)
        yield start
