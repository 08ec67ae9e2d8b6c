"""The exceptions that users see."""


class Error(Exception):
    """A mistake or a condition that the user can cure. The message names the cause and the cure."""


class OptionNeeded(Error):
    """One that an option cures. A caller that lacks the option gives another cure for the cause."""

    def __init__(self, cause: str, option: str, cure: str) -> None:
        super().__init__(cause, option, cure)
        self.cause, self.option, self.cure = cause, option, cure

    def __str__(self) -> str:
        return f"{self.cause} {self.cure}"
