"""The one exception that users see."""


class Error(Exception):
    """A mistake or a condition that the user can cure. The message names the cause and the cure."""
