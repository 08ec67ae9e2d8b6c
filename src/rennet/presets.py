"""Named sets of settings, and how a user's own are laid over them."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import webencodings
from pydantic import ValidationError

from rennet.config import SCORE_ALIASES, TUNED, Settings, explain
from rennet.errors import Error

Layer = dict[str, Any]  # some settings, nested as in a TOML file

_PLAIN_MODEL = {
    "cell": "lstm", "encoder_layers": 1, "decoder_layers": 1, "bidirectional": "none",
    "residual": "none", "layer_norm": False, "heads": 1, "tied": False, "alignment_head": False,
}  # fmt: skip
_PLAIN_RECIPE = {
    "betas": (0.9, 0.999), "weight_decay": 0, "label_smoothing": 0, "primed": False,
    "sampled_until": 0, "averaged": False, "joined": False, "subword_sampling": 0,
}  # fmt: skip
_ONE_PAIR_A_STEP = _PLAIN_RECIPE | {
    "warmup_steps": 0, "decay": "none", "clip_norm": 0, "loss_per": "sentence", "batch_size": 1,
    "batch_unit": "sentences", "with_replacement": True,
}  # fmt: skip

PRESETS: dict[str, Layer] = {
    "fast": {},
    "tutorial": {
        "model": _PLAIN_MODEL | {
            "cell": "gru", "attention": "additive", "wiring": "before",
            "first_state": "copy", "dropout": 0.1, "dropout_on": ["target"],
        },
        "text": {"units": "words", "preparation": "tutorial", "copying": False},
        "recipe": {"optimizer": "sgd"},
        "search": {"beam": 1},
    },
    "textbook": {
        "model": _PLAIN_MODEL | {
            "cell": "gru", "embedding_size": 128, "encoder_layers": 3, "decoder_layers": 3,
            "attention": "general", "wiring": "before", "first_state": "copy", "dropout": 0.1,
            "dropout_on": ["layers", "attention"],
        },
        "text": {"units": "words", "min_count": 2, "copying": False},
        "recipe": {"optimizer": "adam"},
        "search": {"beam": 1},
    },
    "bahdanau": {
        "model": _PLAIN_MODEL | {
            "cell": "gru", "bidirectional": "all", "attention": "additive",
            "wiring": "before", "first_state": "learned", "deep_output": True,
        },
        "text": {"copying": False},
    },
    "luong": {
        "model": _PLAIN_MODEL | {
            "encoder_layers": 2, "decoder_layers": 2, "attention": "general", "wiring": "after",
            "input_feeding": True, "first_state": "copy",
        },
        "text": {"copying": False},
    },
    "gnmt": {
        "model": _PLAIN_MODEL | {
            "encoder_layers": 4, "decoder_layers": 4, "bidirectional": "bottom",
            "residual": "upper", "attention": "additive",
        },
        "text": {"copying": False},
        "recipe": {"tuned_search": False},
        "search": {"length_penalty": 0.2, "coverage_penalty": 0.2},
    },
}  # fmt: skip

# A preset's own recipe for an optimiser. With any other, it gets the default recipe.
_RECIPES: dict[tuple[str, str], Layer] = {
    ("tutorial", "sgd"): _ONE_PAIR_A_STEP | {"learning_rate": 0.01},
    ("tutorial", "adam"): _ONE_PAIR_A_STEP | {"learning_rate": 0.001},
    ("textbook", "adam"): _PLAIN_RECIPE | {
        "learning_rate": 0.002, "warmup_steps": 300, "decay": "cubic", "clip_norm": 2,
        "batch_size": 64, "batch_unit": "sentences",
    },
}  # fmt: skip
_SHAPING = (
    "embedding_size", "hidden_size", "heads", "encoder_layers", "decoder_layers", "first_state",
)  # fmt: skip
_RECIPE_STEPS = {("tutorial", "sgd"): 20_000, ("tutorial", "adam"): 75_000}


def read_config(path: Path) -> Layer:
    """The settings in a TOML file."""
    try:
        return tomllib.loads(webencodings.decode(path.read_bytes(), "utf-8", "strict")[0])
    except OSError as error:
        raise Error(f"cannot read the settings file {path}: {error.strerror}.") from error
    except ValueError as error:
        raise Error(f"{path} is not a TOML file: {error}.") from error


def merge(*layers: Mapping[str, Any]) -> Layer:
    """Later layers win, setting by setting."""
    merged: Layer = {}
    for layer in layers:
        for name, value in layer.items():
            both_tables = isinstance(value, Mapping) and isinstance(merged.get(name), Mapping)
            merged[name] = merge(merged[name], value) if both_tables else value
    return merged


def resolve(overrides: Layer, suggested: Layer | None = None) -> Settings:
    """What the corpus suggests, under the preset, under the user's overrides."""
    name = str(overrides.get("preset", "fast")).lower()
    if name not in PRESETS:
        raise Error(f"there is no preset {name!r}. Choose from {', '.join(PRESETS)}.")
    preset = PRESETS[name]
    optimizer = _wish(merge(preset, overrides), "recipe", "optimizer")
    recipe = _RECIPES.get((name, optimizer), {"learning_rate": 1.0} if optimizer == "sgd" else {})
    base = merge(suggested or {}, preset, {"recipe": recipe})
    return validate(merge(base, _implied(base, overrides), overrides, {"preset": name}))


