"""What `rennet inspect` says about a corpus, line by line."""

from collections.abc import Iterator

import numpy as np

from rennet.corpus.clean import MAX_CHARACTERS, counts, warnings
from rennet.corpus.inspection import Inspection
from rennet.corpus.pairs import KEEP, Fate
from rennet.corpus.profile import FEW_PAIRS
from rennet.corpus.read import languages_of
from rennet.corpus.statistics import PairStatistics
from rennet.formats.encoding import escape_controls
from rennet.presets import resolve
from rennet.training.recipe import Rule, default_budget

EXAMPLES = 5
_NOTES = {
    Fate.DEV: "held out, to choose the best weights",
    Fate.UNTRANSLATED: "no finished translation",
    Fate.FUZZY: "marked as needing review",
    Fate.OBSOLETE: "no longer in use",
    Fate.LANGUAGE_PAIR: "the row names other languages",
    Fate.EMPTY_SIDE: "the source or the target is blank",
    Fate.TOO_LONG: f"over {MAX_CHARACTERS:,} characters",
    Fate.REPEAT: "the same pair came earlier",
    Fate.LENGTH_RATIO: "one side is far too long for the other",
    Fate.OVERLAPS_DEV: "shares a sentence with the dev set",
}


def overview(inspection: Inspection) -> Iterator[str]:
    sections = {
        "Detected": _detected(inspection.statistics),
        "Pairs": _pairs(inspection.statistics),
        "Dropped, for example": _dropped(inspection),
        "Lengths in characters": _lengths(inspection.statistics),
        "Examples": _examples(inspection),
        "Training would choose": _recipe(inspection),
        "Warnings": _warnings(inspection.statistics),
    }
    gap = ""
    for title, section in sections.items():
        if lines := list(section):
            yield gap + title
            yield from (escape_controls(f"  {line}").rstrip() for line in lines)
            gap = "\n"


def _detected(statistics: PairStatistics) -> Iterator[str]:
    for part, span in statistics.spans():
        yield f"{part.name}: {part.format}; {span.stop - span.start:,} read"
    source, target = languages_of(statistics.parts)
    hint = "" if source and target else " (name them with --from and --to)"
    yield f"Languages: {source or 'unknown'} to {target or 'unknown'}{hint}"


def _pairs(statistics: PairStatistics) -> Iterator[str]:
    notes = {fate.label: note for fate, note in _NOTES.items()}
    width = len(f"{len(statistics):,}")
    for label, count in counts(statistics).items():
        yield f"{label:<13} {count:>{width},}  {notes.get(label, '')}"


def _dropped(inspection: Inspection) -> Iterator[str]:
    for fate in Fate:
        rows = inspection.statistics.rows(fate)
        if fate > Fate.DEV and len(rows):
            sampled = rows[np.isin(rows, list(inspection.texts))]
            row = int((sampled if len(sampled) else rows)[0])
            name, line = inspection.statistics.place(row)
            yield f"{fate.label}: {name}, line {line}"
            yield from (f"  {line}" for line in _shown(inspection.texts.get(row)))


def _lengths(statistics: PairStatistics) -> Iterator[str]:
    kept = statistics.fates <= Fate.DEV
    if kept.any():
        yield f"{'':6}" + "".join(
            f"{word:>10}" for word in ("shortest", "median", "95%", "longest")
        )
        for side, name in enumerate(("source", "target")):
            lengths = np.percentile(statistics.lengths(side)[kept], (0, 50, 95, 100))
            yield name + "".join(f"{length:>10,.0f}" for length in lengths)


def _examples(inspection: Inspection) -> Iterator[str]:
    fates = inspection.statistics.fates
    rows = [row for row in inspection.texts if fates[row] <= Fate.DEV]
    count = min(EXAMPLES, len(rows))
    for place in np.linspace(0, len(rows) - 1, count, dtype=int):
        yield from _shown(inspection.texts[rows[place]])


def _recipe(inspection: Inspection) -> Iterator[str]:
    profile = inspection.profile()
    if profile is None or not np.any(inspection.statistics.fates == Fate.DEV):
        return
    rule, words = Rule(profile, default_budget(profile)), profile.job == "words"
    yield f"job         {'words, such as spelling to sound' if words else 'sentences'}"
    yield f"budget      about {rule.budget.steps:,} steps"
    yield from rule.explained(resolve({}, rule.settings))


def _warnings(statistics: PairStatistics) -> Iterator[str]:
    yield from warnings(statistics)
    if not (np.any(statistics.fates == KEEP) and np.any(statistics.fates == Fate.DEV)):
        yield "This is too little to train on: that takes two usable pairs at the very least."
    elif (usable := int((statistics.fates <= Fate.DEV).sum())) < FEW_PAIRS:
        yield f"{usable} pairs are too few to trust a model that is trained on them alone."


def _shown(pair: tuple[str, str] | None) -> Iterator[str]:
    for arrow, text in zip((" ", "→"), pair or (), strict=False):
        yield f"{arrow} {text if len(text) <= 90 else text[:89] + '…'}"
