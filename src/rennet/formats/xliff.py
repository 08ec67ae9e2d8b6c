"""The state of an XLIFF segment, as versions 1.2 and 2, Trados and memoQ each record it."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from rennet.formats.xml import Element, inherited

_UNTRANSLATED = ("new", "needs-translation", "initial", "NotStarted")
_REVIEWED = ("reviewed", "signed-off", "final")
# Trados and memoQ give these only to a segment that a person has confirmed.
_CONFIRMED = (
    *("Translated", "ApprovedTranslation", "ApprovedSignOff"),
    *("ManuallyConfirmed", "Reviewer1Confirmed", "Proofread"),
)
_UNCONFIRMED = (
    *("Draft", "RejectedTranslation", "RejectedSignOff"),
    *("PartiallyEdited", "PreTranslated", "AssembledFromFragments", "Rejected"),
)
# As in mt-suggestion, leveraged-mt, MachineTranslated and rennet:machine-translated.
_MACHINE = re.compile(r"(?<![a-z])(?:n?mt(?![a-z])|machine)", re.IGNORECASE)


class Standing(Enum):
    UNTRANSLATED = auto()  # whatever the target holds is no translation
    UNCONFIRMED = auto()  # a draft, a suggestion, or what a reviewer turned down
    FINISHED = auto()


@dataclass(frozen=True)
class SegmentState:
    standing: Standing
    is_closed: bool  # the target must not be changed, even if it is empty


def state_of(unit: Element, record: Element | None = None) -> SegmentState:
    """`unit` is a <trans-unit>, or in version 2 a <segment>.

    `record` is the <sdl:seg> in which Trados keeps the state of one sentence of the unit.
    """
    is_header = unit.get("restype") == "x-gettext-domain-header"  # a PO file's settings
    if is_header or inherited(unit, "translate") == "no":
        return SegmentState(Standing.UNTRANSLATED, is_closed=True)
    marks = {
        str(name): str(value)
        for element in (unit.find("{*}target"), unit, record)
        if element is not None
        for name, value in element.items()
    }
    status = marks.get("conf") or marks.get("{MQXliff}status", "")
    is_reviewed = marks.get("state") in _REVIEWED or marks.get("approved") == "yes"
    is_locked = (marks.get("locked") or marks.get("{MQXliff}locked")) in ("true", "locked")
    standing = _standing(marks, status, is_reviewed=is_reviewed)
    return SegmentState(standing, is_closed=is_reviewed or is_locked or status in _CONFIRMED)


def _standing(marks: dict[str, str], status: str, *, is_reviewed: bool) -> Standing:
    """A tool's own status comes first, since the tool may leave the standard's marks stale."""
    if status in _CONFIRMED:
        return Standing.FINISHED
    state = marks.get("state", "")
    qualifier = marks.get("state-qualifier") or marks.get("subState", "")
    is_suspect = _MACHINE.search(f"{status} {state} {qualifier}") or "rejected-" in qualifier
    if status in _UNCONFIRMED or (is_suspect and not is_reviewed):
        return Standing.UNCONFIRMED
    if state in _UNTRANSLATED or (status in _UNTRANSLATED and not state):
        return Standing.UNTRANSLATED
    # Trados names an origin for all that it fills in: a machine, a memory, or the source itself.
    is_suggested = "origin" in marks or (
        not state and qualifier in ("fuzzy-match", "tm-suggestion")
    )
    is_waiting = state.startswith("needs-") or marks.get("approved") == "no"
    if is_waiting or (is_suggested and not is_reviewed):
        return Standing.UNCONFIRMED
    return Standing.FINISHED


def trados_records(unit: Element) -> dict[str | None, Element]:
    """Each <sdl:seg> by its sentence's `mid`, which may escape the space of an id like `4 a`."""
    return {
        record.get("id", "").replace(" ", space): record
        for record in unit.iterfind("{*}seg-defs/{*}seg")
        for space in (" ", "_x0020_")
    }
