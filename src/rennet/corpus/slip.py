"""Where the two sides of a corpus seem to slip out of line."""

import numpy as np

from rennet.corpus.cleaning import log_lengths
from rennet.corpus.ledger import Integers, Ledger

MAX_SHIFT = 5
_CAP = 4.0  # the most that one pair can speak against an alignment
_DOUBT = 0.3  # what each pair must show before it speaks for a shift
_ENOUGH = 20.0


def slip_warnings(ledger: Ledger) -> list[str]:
    warnings = []
    for part, span in ledger.spans():
        if part.can_slip and (slip := find_slip(ledger.lengths(0)[span], ledger.lengths(1)[span])):
            row, shift = slip
            lines = "one line" if abs(shift) == 1 else f"{abs(shift)} lines"
            warnings.append(
                f"{part.name}: the two sides seem to slip out of line near line "
                f"{ledger.place(span.start + row)[1]}. From there, each translation seems to stand "
                f"{lines} {'below' if shift > 0 else 'above'} its source."
            )
    return warnings


def find_slip(sources: Integers, targets: Integers) -> tuple[int, int] | None:
    """The first row of a stretch whose lengths fit far better with a shift, and that shift."""
    if len(sources) < 4 * MAX_SHIFT:
        return None
    source, target = log_lengths(sources, targets)
    shifts = [shift for shift in range(-MAX_SHIFT, MAX_SHIFT + 1) if shift]
    # How far true pairs differ, from the best alignment: the present one may be mostly wrong.
    spread = min(np.median(np.abs(np.roll(target, -shift) - source)) for shift in [0, *shifts])
    variance = max(1.4826 * spread, 0.05) ** 2

    def cost(shift: int) -> np.ndarray:
        return np.asarray(
            np.minimum((np.roll(target, -shift) - source) ** 2 / (2 * variance), _CAP)
        )

    in_line, found = cost(0), []
    for shift in shifts:
        total = np.concatenate(([0], np.cumsum(in_line - cost(shift) - _DOUBT, dtype=np.float64)))
        evidence = total - np.minimum.accumulate(total)
        end = int(np.argmax(evidence > _ENOUGH))
        if end:
            found.append((end, int(np.argmin(total[:end])), shift))
    return min(found)[1:] if found else None
