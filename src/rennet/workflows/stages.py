"""The stages of a training run, in order: read, begin or resume, fit, finish.

Torch takes seconds to load, so every mistake that can be found without it comes first. Under
torchrun, every rank goes through here, and only the first touches the folder.
"""

import math
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rennet.corpus.split import Split
from rennet.errors import Error
from rennet.folder import Manifest
from rennet.training.clock import Clock
from rennet.training.display import Display
from rennet.training.keeper import Keeper, claim
from rennet.training.launch import place
from rennet.training.pace import affordable_pairs
from rennet.training.signals import Stops
from rennet.workflows import telling
from rennet.workflows.planning import plan, rule_for, settings_for
from rennet.workflows.request import DEFAULT_SEED, Request, describe, thinned

if TYPE_CHECKING:
    from rennet.training.ranks import Ranks

_GPU_POWER = 8  # against two cores; a guess
_MANY_PAIRS = 200_000


@dataclass
class Stages:
    request: Request
    path: Path
    threads: int
    device: str
    clock: Clock
    display: Display
    stops: Stops
    stack: ExitStack  # holds the lock, and the other ranks, until the run has ended

    def go(self, *, resume: bool) -> None:
        self.display.status("Starting")
        if place().size > 1 or self.device.lower() not in ("auto", "cpu"):
            self._ranks.meet()  # so a missing device, or a rank that fails, is noticed at once
        if place().rank == 0:
            self._lead(resume)
        else:
            self._fit(None, None)
            self._ranks.meet()

    def _lead(self, resume: bool) -> None:
        stored = self.stack.enter_context(claim(self.path, resume=resume))
        split = self._read_again(stored) if stored else self._read()
        if stored and stored.run.finished:
            self.display.say(f"{self.path} is finished already: nothing to do.")
            if place().size > 1:
                self._fit(None, split)  # which tells the other ranks
        else:
            keeper = self._resume(stored) if stored else self._begin(split)
            self._fit(keeper, split)
            self._finish(keeper, split)
        if place().size > 1:
            self._ranks.meet()

    @cached_property
    def _ranks(self) -> "Ranks":
        with self.stops.deferred():  # torch does not survive an interrupted import
            from rennet.training.learner import torch_settings
            from rennet.training.ranks import join_ranks
        self.stack.enter_context(torch_settings(self.threads))
        return self.stack.enter_context(join_ranks(self.device))

    @property
    def _seed(self) -> int:
        return DEFAULT_SEED if self.request.seed is None else self.request.seed

    def _read(self) -> Split:
        text = settings_for(self.request).text
        return self.request.split(text, self._seed, self.display, watch=self._require_time)

    def _require_time(self, pairs: int) -> None:
        budget = self.request.budget
        late = budget and budget.minutes and self.clock.read() > 60 * budget.minutes / 2
        if budget and late and pairs > _MANY_PAIRS:
            raise Error(
                f"a budget of {describe(budget)} is too short for this data: reading the first "
                f"{pairs:,} pairs took half of it. Give more --minutes, or fewer pairs."
            )

    def _read_again(self, stored: Manifest) -> Split:
        self.request.require_same_settings(stored)
        split = self.request.split(stored.settings.text, stored.run.seed, self.display)
        self.request.require_same_data(stored, split)
        return split

    def _begin(self, split: Split) -> Keeper:
        request = self.request
        telling.data(self.display, split, adapting=bool(request.init))
        self.display.status("Learning the vocabularies")
        timed = self._fit_to_minutes(split)
        from rennet.training.start import begin

        split = thinned(split, timed.get("sample"))
        rule = rule_for(request, split.train, self._power)
        manifest, encoder = plan(request, split, rule, self._seed)
        manifest = manifest.model_copy(update={"run": manifest.run.model_copy(update=timed)})
        telling.budget(self.display, manifest.run, rule, chosen=not request.budget)
        telling.choices(self.display, rule, manifest.settings)
        keeper = Keeper(self.path, manifest)
        begin(keeper, encoder, split, request.init)
        return keeper

    @property
    def _power(self) -> float:
        """The speed of the hardware against two cores. A small model uses many cores poorly."""
        on_cpu = self._ranks.device.type == "cpu"
        return self._ranks.size * (math.sqrt(self.threads / 2) if on_cpu else _GPU_POWER)

    def _fit_to_minutes(self, split: Split) -> dict[str, Any]:
        """What a budget in minutes changes about the run, now that some of it is gone."""
        power = self._power  # which loads torch, and so takes time
        budget, spent = self.request.budget, self.clock.read()
        if not (budget and budget.minutes):
            return {}
        pairs = affordable_pairs(budget, split.train, opening_seconds=spent, power=power)
        thinning = {"sample": pairs, "data": self.request.checksums(split)} if pairs else {}
        return {"opening_seconds": spent} | thinning

    def _resume(self, stored: Manifest) -> Keeper:
        self.display.say(f"Resuming at step {stored.run.steps}.")
        self.clock.add(stored.run.seconds)
        keeper = Keeper(self.path, stored)
        keeper.forget_uncommitted()
        return keeper

    def _fit(self, keeper: Keeper | None, split: Split | None) -> None:
        self.display.status("Preparing the pairs")
        ranks = self._ranks
        from rennet.training.fit import fit
        from rennet.training.start import last_checkpoint

        if start := last_checkpoint(self.path, ranks):
            split = thinned(split or self._read_again(start.manifest), start.manifest.run.sample)
            fit(start, split, ranks, keeper, self.clock, self.display, self.stops)

    def _finish(self, keeper: Keeper, split: Split) -> None:
        from rennet.workflows.finishing import finish

        self.display.status("Scoring the saved model")
        finish(keeper, split.dev, threads=self.threads, clock=self.clock)
        telling.result(self.display, self.path, keeper.manifest, self.clock.read())
