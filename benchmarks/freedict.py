"""FreeDict's French-English dictionary, as Debian's dict-freedict-fra-eng installs it."""

import gzip
import re
from pathlib import Path

FILE = Path("/usr/share/dictd/freedict-fra-eng.dict.dz")


def senses():
    """For each headword, its translations in their order."""
    found, word = {}, None
    with gzip.open(FILE, "rt", encoding="utf-8") as file:
        for line in file:
            if head := re.match(r"(\S.*?) /.*/", line):
                word = head[1]
            elif word and line.strip():
                listed = re.sub(r"^\s*\d+\.|\(.*?\)|\[.*?\]", "", line).split(",")
                found.setdefault(word, []).extend(filter(None, map(str.strip, listed)))
    return found
