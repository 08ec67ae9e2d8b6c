"""A segment's near matches, prepared as the model would read and write them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rennet.text.annotation import Match, Segment
from rennet.text.casing import capitalised
from rennet.text.preprocessing import Preprocessor
from rennet.translate.memory import NEAR, TranslationMemory

COUNT, LEAST = 4, 0.55  # matches that steer a search, and their least similarity
CORRECTION = 0.5  # is added to the similarity of a near correction, whose wording is meant
_LONGEST = 2000  # characters of a line


@dataclass(frozen=True)
class Matcher:
    memory: TranslationMemory
    split: Callable[[str], list[Segment]]  # a line's segments, with their spans
    preprocess: Preprocessor

    def add_matches(self, line: str, segments: Sequence[Segment]) -> None:
        """An entry of several sentences serves each of its own, if its target has as many."""
        from rapidfuzz import fuzz

        shared = self._entries(line) if len(segments) > 1 else []
        for segment in segments:
            found = set()
            for source, pair, is_correction in [*self._entries(segment.source), *shared]:
                similarity = fuzz.ratio(segment.source.lower(), source.lower()) / 100
                similarity += CORRECTION * (is_correction and similarity >= NEAR)
                found.add(Match(*_cased_as(segment.source, pair), similarity))
            ranked = sorted(found, key=lambda match: (-match.similarity, match))
            segment.matches = [match for match in ranked[:COUNT] if match.similarity >= LEAST]

    def _entries(self, text: str) -> list[tuple[str, tuple[str, str], bool]]:
        """Each segment of the nearest entries, with what the model would read and write for it."""
        found = []
        for match in self.memory.matches(text, COUNT, LEAST) if len(text) <= _LONGEST else ():
            sources = self.split(match.source)
            targets = [each.source for each in self.split(match.text)]
            if len(sources) == 1 and len(targets) > 1:
                targets = [match.text]
            if len(sources) == len(targets):
                found += [
                    (
                        own.source,
                        self.preprocess.pair(own, target),
                        match.source in self.memory.corrected,
                    )
                    for own, target in zip(sources, targets, strict=True)
                ]
        return found


def _cased_as(source: str, pair: tuple[str, str]) -> tuple[str, str]:
    """An entry that opens in lower case must not take the capital from a text that has one."""
    opens_lower = pair[0][:1].islower() and source[:1].isupper()
    return (capitalised(pair[0]), capitalised(pair[1])) if opens_lower else pair
