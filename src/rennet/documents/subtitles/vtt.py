"""WebVTT: the cues' text changes. The header, notes, styles, regions and settings stay."""

import html
import re
from collections.abc import Iterator

from rennet.documents.job import DocumentJob
from rennet.documents.subtitles.cues import Cue, Dialect, no_times, translate_cues
from rennet.errors import Error
from rennet.formats.html_tokens import unescape

_TIME = r"(?:[0-9]+:)?[0-9]+:[0-9]+[.,][0-9]+"
_TIMES = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})")


def translate_document(data: bytes, job: DocumentJob) -> bytes:
    return translate_cues(data, Dialect(r"</?\w[^<>]*+>", _cues, unescape, _escape), job)


def _cues(lines: list[str], name: str) -> Iterator[Cue]:
    """A cue's text runs from its times to the next empty line. Only times may hold an arrow."""
    if not next(filter(str.strip, lines), "WEBVTT").lstrip().startswith("WEBVTT"):
        raise Error(f"{name} does not start with WEBVTT. If it is SubRip, end its name in .srt.")
    cue: Cue | None = None
    is_note = False
    for index, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        times = _TIMES.match(line)
        # A line of spaces is text, as in YouTube's captions, unless no text has followed it.
        is_blank = line.isspace() and (not line.strip("\r\n") or bool(cue and cue.lines))
        if times or is_blank:
            yield from [cue] if cue else ()
            cue, is_note = Cue(times[1], times[2]) if times else None, False
        elif cue is None and (is_note or line.startswith("NOTE")):
            is_note = True
        elif "-->" in line:
            raise no_times(name, index + 1, "01:02.500 --> 01:04.000")
        elif cue and not (lines[index - 1].isspace() and _TIMES.match(following)):
            cue.lines.append(index)
    yield from [cue] if cue else ()


def _escape(text: str) -> str:
    return html.escape(text, quote=False)
