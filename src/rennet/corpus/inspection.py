"""A look at a corpus of any size: all of it is judged, and only a sample of its text is kept."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rennet.corpus.clean import MAX_CHARACTERS, clean
from rennet.corpus.pairs import KEEP, Corpus, Data, Reading
from rennet.corpus.profile import Profile
from rennet.corpus.read import parts_of, rows_of
from rennet.corpus.split import hold_out
from rennet.corpus.statistics import PairStatistics

SAMPLE = 20_000


@dataclass(frozen=True)
class Inspection:
    statistics: PairStatistics
    texts: dict[int, tuple[str, str]]  # of evenly spaced rows; of all, in a small corpus

    def profile(self) -> Profile | None:
        """What training would go by, scaled up from the sample."""
        fates = self.statistics.fates
        pairs = [pair for row, pair in self.texts.items() if fates[row] == KEEP]
        if not pairs:
            return None
        profile = Profile.of(Corpus([pair[0] for pair in pairs], [pair[1] for pair in pairs]))
        count = len(self.statistics.rows(KEEP))
        return replace(
            profile, pairs=count, target_pieces=profile.target_pieces * count // len(pairs)
        )


def inspect(
    data: Data, reading: Reading, *, seed: int, progress: Callable[[int], None] | None = None
) -> Inspection:
    """What training would make of the data, without a dev set of the user's."""
    statistics, step = PairStatistics(), 1
    texts: dict[int, tuple[str, str]] = {}
    for part in parts_of(data, reading):
        for sources, targets in statistics.add(part, rows_of(part)):
            start = len(statistics) - len(sources)
            for i in range(-start % step, len(sources), step):
                texts[start + i] = sources[i][:MAX_CHARACTERS], targets[i][:MAX_CHARACTERS]
            while len(texts) > SAMPLE:
                step *= 2
                texts = {row: pair for row, pair in texts.items() if row % step == 0}
            if progress:
                progress(len(statistics))
    clean(statistics)
    if (statistics.fates == KEEP).sum() > 1:
        hold_out(statistics, seed)
    return Inspection(statistics, texts)
