"""Dev BLEU against minutes."""

from pathlib import Path

from machine import REFERENCE_GFLOPS
from matplotlib.figure import Figure

from comparison.bench import Figures

_STYLES = {
    "rennet": {"color": "#0072b2", "marker": "o", "linestyle": ":"},
    "opennmt": {"color": "#d55e00", "marker": "s"},
    "joeynmt": {"color": "#009e73", "marker": "^"},
}


def save(results: dict[str, Figures], path: Path) -> None:
    """Writes nothing until some system has been trained."""
    stages = {name: results[name] for name in _STYLES if name in results}
    if not stages:
        return
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, stage in stages.items():
        points = stage["runs" if name == "rennet" else "points"]
        label = "rennet, a run for each point" if name == "rennet" else stage["name"]
        minutes, scores = ([point[key] for point in points] for key in ("minutes", "dev_bleu"))
        axes.plot(minutes, scores, label=label, markersize=5, **_STYLES[name])
    if peer := stages.get("opennmt"):
        axes.axhline(peer["best"]["dev_bleu"], color=_STYLES["opennmt"]["color"], lw=0.6, ls="--")
    processors = dict.fromkeys(stage["processor"] for stage in stages.values())
    figure.suptitle("Multi30k German to English, on two threads")
    axes.set_title("\n".join(processors), fontsize="small")
    axes.set(xlabel=f"Minutes at {REFERENCE_GFLOPS} GFLOPS", ylabel="Dev BLEU, greedy")
    axes.set(xlim=(0, None), ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right", frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=130)
