"""Whatever figures are stored, as Markdown."""

from collections.abc import Iterable
from statistics import median

from machine import REFERENCE_GFLOPS

from comparison.bench import SEARCHES, Figures
from comparison.decoders import SINGLE, SINGLE_WORDS

PEERS = ("opennmt", "joeynmt")


def markdown(results: dict[str, Figures]) -> str:
    blocks = [
        "# Multi30k German to English, on two threads",
        "A figure with a range is the median of alternating runs, then the least and the greatest.",
    ]
    if results.keys() & {"rennet", *PEERS}:
        blocks += _quality(results)
    if "training" in results:
        blocks += _training(results["training"])
    if "decoding" in results:
        blocks += _decoding(results["decoding"])
    return "\n\n".join(blocks) + "\n"


def _quality(results: dict[str, Figures]) -> list[str]:
    ours = results.get("rennet", {"runs": []})
    peers = [results[stage] for stage in PEERS if stage in results]
    rows = [_our_run(run, ours) for run in ours["runs"]] + [_peer_run(peer) for peer in peers]
    blocks = [
        "## Quality against time",
        f"Minutes are scaled to {REFERENCE_GFLOPS} GFLOPS. Ours are the whole command; a peer's "
        "are its training loop alone, and its scores are those of its best checkpoint. Test BLEU "
        "is with our default search, and with beam 5 for the peers.",
        _table(rows),
    ]
    if ours["runs"] and "opennmt" in results:
        blocks.append(_time_to_best(ours["runs"], results["opennmt"]))
    return blocks + [_one_pass(peer) for peer in peers if peer["test"]]


def _our_run(run: Figures, stage: Figures) -> Figures:
    return _run(f"rennet, `--minutes {run['budget']:g}`", run, run["minutes"], stage | run) | {
        "Dev BLEU, greedy": _number(run["dev_bleu"], 1),
        "Test BLEU": _number(run["test_bleu"], 1),
        "Peak MB": _number(run["megabytes"]),
    }


def _peer_run(peer: Figures) -> Figures:
    return _run(peer["name"], peer, peer["points"][-1]["minutes"], peer) | {
        "Dev BLEU, greedy": _number(peer["best"]["dev_bleu"], 1),
        "Test BLEU": _number(peer["test"].get(SEARCHES[5], {}).get("bleu"), 1),
    }


def _run(name: str, run: Figures, minutes: float, stage: Figures) -> Figures:
    return {
        "System": name,
        "Machine": _machine(stage),
        "Parameters": _millions(run["parameters"]),
        "Minutes": _number(minutes, 1),
        "Pairs a second": _number(run["pairs"] / run["seconds"]),
    }


def _time_to_best(runs: list[Figures], peer: Figures) -> str:
    bleu, theirs = peer["best"]["dev_bleu"], peer["best"]["minutes"]
    text = f"{peer['name']} reached its best dev BLEU, {bleu:.1f}, after {theirs:.1f} minutes."
    ours = min((run["minutes"] for run in runs if run["dev_bleu"] >= bleu), default=None)
    if ours is None:
        return f"{text} None of our runs reached it."
    return f"{text} Our shortest run to reach it took {ours:.1f}: **{ours / theirs:.2f}** of that."


def _one_pass(peer: Figures) -> str:
    passes = "; ".join(
        f"{name}, {each['bleu']:.1f} BLEU at {each['rate']:,.0f} sentences a second"
        for name, each in peer["test"].items()
    )
    return f"{peer['name']}, in one untuned pass over the test set: {passes}."


def _training(stage: Figures) -> list[str]:
    theirs = stage["systems"][stage["peer"]]["rates"]
    rows = [
        {
            "System": name,
            "Parameters": _millions(system["parameters"]),
            "Pairs a second": _spread(system["rates"]),
            "Times OpenNMT-py": "" if name == stage["peer"] else _ratio(system["rates"], theirs),
        }
        for name, system in stage["systems"].items()
    ]
    method = f"Each run times {stage['steps']} steps of {stage['batch']} pairs."
    return ["## Training speed", f"{_machine(stage)}. {method}", _table(rows)]


def _decoding(stage: Figures) -> list[str]:
    split = {"val": "dev set", "test": "2016 test set"}[stage["split"]]
    blocks = [
        "## Decoding speed",
        f"{_machine(stage)}. The {split}, from text to text, with our `--minutes "
        f"{stage['budget']:g}` model. CTranslate2 has random weights and writes as many pieces as "
        "we do, end symbols included; the ratio is to its faster shape.",
    ]
    for task, count in stage["sentences"].items():
        rows = [row for row in stage["rows"] if row["task"] == task]
        title = f"{task.capitalize()}, {count:,} sentences"
        if task == SINGLE:
            title = f"One sentence of {SINGLE_WORDS} words, beam 5: the median of {count}"
        blocks += [f"### {title}", _table([_decoder(row, rows, count) for row in rows])]
        if task != SINGLE:
            bleu = {row["system"]: row.get("bleu") for row in rows}
            cost = bleu["rennet, `exact=True`"] - bleu["rennet"]
            blocks.append(f"The shortcuts cost {cost:z.2f} BLEU.")
    return blocks


def _decoder(row: Figures, rows: list[Figures], count: int) -> Figures:
    cells = {"System": row["system"], "Parameters": _millions(row["parameters"])}
    cells["Pieces"] = _number(row.get("pieces"), 1)
    if row["task"] == SINGLE:
        cells["Milliseconds"] = _spread([1000 * seconds for seconds in row["seconds"]], 1)
    else:
        cells["BLEU"] = _number(row.get("bleu"), 1)
        cells["Sentences a second"] = _spread([count / seconds for seconds in row["seconds"]])
    for peer in ("OpenNMT-py", "CTranslate2"):
        theirs = [each["seconds"] for each in rows if each["system"].startswith(peer)]
        if theirs and row["system"].startswith("rennet"):
            cells[f"Times as fast as {peer}"] = _ratio(min(theirs, key=median), row["seconds"])
    return cells | {"Settings": row.get("settings", "")}


def _table(rows: list[Figures]) -> str:
    names = list(dict.fromkeys(name for row in rows for name in row))
    lines = [names, ["---"] * len(names), *([row.get(name, "") for name in names] for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _machine(stage: Figures) -> str:
    return f"{stage['processor']}, {stage['gflops']:.0f} GFLOPS"


def _ratio(above: Iterable[float], below: Iterable[float]) -> str:
    return _spread([a / b for a, b in zip(above, below, strict=True)], 2)


def _spread(values: list[float], digits: int = 0) -> str:
    middle, least, greatest = (_number(pick(values), digits) for pick in (median, min, max))
    return f"{middle} ({least} to {greatest})"


def _number(value: float | None, digits: int = 0) -> str:
    return "" if value is None else f"{value:,.{digits}f}"


def _millions(parameters: int) -> str:
    return f"{parameters / 1e6:.1f}M"
