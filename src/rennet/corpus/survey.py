"""A look at a corpus of any size: all of it is judged, and only a sample of its text is kept."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rennet.corpus.cleaning import MAX_CHARACTERS, clean
from rennet.corpus.holdout import hold_out
from rennet.corpus.ledger import Ledger
from rennet.corpus.pairs import Corpus, Data, Reading
from rennet.corpus.part import KEEP
from rennet.corpus.parts import parts_of
from rennet.corpus.profile import Profile
from rennet.corpus.read import rows_of

SAMPLE = 20_000


@dataclass(frozen=True)
class Survey:
    ledger: Ledger
    texts: dict[int, tuple[str, str]]  # of evenly spaced rows; of all, in a small corpus

    def profile(self) -> Profile | None:
        """What training would go by, scaled up from the sample."""
        fates = self.ledger.fates
        pairs = [pair for row, pair in self.texts.items() if fates[row] == KEEP]
        if not pairs:
            return None
        profile = Profile.of(Corpus([pair[0] for pair in pairs], [pair[1] for pair in pairs]))
        count = len(self.ledger.rows(KEEP))
        return replace(
            profile, pairs=count, target_pieces=profile.target_pieces * count // len(pairs)
        )


def survey(
    data: Data, reading: Reading, *, seed: int, progress: Callable[[int], None] | None = None
) -> Survey:
    """What `split.prepare` would make of the data, without a dev set of the user's."""
    ledger, step = Ledger(), 1
    texts: dict[int, tuple[str, str]] = {}
    for part in parts_of(data, reading):
        for sources, targets in ledger.add(part, rows_of(part)):
            start = len(ledger) - len(sources)
            for i in range(-start % step, len(sources), step):
                texts[start + i] = sources[i][:MAX_CHARACTERS], targets[i][:MAX_CHARACTERS]
            while len(texts) > SAMPLE:
                step *= 2
                texts = {row: pair for row, pair in texts.items() if row % step == 0}
            if progress:
                progress(len(ledger))
    clean(ledger, len(ledger))
    if (ledger.fates == KEEP).sum() > 1:
        hold_out(ledger, seed)
    return Survey(ledger, texts)
