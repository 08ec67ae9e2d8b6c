"""A Markdown file: each block's text is found in the source, and only that is written anew."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice
from typing import Any

from markdown_it.token import Token

from rennet.documents.html import HtmlPage
from rennet.documents.job import DocumentJob
from rennet.documents.markdown.inline import MAX_DEPTH, InlineText, parser
from rennet.documents.passages import DraftedPassage, translate_passages
from rennet.documents.tally import Tally, weakest
from rennet.errors import Error
from rennet.formats.encoding import decode, encode_like, split_lines
from rennet.formats.inline_tags import Passage
from rennet.formats.keyed.tree import MAX_BYTES, Edit, Value, apply, newline_of

_END = r"[ \t]*+(?:\r\n?+|\n)"  # of a line
_FRONT_MATTER = re.compile(
    rf"(---|\+\+\+){_END}(?!{_END})((?:[^\r\n]*+{_END})*?)(?:\1|\.\.\.)(?:{_END}|[ \t]*+\Z)"
)
# Other keys of the front matter hold settings, names and dates.
_PROSE_KEYS = ("title", "subtitle", "description", "summary", "excerpt", "abstract", "caption")


@dataclass(frozen=True)
class _Block:
    passages: list[Passage]
    edits: Callable[[Sequence[DraftedPassage], Tally], Iterator[Edit]]  # given their translations


@dataclass(frozen=True)
class _Place:
    """Where a block's text lies, and what starts each further line of it: `> `, or an indent."""

    line: int
    start: int
    end: int
    next_line: str

    def edit(self, text: str) -> Edit:
        return Edit(self.start, self.end, text.replace("\n", self.next_line))


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    if len(data) > MAX_BYTES:
        raise Error(f"{job.name} holds more than {MAX_BYTES // 10**6} MB of Markdown. Split it.")
    text = decode(data, job.name, job.encoding)
    front = _FRONT_MATTER.match(text)
    blocks = [*_front_matter(front, job.name), *_Body(text, front.end() if front else 0, job.name)]
    drafted = iter(translate_passages([each for block in blocks for each in block.passages], job))
    edits = [
        edit
        for block in blocks
        for edit in block.edits(list(islice(drafted, len(block.passages))), job.tally)
    ]
    return encode_like(data, apply(text, edits), job.encoding)


def _front_matter(front: re.Match[str] | None, name: str) -> Iterator[_Block]:
    if not front or front[1] != "---":
        return
    from rennet.formats.keyed.yaml import YamlFile

    def edits(
        key: str, value: Value, own: Sequence[DraftedPassage], tally: Tally
    ) -> Iterator[Edit]:
        own[0].count(tally, key)
        if own[0].is_changed:
            start, end, spelt = value.replaced_by(own[0].passage)
            yield Edit(front.start(2) + start, front.start(2) + end, spelt)

    with suppress(Error):  # it is left as it is
        for keys, value in YamlFile(front[2], name).values():
            if keys[-1] in _PROSE_KEYS:
                yield _Block([value.content], partial(edits, keys[-1], value))


class _Body:
    def __init__(self, text: str, start: int, name: str) -> None:
        self._name, self._newline = name, newline_of(text)
        self._first_line = len(split_lines(text[:start])) + 1
        self._lines = split_lines(text[start:])
        self._starts = list(accumulate(map(len, self._lines), initial=start))
        self._references: dict[str, Any] = {}
        self._done = start  # no text is looked for before this

    def __iter__(self) -> Iterator[_Block]:
        source = "".join(line.rstrip("\r\n") + "\n" for line in self._lines)
        tokens = parser().parse(source, self._references)
        for opening, token in zip([*tokens[:1], *tokens], tokens, strict=False):
            if token.level >= MAX_DEPTH - 1:
                raise Error(f"{self._name}: blocks nest {MAX_DEPTH} deep, which is the limit.")
            if token.type == "html_block":
                page = HtmlPage(content := token.content.strip(), self._name)
                yield _Block(page.passages(), partial(_html, page, self._find(token, content)))
            elif token.type == "inline" and token.content and not token.content.startswith("$$"):
                is_cell = opening.tag in ("th", "td")
                is_paragraph = not is_cell and "#" not in opening.markup  # or an underlined heading
                inline = InlineText(token.content, self._references, is_paragraph=is_paragraph)
                place = self._find(token, _in_cell(token.content) if is_cell else token.content)
                yield _Block(inline.passages(), partial(_inline, inline, place, is_cell))

    def _find(self, token: Token, content: str) -> _Place:
        """markdown-it gives a block's lines, and its text without what starts those lines."""
        assert token.map
        first, parts = token.map[0], content.split("\n")
        start = self._start_of(parts[0], first)
        last = start if len(parts) == 1 else self._start_of(parts[-1], first + len(parts) - 1)
        self._done = last + len(parts[-1].lstrip(" \t"))
        lead = ""
        if len(parts) > 1:
            second = self._lines[first + 1].rstrip("\r\n")
            own = parts[1] if token.type == "html_block" else parts[1].lstrip(" \t")
            lead = re.findall(r"^[ \t>]*", second.rstrip().removesuffix(own.rstrip()))[0]
        return _Place(self._first_line + first, start, self._done, self._newline + lead)

    def _start_of(self, part: str, index: int) -> int:
        line, start = self._lines[index], self._starts[index]
        found = line.find(part.lstrip(" \t"), max(self._done - start, 0))
        if found < 0:
            raise Error(
                f"{self._name}, line {self._first_line + index}: this line's text cannot be told "
                "from its markup. Write it more plainly."
            )
        return start + found


def _in_cell(text: str) -> str:
    return text.replace("|", "\\|")


def _inline(
    inline: InlineText, place: _Place, is_cell: bool, own: Sequence[DraftedPassage], tally: Tally
) -> Iterator[Edit]:
    written = inline.written(own)
    if written is None:
        tally.skip(f"line {place.line}", inline.source, "its markup did not survive")
    elif drafts := [line.draft for each in own for line in each.lines]:
        tally.fill(f"line {place.line}", inline.source, weakest(drafts))
        if written != inline.source:
            yield place.edit(_in_cell(written) if is_cell else written)


def _html(
    page: HtmlPage, place: _Place, own: Sequence[DraftedPassage], tally: Tally
) -> Iterator[Edit]:
    written = page.written(own, tally, place.line)
    if any(each.is_changed for each in own):
        yield place.edit(written)
