"""What the lanes do with a batch. Equal instances of these classes share one."""

from dataclasses import dataclass
from typing import NamedTuple

from rennet.documents.html import translate_html
from rennet.server.models import Model
from rennet.translate.translator import Translator


class Answer(NamedTuple):
    text: str
    alternatives: list[str]


@dataclass(frozen=True)
class Texts:
    model: Model
    alternatives: int = 0

    def __call__(self, texts: list[str]) -> list[Answer]:
        answers = []
        for found in Translator(self.model.pipeline).translate(texts, n_best=self.alternatives + 1):
            others = dict.fromkeys(other.text for other in found.alternatives)
            answers.append(Answer(found.text, [text for text in others if text != found.text]))
        return answers


@dataclass(frozen=True)
class Markup:
    model: Model

    def __call__(self, pages: list[str]) -> list[Answer]:
        """A first pass collects the lines of all the pages, so that they make one batch."""
        wanted: list[str] = []
        known: dict[str, str] = {}

        def collect(lines: list[str]) -> list[str]:
            wanted.extend(lines)
            return lines

        def translate(lines: list[str]) -> list[str]:
            new = [line for line in dict.fromkeys(lines) if line not in known]
            known.update(zip(new, self.model.lines(new), strict=True))
            return [known[line] for line in lines]

        for page in pages:
            translate_html(page, collect)
        translate(wanted)
        return [Answer(translate_html(page, translate), []) for page in pages]
