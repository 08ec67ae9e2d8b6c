"""SubRip: numbered cues, with a few of HTML's tags and no escapes."""

import re
from collections.abc import Iterator

from rennet.documents.job import DocumentJob
from rennet.documents.subtitles.cues import Cue, Dialect, no_times, translate_cues

_TIME = r"[0-9]+:[0-9]+:[0-9]+(?:[,.:][0-9]+)?"
_TIMES = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})")
_EXAMPLE = "00:01:02,500 --> 00:01:04,000"


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    dialect = Dialect(r"</?(?i:[biu]|font(?: [^<>]*)?)>|\{\\[^{}]*\}", _cues, str, _escape)
    return translate_cues(data, dialect, job)


def _cues(lines: list[str], name: str) -> Iterator[Cue]:
    cue: Cue | None = None
    for index, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        is_number = line.strip().isdecimal()
        if times := _TIMES.match(line):
            yield from [cue] if cue else ()
            cue = Cue(times[1], times[2])
        elif line.isspace() or (is_number and _TIMES.match(following)):
            continue
        elif cue is None or (is_number and lines[index - 1].isspace() and following.strip()):
            raise no_times(name, index + 1 + is_number, _EXAMPLE)
        elif re.match(rf"\s*(?:{_TIME}\s*-+ ?>|[0-9:,.]+ -->)", line):
            raise no_times(name, index + 1, _EXAMPLE)
        else:
            cue.lines.append(index)
    yield from [cue] if cue else ()


def _escape(text: str) -> str:
    """An arrow is the one thing that could pass for the file's structure."""
    return text.replace("-->", "->")
