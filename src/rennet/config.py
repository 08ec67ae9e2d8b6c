"""The settings of a model, of its text, of its training and of its search.

The defaults are the `fast` preset. A saved model stores every value, so they are free to change.
"""

import os
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

MAX_BEAM = 64
SCORES = ("none", "dot", "general", "additive")
SCORE_ALIASES = {"standard": "none", "luong": "general", "bahdanau": "additive"}

Job = Literal["sentences", "words"]
DropoutPlace = Literal["source", "target", "layers", "attention", "output"]
Width = Annotated[int, Field(ge=2, le=8192)]
Depth = Annotated[int, Field(ge=1, le=32)]
Count = Annotated[int, Field(ge=1)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Amount = Annotated[float, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]


_MOST_THREADS = 8  # the products of models this small gain nothing from more


class Section(BaseModel):
    """Immutable, and strict about names."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Architecture(Section):
    cell: Literal["gru", "lstm", "qrnn"] = "qrnn"
    embedding_size: Width = 256
    hidden_size: Width = 256  # a bidirectional layer gives half to each direction
    encoder_layers: Depth = 2
    decoder_layers: Depth = 2
    bidirectional: Literal["none", "bottom", "all"] = "all"
    residual: Literal["none", "upper", "all"] = "all"
    layer_norm: bool = True
    attention: str = "dot"  # one of SCORES, or a user's own class as FILE.py:CLASS
    heads: Count = 4  # several heads bring projections, scaling and positions with them
    wiring: Literal["before", "after", "between"] = "between"
    input_feeding: bool = False
    deep_output: bool = False
    first_state: Literal["zero", "copy", "learned"] = "zero"
    tied: bool = True
    alignment_head: bool = True
    dropout: Rate = 0.1
    dropout_on: tuple[DropoutPlace, ...] = ("source", "target", "layers", "output")
    dropout_mask: Literal["token", "sentence"] = "token"
    members: Annotated[int, Field(ge=1, le=32)] = 1  # of an ensemble, each with this shape

    @field_validator("attention", mode="before")
    @classmethod
    def _resolve_alias(cls, name: Any) -> Any:
        known = name in (*SCORES, *SCORE_ALIASES)
        if not (known or (re.fullmatch(r"[^/\\]+:\w+", str(name)) and str(name).isprintable())):
            raise ValueError(f"choose from {', '.join(SCORES)}, or FILE.py:CLASS with no folder")
        return SCORE_ALIASES.get(str(name), name)

    @model_validator(mode="after")
    def _refuse_nonsense(self) -> Self:
        blind = self.attention == "none"
        faults = {
            'attention = "none" with first_state = "zero" never sees the source': (
                blind and self.first_state == "zero"
            ),
            'alignment_head needs attention, but attention = "none"': blind and self.alignment_head,
            'input_feeding needs attention, but attention = "none"': blind and self.input_feeding,
            'input_feeding needs wiring = "after"': self.input_feeding and self.wiring != "after",
            'deep_output needs wiring = "before"': self.deep_output and self.wiring != "before",
            'heads above 1 need attention = "dot"': self.heads > 1 and self.attention != "dot",
            "hidden_size must be an even multiple of heads": self.hidden_size % (2 * self.heads),
            'first_state = "copy" needs as many encoder_layers as decoder_layers': (
                self.first_state == "copy" and self.encoder_layers != self.decoder_layers
            ),
            'residual = "all" needs embedding_size equal to hidden_size': (
                self.residual == "all" and self.embedding_size != self.hidden_size
            ),
            "tied needs embedding_size equal to hidden_size with this wiring": (
                self.tied and self.output_size != self.embedding_size
            ),
        }
        for fault, present in faults.items():
            if present:
                raise ValueError(fault)
        return self

    @property
    def has_plugin(self) -> bool:
        return ":" in self.attention

    @property
    def output_size(self) -> int:
        """The width of the vector that the logits come from."""
        projected = self.deep_output or self.wiring == "between"
        return self.embedding_size if projected else self.hidden_size

    @property
    def cell_parts(self) -> int:
        """Vectors in one layer's state: a GRU has h, a QRNN c, and an LSTM both."""
        return 2 if self.cell == "lstm" else 1

    @property
    def bridges_backward_half(self) -> bool:
        """A learned first state reads the backward direction alone, as in Bahdanau et al. 2015.

        Without attention it reads both, or the forward direction would reach nothing.
        """
        return self.is_bidirectional(self.encoder_layers - 1) and self.attention != "none"

    def is_bidirectional(self, layer: int) -> bool:
        return self.bidirectional == "all" or (self.bidirectional == "bottom" and layer == 0)

    def is_residual(self, layer: int) -> bool:
        return self.residual == "all" or (self.residual == "upper" and layer > 0)


class Text(Section):
    job: Job | None = None  # in place of the one that the corpus suggests
    units: Literal["subwords", "words", "symbols"] = "subwords"
    source_pieces: Count = 4000  # raised to hold the alphabet, lowered to fit the corpus
    target_pieces: Count = 4000
    min_count: Count = 1  # for whole words
    preparation: Literal["none", "tutorial"] = "none"
    classic_subset: bool = False
    fold: str = ""  # source characters that are read as their plain twins
    copying: bool = True
    truecasing: bool = True  # a word that may be copied is read in lower case, if that is one piece
    access_keys: bool = True  # they are taken out of the pairs

    @model_validator(mode="after")
    def _refuse_nonsense(self) -> Self:
        if self.classic_subset and self.preparation != "tutorial":
            raise ValueError('classic_subset needs preparation = "tutorial"')
        if self.copying and (self.units != "subwords" or self.preparation != "none"):
            raise ValueError('copying needs units = "subwords" and preparation = "none"')
        return self


class Recipe(Section):
    optimizer: Literal["muon", "adam", "sgd"] = "muon"
    learning_rate: Positive = 0.008
    muon_rate: Positive = 0.015  # for the hidden matrices; Adam has the rest
    betas: tuple[Rate, Rate] = (0.9, 0.98)
    weight_decay: Amount = 0.05
    warmup_steps: Annotated[int, Field(ge=0)] = 40
    decay: Literal["none", "linear", "cubic"] = "linear"
    clip_norm: Amount = 1.0  # 0 for no clipping
    label_smoothing: Rate = 0.1
    loss_per: Literal["token", "sentence"] = "token"
    batch_size: Count = 1500
    batch_unit: Literal["tokens", "sentences"] = "tokens"
    with_replacement: bool = False
    primed: bool = True  # the first embeddings come from counts
    sampled_until: Annotated[float, Field(ge=0, le=1)] = 0.85  # of the budget, the output layer
    averaged: bool = False  # the model is a running average of the weights
    joined: bool = False  # extra pairs are made by joining two
    subword_sampling: Rate = 0.0  # the share of pieces that a step sees in two halves
    consistency: Amount = 0.0  # how hard a pair's two dropout masks are made to agree
    rehearsal: bool = True  # with --init, the model goes over its own old answers
    tuned_search: bool = True  # the length penalty is chosen on the dev set
    checkpoint_seconds: Amount | None = None


TUNED = ("length_penalty", "length_floor")  # on the dev set, when a run ends


class Search(Section):
    beam: Annotated[int, Field(ge=1, le=MAX_BEAM)] = 5
    length_penalty: Amount = 1.0  # alpha, in Wu et al. 2016
    coverage_penalty: Amount = 0.0  # beta
    length_floor: Annotated[float, Field(ge=0, le=100)] = 0.0  # characters for one of the input
    length_ratio: Annotated[float, Field(gt=0, le=100)] = 2.0  # output pieces for one of the input


class Budget(Section):
    minutes: Positive | None = None
    steps: Count | None = None
    epochs: Positive | None = None


class Settings(Section):
    preset: str = "fast"
    model: Architecture = Field(default_factory=Architecture)
    text: Text = Field(default_factory=Text)
    recipe: Recipe = Field(default_factory=Recipe)
    search: Search = Field(default_factory=Search)

    @model_validator(mode="after")
    def _refuse_nonsense(self) -> Self:
        if self.search.coverage_penalty and self.model.attention == "none":
            raise ValueError('coverage_penalty needs attention, but attention = "none"')
        return self


def explain(error: ValidationError) -> str:
    """The first fault, by the name of its setting."""
    fault = error.errors()[0]
    name = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        return f"{name} is not a setting"
    message = fault["msg"].removeprefix("Value error, ")
    return f"{name}: {message}" if name else message


def default_threads() -> int:
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_THREADS)
