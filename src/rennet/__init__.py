"""Train a translator on your own parallel text, translate with it, and see where it looks."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from rennet.errors import Error

if TYPE_CHECKING:
    from rennet.translate.result import Translation
    from rennet.translate.translator import Translator, load
    from rennet.workflows.compare import compare
    from rennet.workflows.evaluate import evaluate
    from rennet.workflows.train.interface import train

# ONNX Runtime reads this once, as it is imported. Otherwise it keeps an id in the user's home and
# reports to its makers. Every way into rennet passes here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.1.0"
__all__ = ["Error", "Translation", "Translator", "compare", "evaluate", "load", "train"]

# Imported on first use, so that `rennet --help` starts fast and translating never loads torch.
_HOMES = {
    "Translation": "rennet.translate.result",
    "Translator": "rennet.translate.translator",
    "compare": "rennet.workflows.compare",
    "evaluate": "rennet.workflows.evaluate",
    "load": "rennet.translate.translator",
    "train": "rennet.workflows.train.interface",
}


def __getattr__(name: str) -> Any:
    if name == "model":
        return import_module("rennet.model")
    if name not in _HOMES:
        raise AttributeError(f"module 'rennet' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
