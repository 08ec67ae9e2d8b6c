"""Decoding from text to text, with loading and a warm-up left out: all the systems, in turn."""

from comparison import decoders
from comparison.bench import Bench, Figures, say

MODEL_MINUTES = 5  # ours is the run whose budget is nearest to this


def measure(bench: Bench) -> Figures:
    split = "val" if bench.dev_only else "test"
    run = min(bench.require("rennet")["runs"], key=lambda run: abs(run["budget"] - MODEL_MINUTES))
    tasks, ours = decoders.tasks(bench, split), decoders.Ours(bench, bench.work / run["model"])
    say("Finding the peers' fastest settings on the dev set")
    recurrent = [decoders.Recurrent(bench)] if "opennmt" in bench.results() else []
    systems = [ours, *recurrent, decoders.Transformers(bench, ours, tasks)]
    turns = []
    for number in range(1, bench.runs + 1):
        say(f"Turn {number}")
        turns.append([row for system in systems for row in system.turn(tasks)])
    return {
        "split": split,
        "budget": run["budget"],
        "sentences": {task.name: len(task.sources) for task in tasks},
        "rows": [_row(bench, split, passes) for passes in zip(*turns, strict=True)],
    }


def _row(bench: Bench, split: str, passes: tuple[Figures, ...]) -> Figures:
    """One system at one task, over all the turns."""
    row = passes[0] | {"seconds": [each["seconds"] for each in passes]}
    outputs = row.pop("outputs", None)
    if outputs and row["task"] != decoders.SINGLE:
        row["bleu"] = bench.bleu(outputs, split)
    return row
