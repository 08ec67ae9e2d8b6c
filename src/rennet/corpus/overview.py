"""A survey in words, as `rennet inspect` prints it."""

from collections.abc import Iterator

import numpy as np

from rennet.corpus import account
from rennet.corpus.choices import Rule, default_budget
from rennet.corpus.cleaning import MAX_CHARACTERS
from rennet.corpus.ledger import Ledger
from rennet.corpus.part import KEEP, Fate
from rennet.corpus.parts import languages_of
from rennet.corpus.profile import FEW_PAIRS
from rennet.corpus.survey import Survey
from rennet.corpus.text import printable
from rennet.presets import resolve

EXAMPLES = 5
_NOTES = {
    Fate.DEV: "held out, to choose the best weights",
    Fate.UNTRANSLATED: "no finished translation",
    Fate.FUZZY: "marked as needing review",
    Fate.OBSOLETE: "no longer in use",
    Fate.EMPTY_SIDE: "the source or the target is blank",
    Fate.TOO_LONG: f"over {MAX_CHARACTERS:,} characters",
    Fate.REPEAT: "the same pair came earlier",
    Fate.LENGTH_RATIO: "one side is far too long for the other",
    Fate.OVERLAPS_DEV: "shares a sentence with the dev set",
}


def overview(survey: Survey) -> Iterator[str]:
    sections = {
        "Detected": _detected(survey.ledger),
        "Pairs": _account(survey.ledger),
        "Dropped, for example": _dropped(survey),
        "Lengths in characters": _lengths(survey.ledger),
        "Examples": _examples(survey),
        "Training would choose": _choice(survey),
        "Warnings": _warnings(survey.ledger),
    }
    gap = ""
    for title, section in sections.items():
        if lines := list(section):
            yield gap + title
            yield from (printable(f"  {line}").rstrip() for line in lines)
            gap = "\n"


def _detected(ledger: Ledger) -> Iterator[str]:
    for part, span in ledger.spans():
        yield f"{part.name}: {part.format}; {span.stop - span.start:,} read"
    source, target = languages_of(ledger.parts)
    hint = "" if source and target else " (name them with --from and --to)"
    yield f"Languages: {source or 'unknown'} to {target or 'unknown'}{hint}"


def _account(ledger: Ledger) -> Iterator[str]:
    notes = {fate.label: note for fate, note in _NOTES.items()}
    width = len(f"{len(ledger):,}")
    for label, count in account.counts(ledger).items():
        yield f"{label:<13} {count:>{width},}  {notes.get(label, '')}"


def _dropped(survey: Survey) -> Iterator[str]:
    for fate in Fate:
        rows = survey.ledger.rows(fate)
        if fate > Fate.DEV and len(rows):
            sampled = rows[np.isin(rows, list(survey.texts))]
            row = int((sampled if len(sampled) else rows)[0])
            name, line = survey.ledger.place(row)
            yield f"{fate.label}: {name}, line {line}"
            yield from (f"  {line}" for line in _shown(survey.texts.get(row)))


def _lengths(ledger: Ledger) -> Iterator[str]:
    kept = ledger.fates <= Fate.DEV
    if kept.any():
        yield f"{'':6}" + "".join(
            f"{word:>10}" for word in ("shortest", "median", "95%", "longest")
        )
        for side, name in enumerate(("source", "target")):
            marks = np.percentile(ledger.lengths(side)[kept], (0, 50, 95, 100))
            yield name + "".join(f"{mark:>10,.0f}" for mark in marks)


def _examples(survey: Survey) -> Iterator[str]:
    fates = survey.ledger.fates
    rows = [row for row in survey.texts if fates[row] <= Fate.DEV]
    count = min(EXAMPLES, len(rows))
    for place in np.linspace(0, len(rows) - 1, count, dtype=int):
        yield from _shown(survey.texts[rows[place]])


def _choice(survey: Survey) -> Iterator[str]:
    profile = survey.profile()
    if profile is None or not np.any(survey.ledger.fates == Fate.DEV):
        return
    rule, words = Rule(profile, default_budget(profile)), profile.job == "words"
    yield f"job         {'words, such as spelling to sound' if words else 'sentences'}"
    yield f"budget      about {rule.budget.steps:,} steps"
    yield from rule.explained(resolve({}, rule.settings))


def _warnings(ledger: Ledger) -> Iterator[str]:
    yield from account.warnings(ledger)
    if not (np.any(ledger.fates == KEEP) and np.any(ledger.fates == Fate.DEV)):
        yield "This is too little to train on: that takes two usable pairs at the very least."
    elif (usable := int((ledger.fates <= Fate.DEV).sum())) < FEW_PAIRS:
        yield f"{usable} pairs are too few to trust a model that is trained on them alone."


def _shown(pair: tuple[str, str] | None) -> Iterator[str]:
    for mark, text in zip((" ", "→"), pair or (), strict=False):
        yield f"{mark} {text if len(text) <= 90 else text[:89] + '…'}"
