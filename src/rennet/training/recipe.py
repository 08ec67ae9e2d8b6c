"""The recipe: what training chooses from the corpus and the budget, where the user does not say.

docs/recipe.md has the experiments behind the rule.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rennet.config import Budget, Job, Settings
from rennet.corpus.profile import Profile
from rennet.presets import Layer, merge

MOST_EPOCHS = 150  # a budget in minutes ends here: the corpus is long since learnt by heart
_DEFAULT_PIECES, _DEFAULT_EPOCHS, _FEWEST_STEPS = 6_500_000, 30, 150
_USEFUL_EPOCHS = 40  # further ones do not call for a larger model
# A network has learnt most of what it will once it has had both so many epochs and so many steps.
_MEMBER_EPOCHS, _MEMBER_STEPS = 11, {"sentences": 3000, "words": 2000}
_OWN_EPOCHS = 24  # of the main corpus, with consistency, before other text gets more than its due
_CONSISTENCY_FROM = 0.6  # of that much time
_CONSISTENCY_COST = 1.75
_CONSISTENCY_RELIEF = 3  # with it, a rate of dropout suits this many times the epochs
MOST_MEMBERS = {"sentences": 4, "words": 8}  # each adds to the time of every translation


class ModelSize(NamedTuple):
    cell: str
    width: int
    encoder_layers: int
    decoder_layers: int
    cost: float = 1.0  # the time that a piece takes, against the size that `Speed` is for

    @property
    def settings(self) -> Layer:
        depths = {"encoder_layers": self.encoder_layers, "decoder_layers": self.decoder_layers}
        return depths | {"embedding_size": self.width, "hidden_size": self.width}


USUAL_SIZES = {"sentences": ModelSize("qrnn", 192, 2, 2), "words": ModelSize("lstm", 128, 2, 2)}
# Each size is for a run that has time for up to this many pieces, at a cost of 1.
_SIZES = {
    1_200_000: ModelSize("qrnn", 192, 1, 1, 0.7),
    25_000_000: USUAL_SIZES["sentences"],
    100_000_000: ModelSize("qrnn", 256, 3, 2, 1.7),
    float("inf"): ModelSize("qrnn", 384, 4, 2, 3.4),
}
_OTHER_COST = {"sentences": 3.5, "words": 2}  # a guess, for a shape that the user chose
_RATES_FOR_WORDS = {"learning_rate": 0.012, "muon_rate": 0.03}
_DROPOUT = {3: 0.1, 9: 0.15, 13: 0.2, 18: 0.25, float("inf"): 0.3}  # for up to this many epochs
_LARGE_CORPUS, _MOST_DROPOUT_ON_LARGE = 1_000_000, 0.2  # beyond so many pieces, overfitting is mild


class Regulariser(NamedTuple):
    name: str
    what: str
    settings: Layer
    least_epochs: int
    jobs: tuple[Job, ...] = ("sentences",)
    most_pieces: float = float("inf")  # in the corpus


_SAMPLING = {"text": {"units": "subwords"}, "recipe": {"subword_sampling": 0.05}}
_REGULARISERS = [
    Regulariser(
        "weights", "a running average", {"recipe": {"averaged": True}}, 16, ("sentences", "words")
    ),
    Regulariser(
        "extra pairs", "two that end in punctuation, joined", {"recipe": {"joined": True}}, 16
    ),
    Regulariser(
        "sampling", "one subword in 20 cut in two", _SAMPLING, 24, most_pieces=_LARGE_CORPUS
    ),
]


class Decision(NamedTuple):
    name: str
    what: str
    why: str
    settings: Layer


class Speed(NamedTuple):
    """How fast the job's usual model trains here."""

    pieces_a_minute: float = 1_000_000  # of the target; a laptop's, where nothing was timed
    batch: int = 1500  # the largest that pays


UNTIMED = Speed()


