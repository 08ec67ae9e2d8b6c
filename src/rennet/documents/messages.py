"""A program's message, whatever file it is in, through the translator and back.

A message may have an access key, placeholders, ICU branches and the file's own inline markup. Its
translation has them all, or it is given none.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from rennet.documents.job import DocumentJob, Recall
from rennet.documents.passages import DraftedPassage, translate_passages
from rennet.documents.tally import Tally, weakest
from rennet.errors import Error
from rennet.formats.icu import has_branches, read_branches, without_quoting
from rennet.formats.inline_tags import Fragment, Kind, Passage, laid_out, plain, render
from rennet.formats.placeholders import BY_NAME, COMMON, Grammar, fit_directives
from rennet.text.access_keys import put_access_key, take_access_key
from rennet.text.annotation import Draft
from rennet.text.spans import CODE

_LOST = "a placeholder did not survive"
_BAD_BRANCHES = "its plural or select branches are not valid ICU, or nest too deep"
# While a message is worked on as a string, a character that no script has stands for each markup.
_SIGNS = range(0x40000, sys.maxunicode)
_CHOICES = re.compile(r"(?<= )(\|)(?= )")  # between the plural forms of Vue I18n and Laravel


class Message:
    def __init__(
        self,
        source: Passage,
        grammars: Sequence[Grammar] = COMMON,
        *,
        context: str = "",
        language: str | None = None,
    ) -> None:
        """`language` is the one whose plural forms its branches are to get."""
        self.source, self._grammars, self._context = source, grammars, context
        self._markup: dict[str, Fragment] = {}
        self._flows = any(each.kind is Kind.TEXT and "\n" in each.text for each in source)
        self._whole = self._as_string(source)
        self._text, self._key = self._without_key(self._whole)
        self._may_be_icu = BY_NAME in grammars
        may_branch = self._may_be_icu and has_branches(self._text)
        self._branches = read_branches(self._text, language) if may_branch else None
        self.is_broken = may_branch and not self._branches
        self._parts = self._branches.texts if self._branches else [self._text]

    def _as_string(self, source: Passage) -> str:
        taken = set("".join(fragment.text for fragment in source))
        signs = (sign for sign in map(chr, _SIGNS) if sign not in taken)
        parts = []
        for fragment in source:
            is_layout = fragment.markup is None and fragment.kind in (Kind.BREAK, Kind.WALL)
            if fragment.kind is Kind.TEXT or is_layout:
                parts.append(fragment.text)
            elif sign := next(signs, None):
                parts.append(sign)
                self._markup[sign] = fragment
            else:
                raise Error(f"a message has over {len(self._markup):,} tags, which is the limit.")
        return "".join(parts)

    def _without_key(self, whole: str) -> tuple[str, str]:
        text, key = take_access_key(whole)
        # What looks like a key may be part of a directive, as in Lisp's `~&`.
        is_directive = key and any(
            each.directives(text) != each.directives(whole) for each in self._grammars
        )
        return (whole, "") if is_directive or self._markup else (text, key)

    def recalled(self, recall: Recall) -> "Filling | None":
        """The memory's translation of the whole message, if that can stand for it."""
        before, words, after = self._text.partition(self._text.strip() or self._text or " ")
        draft = recall(words, self._context) if words and not self._markup else None
        if draft is None or draft.text.strip().count("\n") != words.count("\n"):
            return None
        text = before + self._without_key(draft.text.strip())[0] + after
        if self._branches:
            fitted = text if _arguments(text) == _arguments(self._text) else None
        else:
            fitted = self._fitted(self._text, text)
        return Filling([laid_out(put_access_key(fitted, self._key))], draft) if fitted else None

    def passages(self) -> list[Passage]:
        """What the translator is given: the message, or each of its branches."""
        return [] if self.is_broken else [list(self._fragments(part)) for part in self._parts]

    def _fragments(self, text: str) -> Iterator[Fragment]:
        """Directives are markup, unless the translator protects them itself.

        Those, such as `%s` and `{0}`, stay text, so that a memory finds the message.
        """
        is_markup = [False] * len(text)
        tokens = [token for grammar in self._grammars for token in grammar.tokens(text)]
        code = CODE.finditer(text) if tokens else ()
        ends = {place: span.end() for span in code for place in range(*span.span())}
        for token in tokens:
            if ends.get(token.start(), 0) < token.end():
                is_markup[token.start() : token.end()] = [True] * len(token[0])
        for markup, run in groupby(zip(is_markup, text, strict=True), lambda pair: pair[0]):
            characters = "".join(character for _, character in run)
            if markup:
                yield Fragment(Kind.WORD, characters)
                continue
            for each in self._cut_at_signs(characters):
                if each in self._markup:
                    yield replace(self._markup[each], markup=each)
                else:
                    yield from self._words(each)

    def _cut_at_signs(self, text: str) -> list[str]:
        return re.split(f"([{chr(_SIGNS[0])}-{chr(_SIGNS[-1])}])", text) if self._markup else [text]

    def _words(self, text: str) -> Iterator[Fragment]:
        for grammar in self._grammars:
            text = grammar.unescape(text)
        for part in _CHOICES.split(text):
            if part == "|":
                yield Fragment(Kind.WALL, part)
            else:
                yield from [plain(part)] if self._flows else laid_out(part)

    def restore(self, drafted: Sequence[DraftedPassage]) -> Passage | None:
        """None rather than a translation that would break the program."""
        if self.is_broken or any(each.lost_a_word for each in drafted):
            return None
        texts = [self._written(*each) for each in zip(self._parts, drafted, strict=True)]
        if None in texts:
            return None
        written = [text or "" for text in texts]
        whole = self._branches.assemble(written) if self._branches else written[0]
        if whole is None or whole == self._text:
            return None if whole is None else self.source
        parts = self._cut_at_signs(put_access_key(whole, self._key))
        return [self._markup.get(part) or plain(part) for part in parts]

    def _written(self, source: str, drafted: DraftedPassage) -> str | None:
        if not drafted.is_changed:
            return source
        wanted = [set(grammar.directives(source)) for grammar in self._grammars]

        def escape(text: str) -> str:
            for grammar, directives in zip(self._grammars, wanted, strict=True):
                text = grammar.escape(text, directives)
            return text

        text = render(drafted.passage, escape)
        if self._may_be_icu and "'{" not in source and "{{" not in source:
            text = without_quoting(text)
        # A line break from within a sentence may have come back at its edge.
        start, _, end = source.partition(source.strip("\n") or source)
        return self._fitted(source, text if self._flows else start + text.strip("\n") + end)

    def _fitted(self, source: str, translation: str) -> str | None:
        fitted = fit_directives(source, translation, self._grammars)
        if not fitted or edges(fitted) != edges(source) or re.search("[\0\x04]", fitted):
            return None
        return fitted


