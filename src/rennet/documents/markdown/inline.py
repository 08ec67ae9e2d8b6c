"""The text of one paragraph, heading or cell: its markup as fragments, and the way back."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from rennet.documents.passages import DraftedPassage
from rennet.formats.inline_tags import Fragment, Kind, Passage, plain, render

MAX_DEPTH = 100

_Rule = Callable[[StateInline, bool], bool]
_SPECIAL = "\\`*_[]<&~#!"
_CODE = ("code", "kbd", "samp", "var", "script", "style")
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")
# What common extensions read, and CommonMark takes for text.
_EXTENSION = re.compile(
    r"(?P<wall>\A(?:\[[ xX]\](?= )|\[!\w+\]|\[\^[^\s\[\]]++\]:|(?::::|!!!|\?\?\?).*|\[TOC\]))"
    r"|(?P<aside>\[\^[^\s\[\]]++\]|\{[#:.][^{}]*+\}|\{%[^{}]*+%\})"
    r"|\{\{[^{}]*+\}\}|\[\[[^\[\]]++\]\]|(?<![\w$])\$(?=\S)[^$]{1,200}+(?<=\S)\$(?!\d)"
    r"|(?<!\w):[a-z][a-z0-9_+-]*+:(?!\w)|(?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?)]"
)
_STARTS_A_BLOCK = re.compile(r"(?m)^(?:([0-9]{1,9})(?=[.)](?: |$))|(?=[-+*#=~_]+(?: |$)|>|```))")
_SPACE_BEFORE_WORD = re.compile(r"(?<=[^\s\\]) (?=[^\W\d_])")


def _remembering(rule: _Rule) -> _Rule:
    """markdown-it does not keep how a link or some code was written. This notes it."""

    def remember(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        if len(state.tokens) > count:
            meta = state.tokens[-1].meta
            meta["spelt"] = state.src[start : state.pos]
            if rule in (rules_inline.link, rules_inline.image):
                opening = start + (rule is rules_inline.image)
                end = state.md.helpers.parseLinkLabel(state, opening)
                meta["label"], meta["end"] = (
                    state.src[opening + 1 : end],
                    state.src[end : state.pos],
                )
        return True

    return remember


@cache
def parser() -> MarkdownIt:
    """It reads blocks, and leaves what is in each to `InlineText`."""
    markdown = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH})
    markdown.enable(["table", "strikethrough"]).disable(["inline", "text_join"])
    for name, rule in (
        ("backticks", rules_inline.backtick),
        ("link", rules_inline.link),
        ("image", rules_inline.image),
        ("autolink", rules_inline.autolink),
    ):
        markdown.inline.ruler.at(name, _remembering(rule))
    return markdown


@dataclass(eq=False)
class _Image:
    """It is one word of its sentence, and its description is translated apart."""

    spelt: str
    end: str
    description: Passage

    def __str__(self) -> str:
        return self.spelt


class InlineText:
    def __init__(self, source: str, references: dict[str, Any], *, is_paragraph: bool) -> None:
        self.source, self._references, self._is_paragraph = source, references, is_paragraph
        self._images: list[_Image] = []
        self._escapes: dict[str, str] = {}  # how the source spells a character, as `&amp;`
        self._bare: set[str] = set()  # the characters that it writes plainly
        self._tokens = self._parse(source)
        self._passage = list(self._fragments(self._tokens))

    def _parse(self, text: str) -> list[Token]:
        return parser().inline.parse(text, parser(), self._references, [])

    def passages(self) -> list[Passage]:
        return [self._passage, *(image.description for image in self._images)]

    def _fragments(self, tokens: Sequence[Token]) -> Iterator[Fragment]:
        hidden: str | None = None  # the token or the tag that ends what is not translated
        for index, token in enumerate(tokens):
            if token.info == "auto" or hidden == "link_close":  # as <https://example.org>
                hidden = None if token.type == "link_close" else "link_close"
                yield from [] if hidden else [Fragment(Kind.WORD, token.meta["spelt"])]
            elif token.type == "html_inline":
                fragment = _tag(token.content)
                if fragment.key in _CODE and hidden in (None, fragment.key):
                    hidden = str(fragment.key) if fragment.kind is Kind.OPEN else None
                yield fragment
            elif token.type in ("text", "text_special"):
                spelt = token.markup or token.content
                yield from [Fragment(Kind.WORD, spelt)] if hidden else self._text(token)
            elif token.type == "softbreak":
                before, after = tokens[max(index - 2, 0) : index], tokens[index + 1 : index + 2]
                is_meant = _ends_a_line("".join(each.content for each in before), after)
                yield Fragment(Kind.WALL, "\n") if is_meant else plain("\n")
            else:
                yield self._markup(token)

    def _text(self, token: Token) -> Iterator[Fragment]:
        if token.type == "text_special":
            self._escapes[token.content] = token.markup
            is_line_end = token.content in "\r\n\t"
            yield Fragment(Kind.WORD, token.markup) if is_line_end else plain(token.content)
            return
        done = 0
        for match in _EXTENSION.finditer(token.content):
            yield plain(token.content[done : match.start()])
            kind = {"wall": Kind.WALL, "aside": Kind.ASIDE}.get(match.lastgroup or "", Kind.WORD)
            yield Fragment(kind, match[0])
            done = match.end()
        yield plain(token.content[done:])
        self._bare.update(_EXTENSION.sub("", token.content))

    def _markup(self, token: Token) -> Fragment:
        if token.type == "hardbreak":
            return Fragment(Kind.WALL, "\\\n" if "\\\n" in self.source else "  \n")
        if token.type == "code_inline":
            return Fragment(Kind.WORD, token.meta["spelt"])
        if token.type == "link_open":
            return Fragment(Kind.OPEN, "[", key="link")
        if token.type == "link_close":
            return Fragment(Kind.CLOSE, _link_end(token), key="link")
        if token.type == "image":
            image = _Image(token.meta["spelt"], _link_end(token), [])
            self._images.append(image)
            image.description = list(self._fragments(token.children or []))
            return Fragment(Kind.WORD, image)
        kind = Kind.OPEN if token.nesting > 0 else Kind.CLOSE
        return Fragment(kind, token.markup, key=token.markup)

    def written(self, drafted: Sequence[DraftedPassage]) -> str | None:
        """None if no spelling of the translation has the markup of the source."""
        if not any(each.is_changed for each in drafted):
            return self.source
        text, *descriptions = drafted
        passage = _rewrapped(_tightened(text.passage), self._passage)
        for special in ([each for each in _SPECIAL[:-2] if each not in self._bare], _SPECIAL):
            spelling = {each: f"\\{each}" for each in special}
            bare = self._bare - set(special)
            spelling |= {c: s for c, s in self._escapes.items() if len(c) == 1 and c not in bare}
            spelt = self._spell(passage, descriptions, str.maketrans(spelling))
            if _shape(self._parse(spelt)) == _shape(self._tokens):
                return spelt
        return None

    def _spell(
        self, passage: Passage, descriptions: Sequence[DraftedPassage], spelling: dict[int, str]
    ) -> str:
        def escape(text: str) -> str:
            return text.translate(spelling)

        for image, description in reversed(list(zip(self._images, descriptions, strict=True))):
            if description.is_changed:
                image.spelt = f"![{render(description.passage, escape)}{image.end}"
        spelt = render(passage, escape).strip(" ")
        if self._is_paragraph:
            return _STARTS_A_BLOCK.sub(lambda start: f"{start[0]}\\", spelt)
        return re.sub(r"(?<= )#+\Z", r"\\\g<0>", spelt)  # it would close a heading


def _ends_a_line(before: str, after: Sequence[Token]) -> bool:
    """Whether a line break is more than the wrapping of a sentence."""
    starts_block = bool(after) and after[0].content.startswith((":::", "[^"))
    is_label = before.startswith((":::", "!!!", "???", "[!"))
    return starts_block or is_label or before.endswith(tuple(".!?:。！？"))


def _tag(spelt: str) -> Fragment:
    tag = _TAG.match(spelt)
    name = tag[2].lower() if tag else ""
    if name == "br":
        return Fragment(Kind.BREAK, spelt)
    if not tag or name in ("img", "input", "wbr") or spelt.endswith("/>"):
        return Fragment(Kind.ASIDE, spelt)
    return Fragment(Kind.CLOSE if tag[1] else Kind.OPEN, spelt, key=name)


def _link_end(token: Token) -> str:
    """`[guide]` finds its target by its words, so its translation must name them."""
    end = str(token.meta["end"])
    return f"][{token.meta['label']}]" if end in ("]", "][]") else end


def _shape(tokens: Sequence[Token]) -> Counter[tuple[str, ...]]:
    """All but the words."""
    shape: Counter[tuple[str, ...]] = Counter()
    for token in tokens:
        if token.type not in ("text", "text_special", "softbreak"):
            content = "" if token.type == "image" else token.content
            shape[token.type, content, str(token.attrs)] += 1
    return shape


def _tightened(passage: Passage) -> Passage:
    """Emphasis cannot start before a space or end after one, so the space goes outside."""
    tight = list(passage)
    for index, fragment in enumerate(passage):
        if fragment.kind in (Kind.OPEN, Kind.CLOSE) and 0 < index < len(passage) - 1:
            before, after = tight[index - 1], tight[index + 1]
            if before.kind is not Kind.TEXT or after.kind is not Kind.TEXT:
                continue
            if fragment.kind is Kind.OPEN and after.text[:1] == " ":
                texts = before.text.rstrip(" ") + " ", after.text.lstrip(" ")
            elif fragment.kind is Kind.CLOSE and before.text[-1:] == " ":
                texts = before.text.rstrip(" "), " " + after.text.lstrip(" ")
            else:
                continue
            tight[index - 1], tight[index + 1] = map(plain, texts)
    return tight


def _rewrapped(translation: Passage, source: Passage) -> Passage:
    """Between two walls, the translation gets as many lines as the source has."""
    wrapped: Passage = []
    for own, original in zip(_stretches(translation), _stretches(source), strict=True):
        wrapped += _with_breaks(own, _breaks(original) - _breaks(own))
    return wrapped


def _stretches(passage: Passage) -> list[Passage]:
    stretches: list[Passage] = [[]]
    for fragment in passage:
        stretches[-1].append(fragment)
        if fragment.kind is Kind.WALL:
            stretches.append([])
    return stretches


def _breaks(passage: Passage) -> int:
    return sum(each.text.count("\n") for each in passage if each.kind is Kind.TEXT)


def _with_breaks(passage: Passage, count: int) -> Passage:
    """Evenly, and each before a letter, which can start no list or heading."""
    spaces, length = [], 0  # each with its place in the whole, its fragment, and its place in that
    for index, fragment in enumerate(passage):
        found = _SPACE_BEFORE_WORD.finditer(fragment.text) if fragment.markup is None else ()
        spaces += [(length + space.start(), index, space.start()) for space in found]
        length += len(render([fragment]))
    count, chosen, first = min(count, len(spaces)), [], 0
    for number in range(count):
        nearest = bisect_left(spaces, (length * (number + 1) // (count + 1) - 3,))
        first = min(max(nearest, first), len(spaces) - count + number) + 1
        chosen.append(spaces[first - 1])
    wrapped = list(passage)
    for index, own in groupby(chosen, lambda space: space[1]):
        characters = list(passage[index].text)
        for _, _, at in own:
            characters[at] = "\n"
        wrapped[index] = plain("".join(characters))
    return wrapped
