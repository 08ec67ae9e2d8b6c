"""Our own runs: one for each budget, with all of its wall-clock time counted."""

from pathlib import Path

import command
from machine import REFERENCE_GFLOPS

import rennet
from comparison.bench import THREADS, Bench, Figures, empty_folder
from rennet.folder import read_manifest


def train(bench: Bench, model: Path, dev: Path, *options: object) -> command.Outcome:
    common = ("--from", "de", "--to", "en", "--threads", THREADS, "--device", "cpu")
    return command.rennet(
        "train", bench.corpus / "train", "--dev", dev, "-o", model, *common, *options
    )


def measure(bench: Bench, rate: float) -> Figures:
    """Stored runs at other budgets are kept."""
    stored = bench.results().get("rennet", {"runs": []})["runs"]
    kept = [run for run in stored if run["budget"] not in bench.minutes]
    bench.forget("rennet")
    # Scoring comes last: a child's peak memory is never reported as less than its parent's.
    runs = [_run(bench, budget, rate) for budget in sorted(set(bench.minutes))]
    runs = [run | _scores(bench, bench.work / run["model"]) for run in runs]
    return {"runs": sorted(kept + runs, key=lambda run: run["budget"])}


def _run(bench: Bench, budget: float, rate: float) -> Figures:
    model, scale = (
        empty_folder(bench.work / "rennet" / f"minutes-{budget:g}"),
        rate / REFERENCE_GFLOPS,
    )
    outcome = train(bench, model, bench.corpus / "val", "--minutes", round(budget / scale, 2))
    run = read_manifest(model).run
    return {
        "budget": budget,
        "gflops": rate,
        "model": str(model.relative_to(bench.work)),
        "parameters": run.parameters,
        "pairs": run.pairs,
        "seconds": outcome.seconds,
        "minutes": outcome.seconds / 60 * scale,
        "megabytes": outcome.megabytes,
    }


def _scores(bench: Bench, model: Path) -> Figures:
    translator = rennet.load(model, threads=THREADS)

    def bleu(split: str, beam: int | None) -> float:
        results = translator.translate(bench.read(f"{split}.de"), beam=beam)
        return bench.bleu([result.text for result in results], split)

    return {"dev_bleu": bleu("val", 1), "test_bleu": None if bench.dev_only else bleu("test", None)}
