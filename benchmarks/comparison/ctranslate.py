"""CTranslate2 as a peer. It runs no recurrent model, so it gets int8 Transformers of our size.

Their weights are random, and they are told how many pieces to write.
"""

from comparison import pieces
from comparison.bench import THREADS, Bench, Figures
from comparison.environment import Environment

SHAPES = {
    "4+4 layers of 128": {"layers": 4, "width": 128, "inner": 512, "tied": False},
    "2+2 layers of 256": {"layers": 2, "width": 256, "inner": 512, "tied": True},
}
SHARING = [
    {"inter_threads": THREADS, "intra_threads": 1},
    {"inter_threads": 1, "intra_threads": THREADS},
]


class CTranslate:
    name = "CTranslate2 4.9.4"

    def __init__(self, bench: Bench) -> None:
        folder, needs = bench.work / "ctranslate", ["numpy", "pyyaml", "sentencepiece"]
        self.environment = Environment(folder, "ctranslate2==4.9.4", needs)
        self.models = {shape: folder / "models" / shape.replace(" ", "-") for shape in SHAPES}
        self._bench = bench
        self._pieces = [pieces.model(bench, language) for language in ("de", "en")]

    def build(self) -> dict[str, int]:
        """Write the models, and give the parameters of each."""
        return {
            name: self.environment.ask(
                "build", folder=self.models[name], pieces=self._pieces, **shape
            )
            for name, shape in SHAPES.items()
        }

    def translate(self, searches: list[Figures]) -> list[Figures]:
        """Gives `seconds` and the mean `pieces` written, for each search.

        A search has a `model`, a `beam`, a `batch`, one of SHARING, `sources` and their output
        `lengths`. With batches of one, `seconds` is the median for a sentence.
        """
        return self.environment.ask(
            "translate", pieces=self._pieces, warm_up=self._bench.warm_up(), searches=searches
        )