def validate(layer: Layer) -> Settings:
    try:
        return Settings.model_validate(layer)
    except ValidationError as error:
        raise Error(f"bad settings: {explain(error)}. docs/settings.md lists them all.") from error


def leaves_shape_free(overrides: Layer) -> bool:
    """Whether cell, depth and width may follow the budget. The classic presets keep theirs."""
    sizes = [_wish(overrides, "model", name) for name in _SHAPING]
    batches = [_wish(overrides, "recipe", name) for name in ("batch_size", "batch_unit")]
    return str(overrides.get("preset", "fast")).lower() == "fast" and not any(sizes + batches)


def recipe_steps(settings: Settings) -> int | None:
    """How long the recipe itself says to train, if it says."""
    return _RECIPE_STEPS.get((settings.preset, settings.recipe.optimizer))


def _wish(layer: Layer, section: str, name: str) -> str:
    table = layer.get(section)
    return str(table.get(name, "")) if isinstance(table, Mapping) else ""


def _asks_for_subwords(overrides: Layer) -> bool:
    sizes = (_wish(overrides, "text", f"{side}_pieces") for side in ("source", "target"))
    return any(sizes) or _wish(overrides, "text", "copying") == "True"


def _implied(base: Layer, overrides: Layer) -> Layer:
    """Drop or adjust the parts of a preset that belong to something that the user replaced."""
    score = _wish(overrides, "model", "attention")
    score = SCORE_ALIASES.get(score, score)
    implied: Layer = {"model": {"heads": 1}} if score not in ("", "dot") else {}
    if score == "none":
        first_state = _wish(base, "model", "first_state") or "learned"
        implied["model"] |= {
            "first_state": first_state, "input_feeding": False, "alignment_head": False,
        }  # fmt: skip
        implied["search"] = {"coverage_penalty": 0}
    if _wish(overrides, "model", "hidden_size") and not _wish(base, "model", "residual"):
        width = {"embedding_size": overrides["model"]["hidden_size"]}  # which residuals need
        implied = merge(implied, {"model": width})
    if _wish(overrides, "text", "units") in ("words", "symbols"):
        implied["text"] = {"copying": False}
    elif _wish(base, "text", "units") == "symbols" and _asks_for_subwords(overrides):
        implied["text"] = {"units": "subwords"}
    if any(_wish(overrides, "search", name) for name in TUNED):
        implied["recipe"] = {"tuned_search": False}
    return implied
