"""SubRip subtitles: each cue keeps its number, its times and its number of lines."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from rennet.documents.job import DocumentJob
from rennet.documents.passages import translate_passages
from rennet.errors import Error
from rennet.formats.encoding import decode, encode_like, split_lines
from rennet.formats.inline_tags import Fragment, Kind, Passage, has_letters, plain, render

_TIME = r"[0-9]+:[0-9]+:[0-9]+(?:[,.:][0-9]+)?"
_TIMES = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_TAG = r"</?(?i:[biu]|font(?: [^<>]*)?)>|\{\\[^{}]*\}"
# What may frame a line's words: a dash for a new speaker, a position, italics, the marks of a song.
_FRAME = re.compile(rf"((?:[\s♪♫–—-]|{_TAG})*+)(.*)", re.DOTALL)
_WORD = re.compile(rf"(?:{_TAG}|[^ ])++ *")
_UNSPACED = re.compile(r"(?<=[\u3001-\u9fff\uff01-\uff1f])(?=[\u3041-\u9fff])")


@dataclass(frozen=True)
class _Line:
    index: int
    lead: str
    words: str
    tail: str  # the line ending too


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    lines = split_lines(decode(data, job.name, job.encoding))
    cues = list(_cues(lines, job.name))
    groups = [group for cue in cues for group in _speeches(cue)]
    passages = [_passage(" ".join(line.words for line in group)) for group in groups]
    translations = translate_passages(passages, job)
    for group, passage, translation in zip(groups, passages, translations, strict=True):
        if translation != passage:
            for line, words in zip(group, _wrap(render(translation, _escape), group), strict=True):
                # A blank line would end the cue, so a line with no words left for it goes.
                lines[line.index] = line.lead + words + line.tail if words else _tags(line)
    job.filled = sum(any(has_letters(_passage(line.words)) for line in cue) for cue in cues)
    return encode_like(data, "".join(lines), job.encoding)


def _cues(lines: list[str], name: str) -> Iterator[list[_Line]]:
    """The lines of text in each cue."""
    cue: list[_Line] | None = None
    for index, (line, following) in enumerate(pairwise([*lines, ""])):
        is_number = line.strip().isdecimal()
        if _TIMES.match(line):
            yield cue or []
            cue = []
        elif line.isspace() or (is_number and _TIMES.match(following)):
            continue
        elif cue is None or (is_number and lines[index - 1].isspace() and following.strip()):
            raise _no_times(name, index + 1 + is_number)
        elif re.match(rf"\s*(?:{_TIME}\s*-+ ?>|[0-9:,.]+ -->)", line):
            raise _no_times(name, index + 1)
        else:
            cue.append(_line(index, line))
    yield cue or []


def _no_times(name: str, line: int) -> Error:
    return Error(
        f"{name}, line {line}: a cue's times should stand here, as in "
        "00:01:02,500 --> 00:01:04,000. Mend the cue, or export the subtitles again."
    )


def _line(index: int, line: str) -> _Line:
    lead, rest = _FRAME.findall(line)[0]
    words = rest.rstrip(" \t\r\n♪♫")
    if closing := re.fullmatch(r"([^<]*+)(?:</\w+>)+", words):
        words = closing[1].rstrip(" ♪♫")
    elif "</" in words and "<" in lead:  # a span that ends within the words starts with them
        lead, words = lead[: lead.index("<")], lead[lead.index("<") :] + words
    return _Line(index, lead, words, line[len(lead) + len(words) :])


def _speeches(cue: list[_Line]) -> Iterator[list[_Line]]:
    """The lines of a cue in groups: those that a sentence runs across are translated together."""
    group: list[_Line] = []
    for line in cue:
        if group and not _runs_on(group[-1], line):
            yield group
            group = []
        group.append(line)
    yield group


def _runs_on(line: _Line, following: _Line) -> bool:
    if not line.words or not following.words or set(following.lead) & set("-–—"):
        return False
    has_ended = re.sub(_TAG, "", line.words).rstrip("\"'»” ").endswith(tuple(".!?…:)]。！？"))
    return not has_ended or following.words[0].islower()


def _passage(words: str) -> Passage:
    passage = []
    for index, part in enumerate(re.split(f"({_TAG})", words)):
        if index % 2 == 0:
            passage.append(plain(part))
        elif part.startswith("{"):
            passage.append(Fragment(Kind.OPEN, part))  # holds from here on, so it keeps its order
        else:
            kind = Kind.CLOSE if part.startswith("</") else Kind.OPEN
            passage.append(Fragment(kind, part, key=part.strip("</")[0].lower()))
    return passage


def _escape(text: str) -> str:
    """SubRip has no escapes. An arrow is the one thing that could pass for its structure."""
    return text.replace("-->", "->")


def _wrap(text: str, lines: list[_Line]) -> list[str]:
    """As many lines as before, in like proportions. Too few words leave the first ones empty."""
    words = [part for word in _WORD.finditer(text) for part in _UNSPACED.split(word[0])]
    ends = list(accumulate(map(len, words)))
    wanted = list(accumulate(len(line.words) + 1 for line in lines))
    cuts = [0]
    for left, goal in zip(range(len(lines) - 1, 0, -1), wanted, strict=False):
        goal_here = goal * len(text) / wanted[-1]
        nearest = bisect(ends, goal_here)
        if nearest < len(words) and ends[nearest] - goal_here < len(words[nearest]) / 2:
            nearest += 1
        cuts.append(max(min(max(nearest, cuts[-1] + 1), len(words) - left), 0))
    return ["".join(words[start:end]).strip() for start, end in pairwise([*cuts, len(words)])]


def _tags(line: _Line) -> str:
    """What is kept of a line's frame when the line goes: the next line starts with it."""
    return line.lead + "".join(re.findall(_TAG, line.tail))
