"""What training chooses from the corpus and the budget, where the user does not say."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from rennet.config import Budget, Job
from rennet.corpus.pairs import Corpus
from rennet.corpus.preparation import foldable

FEW_PAIRS = 1000
_SAMPLE = 20_000
_CHARACTERS_A_PIECE = 4.0
_PIECES_A_MINUTE = 350_000  # of the target, for the default model on two cores
_DEFAULT_MINUTES = 20  # at most, at that speed
_DEFAULT_EPOCHS = 30
_FEWEST_STEPS = 150
_SHORT_RUN = 2_500_000  # target pieces; up to here, more steps of a narrower model win
_NARROW = 192


def sample(texts: Sequence[str], count: int = _SAMPLE) -> Sequence[str]:
    """At most `count` texts, evenly spread."""
    return texts[:: math.ceil(len(texts) / count) or 1]


@dataclass(frozen=True)
class Profile:
    """The few statistics that the choices rest on."""

    pairs: int
    job: Job
    target_pieces: int  # in the whole corpus; an estimate
    fold: str

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        sources, targets = sample(corpus.sources), sample(corpus.targets)
        job = _job(sources, targets)
        characters = sum(map(len, targets)) / len(targets)
        size = len(" ".join(targets).encode()) / len(targets)
        pieces = 1 + (characters / 2 if job == "words" else size / _CHARACTERS_A_PIECE)
        fold = foldable(sources) if job == "sentences" else ""
        return cls(len(corpus), job, round(pieces * len(corpus)), fold)

    @property
    def batch_size(self) -> int:
        """Enough steps an epoch for a small corpus."""
        return min(max(round(self.target_pieces // 100, -2), 300), 1500)

    def default_budget(self) -> Budget:
        pieces = min(_DEFAULT_EPOCHS * self.target_pieces, _DEFAULT_MINUTES * _PIECES_A_MINUTE)
        return Budget(steps=max(int(round(pieces / self.batch_size, -1)), _FEWEST_STEPS))

    def epochs(self, budget: Budget) -> float:
        """About how many passes over the corpus the budget buys."""
        pieces = (budget.minutes or 0) * _PIECES_A_MINUTE + (budget.steps or 0) * self.batch_size
        return budget.epochs or pieces / self.target_pieces

    def suggestions(self, budget: Budget, *, free_shape: bool = True) -> dict[str, Any]:
        """Settings that a preset, or the user, may overrule."""
        epochs, words = self.epochs(budget), self.job == "words"
        pieces = max(int(round(self.target_pieces / 50, -2)), 600)
        settings: dict[str, Any] = {
            "model": {"dropout": 0.1 if epochs < 7 else 0.2 if epochs < 16 else 0.3},
            "text": {
                "source_pieces": 1 if words else min(pieces, 4000),  # 1 leaves single characters
                "target_pieces": 500 if words else min(pieces, 4000),
                "fold": self.fold,
                "copying": not words,
            },
            "recipe": {"batch_size": self.batch_size},
        }
        if free_shape and not words and epochs * self.target_pieces <= _SHORT_RUN:
            settings["model"] |= {"embedding_size": _NARROW, "hidden_size": _NARROW}
            settings["text"]["source_pieces"] = min(pieces, 8000)  # which cost a step nothing
        return settings


def _job(sources: Sequence[str], targets: Sequence[str]) -> Job:
    """A list of words or names has short sources, hardly any sentence marks, and either single
    words as sources or single symbols as targets."""

    def share(test: Callable[[str], bool], texts: Sequence[str]) -> float:
        return sum(map(test, texts)) / len(texts)

    def is_symbols(text: str) -> bool:
        symbols = text.split()
        return len(symbols) > 1 and sum(map(len, symbols)) < 2.5 * len(symbols)

    short = share(lambda text: len(text) <= 40 and text[-1:] not in ".!?。！？", sources) > 0.9
    single = min(share(lambda text: text.count(" ") < 2, side) for side in (sources, targets))
    return "words" if short and (single > 0.9 or share(is_symbols, targets) > 0.8) else "sentences"
