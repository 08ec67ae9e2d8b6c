"""Where the two sides of a corpus seem to slip out of line.

A sentence and its translation are alike in length (Gale and Church 1993) and in how they end.
Misalignment shows as a stretch whose sources are far more like the targets some lines away.
"""

import numpy as np
from numpy.typing import NDArray

from rennet.corpus.statistics import Integers, PairStatistics, log_lengths

MAX_SHIFT = 5
# Amounts of evidence, in nats.
_CAP = 4.0  # the most that one pair's lengths, or its endings, can speak against it
_DOUBT = 0.1  # what each pair must show before it speaks for a shift
_ENOUGH = 20.0  # for a shift of one line
_PER_LINE = 10.0  # more for each further line, as such shifts are rarer


def misalignment_warnings(statistics: PairStatistics) -> list[str]:
    warnings = []
    for part, span in statistics.spans():
        lengths = statistics.lengths(0)[span], statistics.lengths(1)[span]
        endings = statistics.endings(0)[span], statistics.endings(1)[span]
        if part.aligned_by_place and (found := _find_shift(lengths, endings)):
            row, shift = found
            lines = "one line" if abs(shift) == 1 else f"{abs(shift)} lines"
            warnings.append(
                f"{part.name}: the two sides seem to slip out of line near line "
                f"{statistics.place(span.start + row)[1]}. From there, each translation seems to "
                f"stand {lines} {'below' if shift > 0 else 'above'} its source."
            )
    return warnings


def _find_shift(
    lengths: tuple[Integers, Integers], endings: tuple[Integers, Integers]
) -> tuple[int, int] | None:
    """The first row of the first such stretch, and its shift."""
    if len(lengths[0]) < 2 * MAX_SHIFT:
        return None
    source, target = log_lengths(*lengths)
    shifts = sorted(range(-MAX_SHIFT, MAX_SHIFT + 1), key=abs)

    def gaps(shift: int) -> NDArray[np.floating]:
        return np.asarray(np.abs(np.roll(target, -shift) - source))

    def clashes(shift: int) -> NDArray[np.bool_]:
        return np.asarray(np.roll(endings[1], -shift) != endings[0])

    # How true pairs differ is taken from the best shift: most of the file may have slipped.
    variance = max(1.4826 * min(np.median(gaps(shift)) for shift in shifts), 0.05) ** 2
    rate = min(clashes(shift).mean() for shift in shifts)
    surprise = np.float32(np.clip(np.log((1.001 - rate) / (rate + 0.001)), 0, _CAP))

    def cost(shift: int) -> NDArray[np.floating]:
        return np.minimum(gaps(shift) ** 2 / (2 * variance), _CAP) + surprise * clashes(shift)

    in_line, found = cost(0), []
    for shift in shifts[1:]:
        total = np.concatenate(([0], np.cumsum(in_line - cost(shift) - _DOUBT, dtype=np.float64)))
        evidence = total - np.minimum.accumulate(total)
        if end := int(np.argmax(evidence > _ENOUGH + _PER_LINE * (abs(shift) - 1))):
            found.append((end, int(np.argmin(total[:end])), shift))
    return min(found)[1:] if found else None