def batch_size(profile: Profile, most: int = UNTIMED.batch) -> int:
    return min(max(round(profile.target_pieces // 100, -2), 300), most)


def vocabulary_size(profile: Profile, most: int = 4000) -> int:
    """It ignores the budget, so that one corpus's models agree."""
    return min(max(int(round(profile.target_pieces * profile.relevance / 25, -2)), 600), most)


def default_budget(profile: Profile) -> Budget:
    pieces = min(_DEFAULT_EPOCHS * profile.target_pieces, _DEFAULT_PIECES)
    return Budget(steps=max(int(round(pieces / batch_size(profile), -1)), _FEWEST_STEPS))


@dataclass(frozen=True)
class Rule:
    profile: Profile
    budget: Budget
    speed: Speed = UNTIMED
    free_shape: bool = True
    batch: float | None = None  # in pieces, if a preset or the user has set it
    members: int | None = None  # likewise
    consistent: bool | None = None

    @property
    def decisions(self) -> list[Decision]:
        size = [self._model()] if self.free_shape else []
        found = [self._units(), self._cell(), *size, self._batches(), *self._spare_time()]
        return [*found, self._dropout(), *self._regularisers()]

    @property
    def settings(self) -> Layer:
        """For a preset, or the user, to overrule."""
        rates = _RATES_FOR_WORDS if self.free_shape and self.profile.job == "words" else {}
        unexplained = {"text": {"fold": self.profile.fold}, "recipe": rates}
        return merge(unexplained, *(decision.settings for decision in self.decisions))

    def explained(self, settings: Settings) -> list[str]:
        """A line for each decision that still stands in these settings."""
        final = settings.model_dump()
        standing = (each for each in self.decisions if merge(final, each.settings) == final)
        return [f"{each.name:<12}{each.what} ({each.why})" for each in standing]

    @property
    def epochs(self) -> float:
        """About how many passes over the corpus the budget buys each member."""
        cost = self._cost * self._members * (_CONSISTENCY_COST if self._consistent else 1)
        return min(self._epochs_at(cost), MOST_EPOCHS)

    @property
    def room(self) -> float:
        """How many times the corpus there is time for in each epoch, beside the corpus itself."""
        return max(self._epochs_at(self._cost * _CONSISTENCY_COST) / _OWN_EPOCHS - 1, 0)

    @property
    def _cost(self) -> float:
        return self._size.cost if self.free_shape else _OTHER_COST[self.profile.job]

    @property
    def _networks(self) -> float:
        """How many the time would train well. A fixed amount of work leaves none to spend."""
        if not (self.budget.minutes and self.free_shape):
            return 0
        steps = self.profile.target_pieces / batch_size(self.profile, self.speed.batch)
        return self._epochs_at(self._cost) / max(
            _MEMBER_EPOCHS, _MEMBER_STEPS[self.profile.job] / steps
        )

    @property
    def _members(self) -> int:
        affordable = int(self._networks / (_CONSISTENCY_COST if self._consistent else 1))
        return self.members or min(max(affordable, 1), MOST_MEMBERS[self.profile.job])

    @property
    def _consistent(self) -> bool:
        """It gains more than a second member does, and slows no translation. Not so for words."""
        share = self._networks / (self.members or 1)
        pays = self.profile.job == "sentences" and share >= _CONSISTENCY_FROM
        return pays if self.consistent is None else self.consistent

    def _epochs_at(self, cost: float) -> float:
        budget, corpus = self.budget, self.profile.target_pieces
        if budget.minutes:
            return budget.minutes * self.speed.pieces_a_minute / cost / corpus
        batch = self.batch or batch_size(self.profile)
        return budget.epochs or (budget.steps or 0) * batch / corpus

    @property
    def _size(self) -> ModelSize:
        if self.profile.job == "words":
            return USUAL_SIZES["words"]
        pieces = min(self._epochs_at(1), _USEFUL_EPOCHS) * self.profile.target_pieces
        return next(size for most, size in _SIZES.items() if pieces <= most)

    def _units(self) -> Decision:
        if self.profile.job == "words":
            text: Layer = {"units": "symbols", "copying": False}
            why = "the entries are single words"
            return Decision("units", "letters, or whole spaced symbols", why, {"text": text})
        target = vocabulary_size(self.profile)
        source = vocabulary_size(self.profile, 8000) if self.free_shape else target
        text = {"units": "subwords", "source_pieces": source, "target_pieces": target}
        what = f"subwords: up to {source:,} for the source, and {target:,} for the target"
        return Decision("units", what, "few enough for each to be seen often", {"text": text})

    def _cell(self) -> Decision:
        cell, words = self._size.cell, self.profile.job == "words"
        why = "spelling needs the stronger cell" if words else "it learns most in a minute"
        return Decision("cell", cell.upper(), why, {"model": {"cell": cell}})

    def _model(self) -> Decision:
        size, why = self._size, "the size that suits this much text and time"
        what = f"{size.encoder_layers}+{size.decoder_layers} layers of {size.width}"
        return Decision("model", what, why, {"model": size.settings})

    def _spare_time(self) -> Iterator[Decision]:
        """What a budget goes to once it outlasts one network."""
        if self._consistent and self.consistent is None:
            what, why = "each pair under two dropout masks", "there is time for it"
            yield Decision("consistency", what, why, {"recipe": {"consistency": 1.0}})
        if (count := self._members) > 1 and not self.members:
            what = f"{count} such networks, which translate as one"
            why = f"better than one for longer, but {count} times as slow to use"
            yield Decision("ensemble", what, why, {"model": {"members": count}})

    def _batches(self) -> Decision:
        size = batch_size(self.profile, self.speed.batch)
        why = "the smaller the corpus, the smaller its steps"
        return Decision("batches", f"{size:,} pieces", why, {"recipe": {"batch_size": size}})

    def _dropout(self) -> Decision:
        exposure = self.epochs / (_CONSISTENCY_RELIEF if self._consistent else 1)
        rate = next(rate for most, rate in _DROPOUT.items() if exposure <= most)
        epochs = f"{self.epochs:,.0f}" if self.epochs >= 2 else f"{self.epochs:.2g}"
        why = f"for the {epochs} or so epochs that the budget buys"
        if self.profile.target_pieces > _LARGE_CORPUS and rate > _MOST_DROPOUT_ON_LARGE:
            rate, why = _MOST_DROPOUT_ON_LARGE, "a corpus this large is not learnt by heart"
        return Decision("dropout", f"{rate:g}", why, {"model": {"dropout": rate}})

    def _regularisers(self) -> list[Decision]:
        """What pays only once the corpus has been seen many times."""
        return [
            Decision(name, what, f"it pays from {least} epochs on", settings)
            for name, what, settings, least, jobs, most in _REGULARISERS
            if self.epochs >= least
            and self.profile.job in jobs
            and self.profile.target_pieces <= most
        ]
