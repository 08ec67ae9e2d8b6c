"""Reading text that has no translation, without the numbers and markers of its lines."""

from pathlib import Path

import regex

from rennet.corpus.locate import on_disk
from rennet.corpus.pairs import Reading
from rennet.errors import Error
from rennet.formats.file import is_zip

# Such as `12`, `3.`, `MAT 1:1` or, in USFM, `\v 1`.
_LABEL = regex.compile(r"^\s*+(?:\\v\s|\d?\p{Lu}\p{L}++\.?\s(?=\d++:))?\d++(?:[:.-]\d++)*[.)]?\s")
_MARKER = regex.compile(r"^\\(?:q\d?|p|m)\b|^\\.*")  # of the others, the text is no sentence
_COLUMNS = regex.compile(r"\p{L}[^\t]*+\t++[^\t\p{L}]*+\p{L}")


def read_lines(path: Path, reading: Reading) -> list[str]:
    """Blank lines are kept, as they may part paragraphs."""
    if path.is_dir() or not path.exists():
        cause = " is a folder" if path.is_dir() else ": no such file"
        raise Error(
            f"{path}{cause}. --monolingual takes a file of plain text, and may be repeated."
        )
    file = on_disk(path, reading)
    if is_zip(file) or file.head.startswith((b"{\\rtf", b"%PDF")):
        raise Error(f"{path} is a document or an archive. Save its text as a plain text file.")
    lines = list(file.lines())
    if _share(_LABEL, [line for line in lines if not _is_marker(line)]) > 0.5:
        lines = [_MARKER.sub("", _LABEL.sub("", line)) for line in lines]
    if _share(_COLUMNS, lines) > 0.5:
        raise Error(f"{path} has two columns of text. If they are pairs, give it to --extra.")
    return [" ".join(line.split()) for line in lines]


def _is_marker(line: str) -> bool:
    return line.startswith("\\") and not _LABEL.match(line)


def _share(pattern: "regex.Pattern[str]", lines: list[str]) -> float:
    filled = [line[:500] for line in lines if line.strip()]
    return sum(bool(pattern.search(line)) for line in filled) / max(len(filled), 1)
