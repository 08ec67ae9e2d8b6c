"""The rennet command, which sends a signal as a given function is called for the nth time.

    python child.py ARGS, with SIGNAL_AT='["module:Class.function", N, "SIGTERM", "self"]'

The signal goes to itself, to its process group, or to its parent.
"""

import itertools
import json
import os
import pkgutil
import signal
import time

from rennet.cli.app import main


def arm(where, call, name, to):
    module, _, path = where.partition(":")
    *parents, attribute = path.split(".")
    owner = pkgutil.resolve_name(f"{module}:{'.'.join(parents)}")
    original, calls, number = getattr(owner, attribute), itertools.count(1), signal.Signals[name]

    def armed(*arguments, **options):
        if next(calls) == call:
            os.kill({"self": os.getpid(), "group": 0, "parent": os.getppid()}[to], number)
            while to == "parent" and not signal.getsignal(number).received:
                time.sleep(0.01)  # until torchrun has passed it on
        return original(*arguments, **options)

    setattr(owner, attribute, armed)


if fault := os.environ.get("SIGNAL_AT"):
    arm(*json.loads(fault))
main()
