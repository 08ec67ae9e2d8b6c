"""A tour that needs no network and no data: translate, look inside, then really train."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from rennet.corpus.read import read
from rennet.errors import Error, require_torch
from rennet.folder import BUNDLED
from rennet.heatmap.terminal import draw
from rennet.scoring import score
from rennet.translate.translator import Translator, load
from rennet.workflows.train.interface import train

SAMPLES = Path(__file__).parents[1] / "samples"

_STEPS = 100
_SENTENCES = (
    "Elle a acheté une voiture rouge hier.",
    "Je ne lui ai jamais dit la vérité.",
    "Il pleut. Où est mon parapluie ?",
    "Mon ami Zbigniew a lu 4817 livres.",
)
_DRAWN = 2  # the first of the sentences


def demo(output: Path | None, *, steps: int = _STEPS) -> None:
    require_torch("the tour trains a model, and that")
    output, console = _new_folder(output), Console(highlight=False, markup=False)
    bundled = load()
    console.rule("1. Translate with the bundled French-English model")
    translations = bundled.translate(_SENTENCES)
    _show(console, ("French", "English"), _SENTENCES, [each.text for each in translations])

    console.rule("2. See where it looks")
    for number, translation in enumerate(translations[:_DRAWN], 1):
        draw(translation.heatmap(), console)
        paths = [output / f"attention-{number}.{kind}" for kind in ("png", "html")]
        for path in paths:
            translation.heatmap().save(path)
        console.print(f"Saved as {paths[0]} and {paths[1]}\n", soft_wrap=True)

    console.rule("3. Teach it a new field: cheesemaking, from a model-written sample")
    data, dev = SAMPLES / "cheese.train.tsv", SAMPLES / "cheese.dev.tsv"
    adapted = train(data, output / "cheese", dev=dev, init=BUNDLED, steps=steps)

    console.rule("4. Sentences that it has never seen, before and after")
    _before_and_after(console, bundled, adapted)

    console.rule("5. Your turn")
    console.print("With a file of your own, a source and its translation on each line:\n")
    console.print("  rennet train pairs.tsv -o my-model", style="bold")


def _new_folder(asked: Path | None) -> Path:
    names = (Path("rennet-demo" if n == 1 else f"rennet-demo-{n}") for n in count(1))
    folder = asked or next(name for name in names if not name.exists())
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Error(f"{folder} already holds something. Give -o a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _before_and_after(console: Console, *translators: Translator) -> None:
    test = read(SAMPLES / "cheese.test.tsv")
    before, after = ([each.text for each in one.translate(test.sources)] for one in translators)
    _show(console, ("French", "Before", "After"), test.sources, before, after)
    was, now = (score(texts, test.targets).chrf for texts in (before, after))
    console.print(f"chrF against the sample's own English: {was:.0f} before, {now:.0f} after.\n")


def _show(console: Console, headings: Sequence[str], *columns: Sequence[str]) -> None:
    table = Table(*headings, box=None, leading=len(columns) > 2, pad_edge=False)
    for row in zip(*columns, strict=True):
        table.add_row(*map(Text, row))
    console.print(table, "")
