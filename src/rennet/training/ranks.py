"""Several processes under torchrun. A lone process is the only rank of a world of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import distributed, nn

from rennet.corpus.ragged import Integers
from rennet.engines.pytorch import pick_device


@dataclass(frozen=True)
class Ranks:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """Whether this is the one rank that writes."""
        return self.rank == 0

    def wrap(self, module: nn.Module) -> nn.Module:
        """The module, with its gradients averaged over the ranks."""
        return nn.parallel.DistributedDataParallel(module) if self.size > 1 else module

    def share(self, rows: Integers) -> tuple[Integers, float]:
        """This rank's rows of a batch, and the weight that makes the ranks' average a sum.

        A rank that is left without rows must still take part: it repeats one, at no weight.
        """
        own = rows[self.rank :: self.size]
        return (own, float(self.size)) if len(own) else (rows[:1], 0.0)

    def sum(self, *values: float) -> list[float]:
        if self.size == 1:
            return list(values)
        tensor = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.all_reduce(tensor)
        return tensor.tolist()

    def broadcast(self, data: bytes) -> bytes:
        """The leader's bytes, on every rank."""
        length = int(self.sum(len(data) * self.leads)[0])
        if self.size == 1 or not length:
            return data
        buffer = bytearray(data if self.leads else length)
        tensor = torch.frombuffer(buffer, dtype=torch.uint8).to(self.device)
        distributed.broadcast(tensor, 0)
        return tensor.cpu().numpy().tobytes()


@contextmanager
def join_ranks(device_name: str) -> Iterator[Ranks]:
    device = pick_device(device_name)
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield Ranks(device)
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
        torch.cuda.set_device(device)
    else:
        device = torch.device("cpu")
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Ranks(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
