"""Training pairs a second: our presets, OpenNMT-py and Marian, in turn.

All get length-sorted batches of the same number of pairs. Each peer gets a set of pieces for each
language, as we have: a joint set would make its sentences longer. Start-up, the first steps and dev
checks are left out.
"""

import json
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from comparison import ours
from comparison.bench import Bench, Figures, say, write_lines
from comparison.marian import Marian
from comparison.opennmt import WARM_UP_STEPS, OpenNMT
from rennet.folder import METRICS, read_manifest

MODELS = {
    "`fast`, 192 wide": {"model.embedding_size": 192, "model.hidden_size": 192},
    "`fast`, 256 wide": {},
    "`bahdanau`": {"preset": "bahdanau", "text.source_pieces": 4000},
}
BATCH = 120  # pairs: about the 2,400 tokens of the peer's recipe
COMMON = {"recipe.batch_size": BATCH, "recipe.batch_unit": "sentences", "text.source_pieces": 8000}
DEV_PAIRS = 10  # their checks are not timed, so they may as well be short


def measure(bench: Bench) -> Figures:
    peer = OpenNMT(bench, joint=False)
    trainers = {f"rennet, {name}": partial(_train_ours, bench, its) for name, its in MODELS.items()}
    trainers[peer.name] = partial(_train_peer, bench, peer)
    trainers[Marian.name] = partial(Marian(bench).speed, BATCH)
    systems = {name: {"rates": []} for name in trainers}
    for seed in range(1, bench.runs + 1):
        for name, train in trainers.items():
            with TemporaryDirectory(dir=bench.work) as folder:
                rate, systems[name]["parameters"] = train(Path(folder), seed)
            systems[name]["rates"].append(rate)
            say(f"Turn {seed}, {name}: {rate:.0f} pairs a second")
    return {"steps": bench.steps, "batch": BATCH, "peer": peer.name, "systems": systems}


def _train_ours(bench: Bench, settings: Figures, folder: Path, seed: int) -> tuple[float, int]:
    """Pairs a second, and parameters."""
    model, config = folder / "model", folder / "settings.toml"
    settings = COMMON | settings
    config.write_text("".join(f"{name} = {json.dumps(its)}\n" for name, its in settings.items()))
    for name in ("val.de", "val.en"):
        write_lines(folder / name, bench.read(name)[:DEV_PAIRS])
    options = ("--config", config, "--seed", seed)
    ours.train(bench, model, folder / "val", "--steps", WARM_UP_STEPS + bench.steps, *options)
    return _steady_rate(model / METRICS), read_manifest(model).run.parameters


def _steady_rate(metrics: Path) -> float:
    """Each row gives the rate since the row before, and counts for the time that it stands for."""
    rows = [json.loads(line) for line in metrics.read_text("utf-8").splitlines()]
    windows = [
        (row["step"] - before["step"], row["pairs_per_second"])
        for before, row in pairwise(rows)
        if before["step"] >= WARM_UP_STEPS
    ]
    return sum(steps for steps, _ in windows) / sum(steps / rate for steps, rate in windows)


def _train_peer(bench: Bench, peer: OpenNMT, folder: Path, seed: int) -> tuple[float, int]:
    steps = WARM_UP_STEPS + bench.steps
    log = peer.train(folder, steps, batch_type="sents", batch_size=BATCH, seed=seed)
    return log.steady_rate, log.parameters
