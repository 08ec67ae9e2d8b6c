"""Writing a command so that the user can paste it into their shell."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence

import shellingham

# Neither cmd nor PowerShell takes anything in these words for its own syntax.
_PLAIN = re.compile(r"[\w./\\][\w./\\:-]*|-[\w-]*")


def users_shell() -> str:
    try:
        return str(shellingham.detect_shell()[0])
    except (OSError, RuntimeError):
        return "cmd" if os.name == "nt" else "sh"


def command_line(words: Sequence[str], environment: Mapping[str, str], shell: str) -> str:
    settings = environment.items()
    if shell == "cmd":
        before = "".join(f'set "{name}={value}" && ' for name, value in settings)
        return before + " ".join(w if _PLAIN.fullmatch(w) else _for_cmd(w) for w in words)
    if shell in ("powershell", "pwsh"):
        before = "".join(f"$env:{name}={_for_powershell(value)}; " for name, value in settings)
        call = "" if _PLAIN.fullmatch(words[0]) else "& "  # or the quoted program is just a string
        quoted = (w if _PLAIN.fullmatch(w) else _for_powershell(w) for w in words)
        return before + call + " ".join(quoted)
    return "".join(f"{name}={shlex.quote(value)} " for name, value in settings) + shlex.join(words)


def _for_cmd(word: str) -> str:
    """cmd expands %NAME% even within quotes, and a backslash before a quote would escape it."""
    parts = (re.sub(r'(\\+)(?="|$)', r"\1\1", part).replace('"', '""') for part in word.split("%"))
    return "^%".join(f'"{part}"' for part in parts)


def _for_powershell(word: str) -> str:
    """PowerShell takes curly quotes for straight ones."""
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
