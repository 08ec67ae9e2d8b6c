"""The exceptions that users see."""

from importlib.util import find_spec


class Error(Exception):
    """A mistake or a condition that the user can cure. The message names the cause and the cure."""


class OptionNeeded(Error):
    """One that an option cures. A caller that lacks the option gives another cure for the cause."""

    def __init__(self, cause: str, option: str, cure: str) -> None:
        super().__init__(cause, option, cure)
        self.cause, self.option, self.cure = cause, option, cure

    def __str__(self) -> str:
        return f"{self.cause} {self.cure}"


class TorchMissing(Error, ModuleNotFoundError):
    """rennet is installed without PyTorch on the computers that it has no build for."""


def require_torch(purpose: str) -> None:
    if find_spec("torch") is None:
        raise TorchMissing(
            f"{purpose} needs PyTorch, which is not installed. Install it with `pip install "
            "torch`. On an Intel Mac or Windows on ARM, where that finds no build that fits, train "
            "on another computer and copy the model here: translating needs no PyTorch.",
            name="torch",
        )
