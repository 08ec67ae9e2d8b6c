"""Cues keep their times and their number of lines, and a sentence is translated whole."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby, pairwise

from rennet.documents.job import DocumentJob
from rennet.documents.passages import translate_passages
from rennet.documents.tally import weakest
from rennet.errors import Error
from rennet.formats.encoding import decode, encode_like, split_lines
from rennet.formats.inline_tags import Fragment, Kind, Passage, plain, render
from rennet.text.annotation import Draft

MAX_PAUSE = 2.0  # seconds between two cues of one sentence
MAX_CUES = 6  # of one sentence. Captions that go on for longer have no punctuation.

_UNSPACED = re.compile(r"(?<=[\u3001-\u9fff\uff01-\uff1f])(?=[\u3041-\u9fff])")
_ELLIPSIS = re.compile(r"(?:\.\.\.|…) ?")


@dataclass(eq=False)
class Cue:
    start: str
    end: str
    lines: list[int] = field(default_factory=list)  # where its text is, among the file's lines


@dataclass(frozen=True)
class Dialect:
    tag: str  # a pattern
    cues: Callable[[list[str], str], Iterator[Cue]]  # from a file's lines and its name
    unescape: Callable[[str], str]
    escape: Callable[[str], str]


@dataclass(frozen=True)
class _Line:
    cue: Cue
    index: int
    lead: str  # a dash for a new speaker, a position, italics, the marks of a song
    words: str
    tail: str  # the line ending too
    bare: str  # the words without their tags


_Speech = list[_Line]  # lines that are translated together


def translate_cues(data: bytes, dialect: Dialect, job: DocumentJob) -> bytes:
    lines = split_lines(decode(data, job.name, job.encoding))
    cues = list(dialect.cues(lines, job.name))
    framed = [_line(cue, index, lines[index], dialect.tag) for cue in cues for index in cue.lines]
    speeches = [each for run in _runs(framed) for each in _speeches(run)]
    passages = [_passage(" ".join(line.words for line in each), dialect) for each in speeches]
    drafts: dict[Cue, list[Draft]] = {}
    for speech, drafted in zip(speeches, translate_passages(passages, job), strict=True):
        for line in speech if drafted.lines else ():
            drafts.setdefault(line.cue, []).append(drafted.draft)
        if drafted.is_changed:
            text = render(drafted.passage, dialect.escape)
            for line, words in zip(speech, _share(text, speech, dialect.tag), strict=True):
                # A blank line would end the cue, so a line with no words left for it goes.
                frame = line.lead + "".join(re.findall(dialect.tag, line.tail))
                lines[line.index] = line.lead + words + line.tail if words else frame
    for cue, own in groupby(framed, lambda line: line.cue):
        if cue in drafts:
            job.tally.fill(cue.start, " ".join(line.bare for line in own), weakest(drafts[cue]))
    return encode_like(data, "".join(lines), job.encoding)


def no_times(name: str, line: int, example: str) -> Error:
    return Error(
        f"{name}, line {line}: a cue's times should stand here, as in {example}. "
        "Mend the cue, or export the subtitles again."
    )


def _line(cue: Cue, index: int, line: str, tag: str) -> _Line:
    lead, rest = re.findall(rf"(?s)((?:[\s♪♫–—-]|{tag})*+)(.*)", line)[0]
    words = rest.rstrip(" \t\r\n♪♫")
    if closing := re.fullmatch(r"([^<]*+)(?:</\w+>)+", words):
        words = closing[1].rstrip(" ♪♫")
    elif "</" in words and (opening := re.search(r"<(?!v[ .])", lead)):
        # A span that ends within the words starts with them.
        lead, words = lead[: opening.start()], lead[opening.start() :] + words
    return _Line(cue, index, lead, words, line[len(lead) + len(words) :], re.sub(tag, "", words))


def _runs(lines: list[_Line]) -> Iterator[_Speech]:
    """The lines in groups: a sentence runs across those of one group."""
    run: _Speech = []
    for line in lines:
        if run and not _runs_on(run[-1], line):
            yield run
            run = []
        run.append(line)
    yield from [run] if run else ()


def _runs_on(line: _Line, following: _Line) -> bool:
    voices = [re.findall(r"<v[ .][^<>]*>", each.lead) for each in (line, following)]
    is_new_speaker = voices[1] not in ([], voices[0]) or re.search(
        r"[–—-](?![^<>]*>)", following.lead
    )
    if not line.words or not following.words or is_new_speaker:
        return False
    if line.cue is following.cue:
        return not _has_ended(line) or following.words[0].islower()
    is_next = 0 <= _seconds(following.cue.start) - _seconds(line.cue.end) + 0.1 <= MAX_PAUSE
    is_sign = line.bare.isupper() != following.bare.isupper() and len(line.bare) > 3
    trails_off = line.bare.endswith(("...", "…")) and following.bare.lstrip(".… ")[:1].islower()
    return is_next and not is_sign and (trails_off or not _has_ended(line))


def _has_ended(line: _Line) -> bool:
    return line.bare.rstrip("\"'»” \xa0").endswith(tuple(".!?…:)]。！？؟।"))


def _seconds(time: str) -> float:
    parts = re.findall(r"[0-9]+", time)
    fraction = "0" if len(parts) == 3 and time.count(":") == 2 else parts.pop()
    whole = sum(float(part) * 60**power for power, part in enumerate(reversed(parts)))
    return whole + float(f"0.{fraction}")


def _speeches(run: _Speech) -> list[_Speech]:
    """A run over several cues is kept whole if it is a sentence. No tag may pass to another cue."""
    by_cue = [list(own) for _, own in groupby(run, lambda line: line.cue)]
    has_tags = any(line.words != line.bare for line in run)
    if len(by_cue) > MAX_CUES or has_tags or not _has_ended(run[-1]):
        return by_cue
    for one, other in pairwise(by_cue):  # dots that only say that the sentence goes on
        last, first = one[-1], other[0]
        words = last.words.rstrip(".… ")
        one[-1] = replace(last, words=words, tail=last.words[len(words) :] + last.tail)
        if dots := _ELLIPSIS.match(first.words):
            other[0] = replace(first, lead=first.lead + dots[0], words=first.words[dots.end() :])
    return [[line for own in by_cue for line in own]]


def _passage(words: str, dialect: Dialect) -> Passage:
    passage = []
    for index, part in enumerate(re.split(f"({dialect.tag})", words)):
        if index % 2 == 0:
            passage.append(plain(dialect.unescape(part)))
        elif name := re.match(r"</?([a-zA-Z]+)", part):
            kind = Kind.CLOSE if part.startswith("</") else Kind.OPEN
            passage.append(Fragment(kind, part, key=name[1].lower()))
        else:  # a style or a time holds from here on, so it keeps its order
            passage.append(Fragment(Kind.OPEN, part))
    return passage


def _share(text: str, speech: _Speech, tag: str) -> list[str]:
    """The words of each line. A cue that would get none shows those of the next one."""
    sizes = [[len(line.words) + 1 for line in own] for _, own in groupby(speech, lambda x: x.cue)]
    shares = _wrap(text, list(map(sum, sizes)), tag)
    first = next(filter(None, shares), "")
    wrapped = (_wrap(share or first, own, tag) for share, own in zip(shares, sizes, strict=True))
    return [words for lines in wrapped for words in lines]


def _wrap(text: str, sizes: list[int], tag: str) -> list[str]:
    """Cut into parts in these proportions. Too few words leave the first ones empty."""
    spaced = re.finditer(rf"(?:{tag}|[^ ])++ *", text)
    words = [part for word in spaced for part in _UNSPACED.split(word[0])]
    ends = list(accumulate(map(len, words)))
    wanted = list(accumulate(sizes))
    cuts = [0]
    for left, goal in zip(range(len(sizes) - 1, 0, -1), wanted, strict=False):
        goal_here = goal * len(text) / wanted[-1]
        nearest = bisect(ends, goal_here)
        if nearest < len(words) and ends[nearest] - goal_here < len(words[nearest]) / 2:
            nearest += 1
        cuts.append(max(min(max(nearest, cuts[-1] + 1), len(words) - left), 0))
    return ["".join(words[start:end]).strip() for start, end in pairwise([*cuts, len(words)])]
