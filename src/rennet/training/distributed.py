"""Several processes under torchrun. A lone process is the only rank of a world of one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, SupportsFloat

import torch
from torch import distributed

from rennet.engines.pytorch import pick_device
from rennet.errors import Error
from rennet.tokens.ragged import Integers
from rennet.training.torchrun import RankInfo, rank_info


@dataclass(frozen=True)
class Ranks:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """Whether this is the one rank that writes."""
        return self.rank == 0

    def add_up(self, tensors: Sequence[torch.Tensor]) -> None:
        """Make each tensor its sum over the ranks."""
        if self.size > 1:
            flat = torch.cat([tensor.flatten() for tensor in tensors])
            distributed.all_reduce(flat)
            for tensor, part in zip(
                tensors, torch.split(flat, [t.numel() for t in tensors]), strict=True
            ):
                tensor.copy_(part.view_as(tensor))

    def share(self, rows: Integers) -> tuple[Integers, float]:
        """This rank's rows of a batch, and their weight.

        A rank that is left without rows must still take part: it repeats one, at no weight.
        """
        own = rows[self.rank :: self.size]
        return (own, 1.0) if len(own) else (rows[:1], 0.0)

    def sum(self, *values: SupportsFloat) -> list[Any]:
        """A lone process gets its own values back, unread."""
        if self.size == 1:
            return list(values)
        tensor = torch.tensor(list(map(float, values)), dtype=torch.float64, device=self.device)
        distributed.all_reduce(tensor)
        return tensor.tolist()

    def meet(self) -> None:
        """Wait for the others. Torchrun ends them all once any one has ended badly."""
        self.sum(0)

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
    own = rank_info()
    if own.size == 1:
        yield Ranks(pick_device(device_name))
        return
    device = _own_device(device_name, own)
    try:
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    except (ValueError, RuntimeError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        message = f"cannot join the job's other processes: {cause}. See docs/training.md."
        raise Error(message) from error
    try:
        yield Ranks(device, own.rank, own.size)
    except RuntimeError as error:
        if not (isinstance(error, distributed.DistError) or _is_from_gloo(error)):
            raise
        raise Error(
            f"process {own.rank} has lost touch with another of the job. Any save is intact: "
            "start them all again with --resume."
        ) from error
    finally:
        distributed.destroy_process_group()


def _own_device(name: str, own: RankInfo) -> torch.device:
    if pick_device(name).type != "cuda":
        if name.lower() == "mps":
            raise Error("several processes cannot share mps. Use --device cpu, or one process.")
        return torch.device("cpu")
    if own.local_rank >= (count := torch.cuda.device_count()):
        raise Error(f"each process needs a GPU of its own. Use --nproc-per-node {count}.")
    torch.cuda.set_device(own.local_rank)
    return torch.device("cuda", own.local_rank)


def _is_from_gloo(error: RuntimeError) -> bool:
    """Its errors have no class of their own."""
    return any(sign in str(error) for sign in ("gloo", "by peer"))
