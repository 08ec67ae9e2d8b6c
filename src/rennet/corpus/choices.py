"""The rule: what training chooses from the corpus and the budget, where the user does not say.

docs/recipe.md has the experiments behind it.
"""

from dataclasses import dataclass
from typing import NamedTuple

from rennet.config import Budget, Job, Settings
from rennet.corpus.profile import Profile
from rennet.presets import Layer, merge

MOST_EPOCHS = 150  # a budget in minutes ends here: the corpus is long since learnt by heart
_PIECES_A_MINUTE = 650_000  # of the target, at a cost of 1, on two cores
_DEFAULT_PIECES, _DEFAULT_EPOCHS, _FEWEST_STEPS = 6_500_000, 30, 150
_USEFUL_EPOCHS = 40  # that count towards a larger model


class Shape(NamedTuple):
    cell: str
    width: int
    encoder_layers: int
    decoder_layers: int
    cost: float  # of a piece
    source_pieces: int = 8000  # at most


# For a run of up to this many pieces, at a cost of 1.
_SHAPES = {
    1_200_000: Shape("qrnn", 192, 1, 1, 0.7),
    14_000_000: Shape("qrnn", 192, 2, 2, 1.0),
    float("inf"): Shape("qrnn", 256, 3, 2, 1.7, 7500),  # under 10 MB as float16
}
_FOR_WORDS = Shape("lstm", 128, 2, 2, 0.75)
_RATES_FOR_WORDS = {"learning_rate": 0.012, "muon_rate": 0.03}
_DROPOUT = {3: 0.1, 9: 0.15, 13: 0.2, 18: 0.25, float("inf"): 0.3}  # for up to this many epochs
_LARGE_CORPUS, _MOST_DROPOUT_ON_LARGE = 1_000_000, 0.2  # pieces: more than a model learns by heart


class Restraint(NamedTuple):
    name: str
    what: str
    settings: Layer
    least_epochs: int
    jobs: tuple[Job, ...] = ("sentences",)
    most_pieces: float = float("inf")  # in the corpus


_SAMPLING = {"text": {"units": "subwords"}, "recipe": {"subword_sampling": 0.05}}
_RESTRAINTS = [
    Restraint(
        "weights", "a running average", {"recipe": {"averaged": True}}, 16, ("sentences", "words")
    ),
    Restraint(
        "extra pairs", "two that end in punctuation, joined", {"recipe": {"joined": True}}, 16
    ),
    Restraint("sampling", "one subword in 20 cut in two", _SAMPLING, 24, most_pieces=_LARGE_CORPUS),
]


class Choice(NamedTuple):
    name: str
    what: str
    why: str
    settings: Layer


def batch_size(profile: Profile) -> int:
    return min(max(round(profile.target_pieces // 100, -2), 300), 1500)


def default_budget(profile: Profile) -> Budget:
    pieces = min(_DEFAULT_EPOCHS * profile.target_pieces, _DEFAULT_PIECES)
    return Budget(steps=max(int(round(pieces / batch_size(profile), -1)), _FEWEST_STEPS))


@dataclass(frozen=True)
class Rule:
    profile: Profile
    budget: Budget
    power: float = 1.0  # the speed of the hardware against two cores
    free_shape: bool = True
    batch: float | None = None  # in pieces, if a preset or the user has set it

    @property
    def choices(self) -> list[Choice]:
        shape = [self._model()] if self.free_shape else []
        found = [self._units(), self._cell(), *shape, self._batches(), self._dropout()]
        return found + self._restraints()

    @property
    def settings(self) -> Layer:
        """For a preset, or the user, to overrule."""
        rates = _RATES_FOR_WORDS if self.free_shape and self.profile.job == "words" else {}
        unsaid = {"text": {"fold": self.profile.fold}, "recipe": rates}
        return merge(unsaid, *(choice.settings for choice in self.choices))

    def explained(self, settings: Settings) -> list[str]:
        """A line for each choice that still stands in these settings."""
        final = settings.model_dump()
        standing = (each for each in self.choices if merge(final, each.settings) == final)
        return [f"{each.name:<12}{each.what} ({each.why})" for each in standing]

    @property
    def epochs(self) -> float:
        """About how many passes over the corpus the budget buys."""
        return self._epochs_at(self._shape.cost if self.free_shape else 2)

    def _epochs_at(self, cost: float) -> float:
        budget, corpus = self.budget, self.profile.target_pieces
        if budget.minutes:
            return min(budget.minutes * self.power * _PIECES_A_MINUTE / cost / corpus, MOST_EPOCHS)
        batch = self.batch or batch_size(self.profile)
        return budget.epochs or (budget.steps or 0) * batch / corpus

    @property
    def _shape(self) -> Shape:
        if self.profile.job == "words":
            return _FOR_WORDS
        pieces = min(self._epochs_at(1), _USEFUL_EPOCHS) * self.profile.target_pieces
        return next(shape for most, shape in _SHAPES.items() if pieces <= most)

    def _units(self) -> Choice:
        if self.profile.job == "words":
            text: Layer = {"units": "symbols", "copying": False}
            why = "the entries are single words"
            return Choice("units", "letters, or whole spaced symbols", why, {"text": text})
        size = max(int(round(self.profile.target_pieces / 50, -2)), 600)
        most = self._shape.source_pieces if self.free_shape else 4000
        source, target = min(size, most), min(size, 4000)
        text = {"units": "subwords", "source_pieces": source, "target_pieces": target}
        what = f"subwords: up to {source:,} for the source, and {target:,} for the target"
        return Choice("units", what, "few enough for each to be seen often", {"text": text})

    def _cell(self) -> Choice:
        cell, words = self._shape.cell, self.profile.job == "words"
        why = "spelling needs the stronger cell" if words else "it learns most in a minute"
        return Choice("cell", cell.upper(), why, {"model": {"cell": cell}})

    def _model(self) -> Choice:
        _, width, encoder, decoder, *_ = self._shape
        model = {"encoder_layers": encoder, "decoder_layers": decoder}
        model |= {"embedding_size": width, "hidden_size": width}
        why = "the size that suits this much text and time"
        return Choice("model", f"{encoder}+{decoder} layers of {width}", why, {"model": model})

    def _batches(self) -> Choice:
        size = batch_size(self.profile)
        why = "the smaller the corpus, the smaller its steps"
        return Choice("batches", f"{size:,} pieces", why, {"recipe": {"batch_size": size}})

    def _dropout(self) -> Choice:
        rate = next(rate for most, rate in _DROPOUT.items() if self.epochs <= most)
        epochs = f"{self.epochs:,.0f}" if self.epochs >= 2 else f"{self.epochs:.2g}"
        why = f"for the {epochs} or so epochs that the budget buys"
        if self.profile.target_pieces > _LARGE_CORPUS and rate > _MOST_DROPOUT_ON_LARGE:
            rate, why = _MOST_DROPOUT_ON_LARGE, "a corpus this large is not learnt by heart"
        return Choice("dropout", f"{rate:g}", why, {"model": {"dropout": rate}})

    def _restraints(self) -> list[Choice]:
        """What pays only once the corpus has been seen many times."""
        return [
            Choice(name, what, f"it pays from {least} epochs on", settings)
            for name, what, settings, least, jobs, most in _RESTRAINTS
            if self.epochs >= least
            and self.profile.job in jobs
            and self.profile.target_pieces <= most
        ]
