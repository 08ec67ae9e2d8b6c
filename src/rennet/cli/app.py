"""The `rennet` command: finds the subcommand, and turns a user's mistake into one message."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

import rennet
from rennet.cli.streams import flush_output, prepare_streams
from rennet.errors import Error
from rennet.training.signals import Stopped, stop_signals

COMMANDS = (
    "demo", "train", "translate", "evaluate", "attention", "align", "compare", "inspect", "serve",
    "info", "export",
)  # fmt: skip
_PATHS = ("FILE", "DIR", "MODEL", "TOML", "DATA")  # what --help calls a value that is a path


def _write_options(command: Any, context: Any, formatter: Any) -> None:
    """Each panel of options in plain words. Typer's own help would name their Python types."""
    panels: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
    for parameter in command.get_params(context):
        is_argument = parameter.param_type_name == "argument"
        flags = [] if is_argument else sorted(parameter.opts, key=len)
        name = f"{', '.join(flags)} {parameter.metavar or ''}".strip()
        default = parameter.show_default
        if default is True:
            default = None if parameter.default is False else parameter.default
        notes = [parameter.help, "Required." * (parameter.required and not is_argument)]
        notes += [
            parameter.envvar and f"Or set {parameter.envvar}.",
            default and f"Default: {default}.",
        ]
        title = "Arguments" if is_argument else parameter.rich_help_panel or "Options"
        panels.setdefault(title, []).append((name, " ".join(filter(None, notes))))
    for title, rows in panels.items():
        if rows:
            with formatter.section(title):
                formatter.write_dl(rows)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of two paths for an option that takes one, the parser would silently keep the last."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for each in self.params:
            if each.metavar in _PATHS and not each.multiple and given.count(each) > 1:
                flags = " or ".join(sorted(each.opts, key=len))
                raise Error(
                    f"{flags} is given more than once, and {self.name} takes one {each.metavar}. "
                    "Leave out the others, or run the command once for each."
                )
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        """SIGTERM and SIGHUP unwind a command as Ctrl-C does, so that it cleans up."""
        try:
            with stop_signals():
                return super().invoke(ctx)
        except Stopped as stop:
            raise typer.Exit(128 + stop.signal_number) from None

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (each for each in self.params if each.param_type_name == "argument")
        names = ((f"{a.metavar}{'...' * (a.nargs != 1)}", a.required) for a in arguments)
        return ["[OPTIONS]", *(name if required else f"[{name}]" for name, required in names)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        _write_options(self, ctx, formatter)


class _Group(TyperGroup):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        self.format_commands(ctx, formatter)
        _write_options(self, ctx, formatter)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, each.help or "") for name, each in self.commands.items()])


def _show_version(asked: bool) -> None:
    if asked:
        print(f"rennet {rennet.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Train a translator on your own parallel text, and see where it looks."""


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    """The application, with the named commands."""
    app = typer.Typer(
        cls=_Group,
        callback=_root,
        rich_markup_mode=None,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in names:
        app.command(name, cls=_Command)(import_module(f"rennet.cli.{name}").command)
    return app


def main() -> None:
    prepare_streams()
    called = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    try:
        try:
            build(called or COMMANDS)(prog_name="rennet")
        finally:
            flush_output()
    except BrokenPipeError:
        pass  # the reader has seen enough
    except Error as error:
        sys.exit(f"rennet: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"rennet: {place}{error.strerror or error}")
