"""`rennet.train`: from parallel text to a finished model folder."""

from contextlib import ExitStack
from os import PathLike
from pathlib import Path

from rennet import folder
from rennet.cores import default_threads
from rennet.corpus.pairs import Data, Reading
from rennet.errors import Error
from rennet.training.clock import Clock
from rennet.training.display import Display
from rennet.training.launch import place
from rennet.training.signals import Stopped, stop_signals
from rennet.translate.translator import Translator, load
from rennet.workflows import telling
from rennet.workflows.request import Config, Request, budget_of, wishes_of
from rennet.workflows.stages import Stages

_DEVICES = ("auto", "cpu", "cuda", "mps")
_MOST_THREADS = 1024


def train(
    data: Data,
    output: str | PathLike[str],
    *,
    dev: Data | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    epochs: float | None = None,
    preset: str | None = None,
    attention: str | None = None,
    init: str | PathLike[str] | None = None,
    resume: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    device: str = "auto",
    config: Config | None = None,
    source_language: str | None = None,
    target_language: str | None = None,
    reverse: bool = False,
    encoding: str | None = None,
    columns: str | None = None,
    separator: str | None = None,
    quiet: bool = False,
) -> Translator:
    """Train a model in the folder `output`, and open it.

    `data` and `dev` are a path, several paths, or any iterable of (source, target) pairs. `config`
    is a TOML file or a dictionary of the same shape. The rest are the options of `rennet train`.
    Ctrl-C saves, and then raises KeyboardInterrupt; the same call with `resume=True` goes on.
    """
    reading = Reading(
        source_language=source_language,
        target_language=target_language,
        reverse=reverse,
        encoding=encoding,
        columns=columns,
        separator=separator,
    )
    wishes, budget = wishes_of(config, preset, attention), budget_of(minutes, steps, epochs)
    request = Request(data, dev, reading, wishes, budget, seed, open_init(init))
    carry_out(request, Path(output), resume=resume, threads=threads, device=device, quiet=quiet)
    return load(output, threads=threads)


def open_init(init: str | PathLike[str] | None) -> folder.SavedModel | None:
    return None if init is None else folder.open_model(init)


def carry_out(
    request: Request,
    path: Path,
    *,
    resume: bool,
    threads: int | None,
    device: str,
    quiet: bool,
    spent: float = 0.0,
) -> None:
    """`spent` is the seconds that the command took to get here, which are part of its budget."""
    _check_options(request.seed, threads, device)
    leads = place().rank == 0
    try:
        with stop_signals() as stops, ExitStack() as stack:
            clock = stack.enter_context(Clock(spent))
            display = stack.enter_context(Display(quiet=quiet or not leads))
            threads = threads or default_threads()
            Stages(request, path, threads, device, clock, display, stops, stack).go(resume=resume)
    except Stopped as stop:
        raise (Stopped(stop.signal_number, telling.stopped(path)) if leads else stop) from None


def _check_options(seed: int | None, threads: int | None, device: str) -> None:
    if threads is not None and not 1 <= threads <= _MOST_THREADS:
        raise Error(f"--threads must be from 1 to {_MOST_THREADS}.")
    if seed is not None and not 0 <= seed < 2**63:
        raise Error("--seed must be 0 or more, and have at most 18 digits.")
    if device.lower() not in _DEVICES:
        raise Error(f"there is no device {device!r}. Choose from {', '.join(_DEVICES)}.")
