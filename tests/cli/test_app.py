import re

import pytest
import typer
from typer.testing import CliRunner

from rennet.cli.app import COMMANDS, build


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_help_names_every_flag_and_no_python_type(name):
    shown = CliRunner().invoke(build(), [*name.split(), "--help"]).output
    root = typer.main.get_command(build())
    for parameter in (root.commands[name] if name else root).params:
        assert parameter.metavar or parameter.is_flag
        assert all(flag in shown for flag in parameter.opts if flag.startswith("-"))
    assert not re.search(r"[<>{}]|\[\[|None", shown)