def _arguments(message: str) -> set[str] | None:
    """The names of the arguments that an ICU message takes."""
    branches = read_branches(message, None)
    simple = re.findall(r"\{\s*([^\s{},#]+)", " ".join(branches.texts)) if branches else []
    return {*simple, *re.findall(r"\{\s*+([^\s{},]++)\s*,", message)} if branches else None


def edges(message: str) -> tuple[bool, bool]:
    """msgfmt wants all the strings of an entry to agree in these."""
    return message.startswith("\n"), message.endswith("\n")


@dataclass(frozen=True)
class Filling:
    """What an entry gets: a translation for each of its messages, or none and a reason."""

    translations: list[Passage]
    draft: Draft
    trouble: str = ""

    def count(self, tally: Tally, place: str, source: Passage) -> None:
        words = "".join(fragment.text for fragment in source)
        if self.trouble:
            tally.skip(place, words, self.trouble)
        else:
            tally.fill(place, words, self.draft)


def translate_entries(entries: Sequence[Sequence[Message]], job: DocumentJob) -> list[Filling]:
    """An entry has one message, or one for each plural form. It gets all of them or none."""
    messages = [message for entry in entries for message in entry]
    done = {each: each.recalled(job.recall) if job.recall else None for each in messages}
    asked = {message: message.passages() for message in messages if not done[message]}
    drafted = iter(translate_passages([each for some in asked.values() for each in some], job))
    for message, passages in asked.items():
        own = list(islice(drafted, len(passages)))
        draft = weakest([line.draft for each in own for line in each.lines])
        if (translation := message.restore(own)) is None:
            done[message] = Filling([], draft, _BAD_BRANCHES if message.is_broken else _LOST)
        else:
            done[message] = Filling([translation], draft)
    return [_joined([each for message in entry if (each := done[message])]) for entry in entries]


def _joined(fillings: list[Filling]) -> Filling:
    failed = next((filling for filling in fillings if filling.trouble), None)
    translations = [each for filling in fillings for each in filling.translations]
    return failed or Filling(translations, weakest([filling.draft for filling in fillings]))
