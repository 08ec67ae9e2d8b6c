"""Multi30k German to English: rennet beside other toolkits, on two threads.

    python benchmarks/peers.py DATA --work FOLDER [--only STAGE]...

DATA is the folder that holds multi30k/. FOLDER gets an environment for each peer, the models, the
figures (results.json), their tables (results.md) and dev BLEU against minutes (curves.png). A stage
whose figures are there is run again only if it is named. Minutes are minutes at 200 GFLOPS.

    opennmt    train OpenNMT-py, and score its checkpoints
    joeynmt    the same for JoeyNMT
    rennet     one `rennet train` for each budget
    training   pairs a second, in turn with OpenNMT-py and Marian
    decoding   sentences a second, in turn with CTranslate2, on the model from the stage rennet;
               with OpenNMT-py too, if the stage opennmt has run

On Linux this asks pip for PyTorch's CPU build by name, so pip must know where that is: set
PIP_EXTRA_INDEX_URL or PIP_FIND_LINKS.
"""

import argparse
from pathlib import Path

import machine
from comparison import curve, decoding_speed, ours, plot, tables, training_speed
from comparison.bench import Bench, say
from comparison.joeynmt import JoeyNMT
from comparison.opennmt import OpenNMT

STAGES = {
    "opennmt": lambda bench, rate: curve.measure(
        bench, OpenNMT(bench), bench.opennmt_minutes, rate
    ),
    "joeynmt": lambda bench, rate: curve.measure(
        bench, JoeyNMT(bench), bench.joeynmt_minutes, rate
    ),
    "rennet": ours.measure,
    "training": lambda bench, _: training_speed.measure(bench),
    "decoding": lambda bench, _: decoding_speed.measure(bench),
}


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("data", type=Path, metavar="DATA")
    add("--work", type=Path, required=True, metavar="FOLDER")
    add("--only", action="append", choices=STAGES, metavar="STAGE", help="may be repeated")
    add("--report", action="store_true", help="run no stage: only write the tables and the plot")
    add("--plot", type=Path, metavar="FILE", help="in place of FOLDER/curves.png")
    add("--dev-only", action="store_true", help="leave the test set alone")
    add("--minutes", type=float, nargs="+", default=[2, 5], metavar="N", help="our budgets (2 5)")
    add("--opennmt-minutes", type=float, default=30, metavar="N", help="its budget (30)")
    add("--joeynmt-minutes", type=float, default=5, metavar="N", help="its budget (5)")
    add("--runs", type=int, default=3, metavar="N", help="turns in a speed test (3)")
    add("--steps", type=int, default=12, metavar="N", help="timed steps in a training turn (12)")
    add("--lines", type=int, metavar="N", help="translate only this many, to try the script out")
    return parser


def run(bench: Bench, stage: str) -> None:
    processor, rate = machine.describe(), machine.gflops()
    say(f"Stage {stage}, on {processor} at {rate:.0f} GFLOPS")
    bench.store(stage, {"processor": processor, "gflops": rate} | STAGES[stage](bench, rate))


def report(bench: Bench, picture: Path | None) -> str:
    results = bench.results()
    text = tables.markdown(results)
    (bench.work / "results.md").write_text(text, encoding="utf-8")
    plot.save(results, picture or bench.work / "curves.png")
    return text


def main() -> None:
    options = vars(parser().parse_args())
    only, report_only, picture = (options.pop(name) for name in ("only", "report", "plot"))
    bench = Bench(**options | {"work": options["work"].resolve()})
    bench.work.mkdir(parents=True, exist_ok=True)
    wanted = () if report_only else only or STAGES.keys() - bench.results().keys()
    try:
        for stage in filter(wanted.__contains__, STAGES):
            run(bench, stage)
    finally:
        print(report(bench, picture))


if __name__ == "__main__":
    main()
