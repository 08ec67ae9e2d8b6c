"""Train JoeyNMT by the clock, and time its translation with loading left out."""

import time
from copy import deepcopy
from types import SimpleNamespace
from typing import Any

import torch
from job import Translate, serve, timed
from joeynmt.config import parse_global_args
from joeynmt.prediction import predict, prepare
from joeynmt.training import TrainManager

WARM_UP_STEPS = 20
DECAY_SHARE = 0.3  # of the time: the learning rate falls to zero in a line


class TimedTrainer(TrainManager):
    """Its own loop, with the schedule, the checkpoints and the end set by the clock."""

    def __init__(self, seconds: float, checkpoints: int, **options: Any) -> None:
        super().__init__(**options)
        self._budget, self._every = seconds, seconds / checkpoints
        self._start, self._pairs, self._saved = 0.0, 0, []

    def run(self, data: Any) -> dict[str, Any]:
        self._start = time.perf_counter()
        self.train_and_validate(data, SimpleNamespace())  # it never validates
        return {"pairs": self._pairs, "seconds": self._saved[-1][0], "checkpoints": self._saved}

    def _train_step(self, batch: Any) -> Any:
        seconds = time.perf_counter() - self._start
        left = max(0, 1 - seconds / self._budget)
        if not left:
            self.stats.is_max_update = True  # the loop ends, and saves
        elif seconds >= self._every * (len(self._saved) + 1):
            self._save_checkpoint()
        share = min(1, (self.stats.steps + 1) / WARM_UP_STEPS, left / DECAY_SHARE)
        for group in self.optimizer.param_groups:
            group["lr"] = share * self.args.learning_rate
        self._pairs += batch.nseqs
        return super()._train_step(batch)

    def _save_checkpoint(self, *_: Any) -> None:
        name = f"{self.stats.steps}.ckpt"
        self._saved.append((time.perf_counter() - self._start, name))
        torch.save({"model_state": self.model.state_dict()}, self.model_dir / name)


def train(config: dict, seconds: float, checkpoints: int) -> dict[str, Any]:
    args = parse_global_args(config, mode="train")
    model, data, _, _ = prepare(args, rank=0, mode="train")
    trainer = TimedTrainer(
        seconds, checkpoints, rank=0, model=model, model_dir=args.model_dir, device=args.device,
        autocast=args.autocast, seed=args.seed, train_args=args.train, dev_args=args.test,
    )  # fmt: skip
    return trainer.run(data) | {"parameters": sum(each.numel() for each in model.parameters())}


def translate(
    config: dict, sources: list[str], warm_up: list[str], searches: list[dict]
) -> list[dict]:
    return [timed(_load(deepcopy(config), **search), sources, warm_up) for search in searches]


def _load(config: dict, model: str, beam: int, batch: int, **options: Any) -> Translate:
    config["testing"] = {"load_model": model, "beam_size": beam, "batch_size": batch} | options
    args = parse_global_args(config, mode="translate")
    network, _, _, stream = prepare(args, rank=0, mode="translate")

    def translate_sorted(lines: list[str]) -> list[str]:
        order = sorted(range(len(lines)), key=lambda index: len(lines[index]))
        stream.reset_cache()
        for index in order:
            stream.set_item(lines[index])
        found = predict(network, stream, args.device, 0, args=args.test, autocast=args.autocast)[2]
        return [text for _, text in sorted(zip(order, found, strict=True))]

    return translate_sorted


if __name__ == "__main__":
    serve(train, translate)
