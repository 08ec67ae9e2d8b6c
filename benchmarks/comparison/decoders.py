"""The systems in the decoding test. Each tunes itself on the dev set, and then takes its turns.

A turn gives a row for each task: `seconds`, and whatever else is known of that pass.
"""

import time
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import rennet
from comparison.bench import SEARCHES, THREADS, Bench, Figures
from comparison.ctranslate import SHARING, CTranslate
from comparison.opennmt import OpenNMT
from rennet.folder import open_model

SINGLE = "one sentence"
SINGLE_WORDS = 15

_VARIANTS = {
    "rennet": ({}, {}),  # the keywords of `load`, and of `translate`
    "rennet, `raw=True`": ({}, {"raw": True}),
    "rennet, `exact=True`": ({"exact": True}, {}),
}
_OPENNMT_BATCHES = {1: (128, 64, 256), 5: (64, 32, 128)}  # int8 is tried with the first
_CTRANSLATE_BATCHES = {1: (32, 64, 128), 5: (16, 32, 64)}


class Task(NamedTuple):
    name: str
    beam: int
    sources: list[str]


def tasks(bench: Bench, split: str) -> list[Task]:
    sources = bench.read(f"{split}.de")
    found = [Task(name, beam, sources) for beam, name in SEARCHES.items()]
    singles = [line for line in sources if len(line.split()) == SINGLE_WORDS]
    return [*found, Task(SINGLE, 5, singles)] if singles else found


class Ours:
    def __init__(self, bench: Bench, model: Path) -> None:
        self._model, self._warm_up, self._saved = model, bench.warm_up(), open_model(model)

    def turn(self, tasks: list[Task]) -> list[Figures]:
        parameters = self._saved.manifest.run.parameters
        return [
            {"task": task.name, "system": name, "parameters": parameters} | self._pass(task, name)
            for task in tasks
            for name in _VARIANTS
        ]

    def lengths(self, task: Task) -> list[int]:
        """The pieces that we write for each source by default, the end symbol among them."""
        return self._count(self._pass(task, "rennet")["outputs"])

    def _count(self, outputs: list[str]) -> list[int]:
        target = self._saved.target
        return [len(pieces) + 1 for pieces in target.encode(list(map(target.prepare, outputs)))]

    def _pass(self, task: Task, variant: str) -> Figures:
        loading, options = _VARIANTS[variant]
        translator = rennet.load(
            self._model, threads=THREADS, **loading
        )  # so nothing is remembered
        translator.translate(self._warm_up, beam=task.beam, **options)
        times, outputs = [], []
        for lines in [[line] for line in task.sources] if task.name == SINGLE else [task.sources]:
            start = time.perf_counter()
            outputs += [
                each.text for each in translator.translate(lines, beam=task.beam, **options)
            ]
            times.append(time.perf_counter() - start)
        return {"seconds": median(times), "outputs": outputs, "pieces": mean(self._count(outputs))}


class Recurrent:
    """OpenNMT-py's best checkpoint, with the precision and the batch size that are fastest."""

    def __init__(self, bench: Bench) -> None:
        self._peer, self._trained = OpenNMT(bench), bench.require("opennmt")
        common = {"model": bench.work / self._trained["model"]} | self._trained["penalty"]
        dev = bench.read("val.de")
        timed = self._time(dev, [
            common | {"beam": beam, "batch": sizes[0], "int8": int8}
            for beam, sizes in _OPENNMT_BATCHES.items() for int8 in (False, True)
        ])  # fmt: skip
        timed += self._time(dev, [
            _fastest(timed, beam=beam) | {"batch": size}
            for beam, sizes in _OPENNMT_BATCHES.items() for size in sizes[1:]
        ])  # fmt: skip
        self._searches = [_fastest(timed, beam=beam) for beam in SEARCHES]

    def turn(self, tasks: list[Task]) -> list[Figures]:
        passes = self._peer.translate(tasks[0].sources, self._searches)
        return [
            found | {
                "task": SEARCHES[search["beam"]],
                "system": self._peer.name,
                "parameters": self._trained["parameters"],
                "settings": ("int8" if search["int8"] else "float32")
                + f", batches of {search['batch']}",
            }
            for search, found in zip(self._searches, passes, strict=True)
        ]  # fmt: skip

    def _time(self, dev: list[str], searches: list[Figures]) -> list[tuple[Figures, Figures]]:
        return list(zip(searches, self._peer.translate(dev, searches), strict=True))


class Transformers:
    """Both shapes in CTranslate2, each with its fastest batch size and use of the threads."""

    def __init__(self, bench: Bench, ours: Ours, timed_tasks: list[Task]) -> None:
        self._peer = CTranslate(bench)
        self._parameters = self._peer.build()
        tried = [each for task in tasks(bench, "val") for each in self._options(_job(task, ours))]
        timed = list(zip(tried, self._peer.translate(tried), strict=True))
        self._searches = [
            _fastest(timed, task=job["task"], shape=shape) | job
            for job in (_job(task, ours) for task in timed_tasks)
            if any(each["task"] == job["task"] for each in tried)
            for shape in self._parameters
        ]

    def turn(self, _: list[Task]) -> list[Figures]:
        passes = self._peer.translate(self._searches)
        return [
            found | {
                "task": search["task"],
                "system": f"{self._peer.name}, {search['shape']}",
                "parameters": self._parameters[search["shape"]],
                "settings": "int8, batches of {batch}, {inter_threads} at a time, "
                "`intra_threads={intra_threads}`".format_map(search),
            }
            for search, found in zip(self._searches, passes, strict=True)
        ]  # fmt: skip

    def _options(self, job: Figures) -> list[Figures]:
        sizes = (1,) if job["task"] == SINGLE else _CTRANSLATE_BATCHES[job["beam"]]
        return [
            job | sharing | {"shape": shape, "model": model, "batch": size}
            for shape, model in self._peer.models.items()
            for sharing in SHARING
            for size in sizes
        ]


def _job(task: Task, ours: Ours) -> Figures:
    lengths = ours.lengths(task)
    return {"task": task.name, "beam": task.beam, "sources": task.sources, "lengths": lengths}


def _fastest(timed: list[tuple[Figures, Figures]], **wanted: object) -> Figures:
    """Of searches with their passes, the fastest search that has the wanted settings."""
    matching = (each for each in timed if all(each[0][key] == wanted[key] for key in wanted))
    return min(matching, key=lambda each: each[1]["seconds"])[0]
