"""This process's place in a job, as torchrun gives it. Known without loading torch."""

import os
from typing import NamedTuple


class RankInfo(NamedTuple):
    rank: int = 0
    size: int = 1
    local_rank: int = 0  # on this machine


def rank_info() -> RankInfo:
    rank, size, local = (os.environ.get(name, "") for name in ("RANK", "WORLD_SIZE", "LOCAL_RANK"))
    if not (rank.isdecimal() and size.isdecimal() and int(size) > 1):
        return RankInfo()
    return RankInfo(int(rank), int(size), int(local) if local.isdecimal() else 0)


def torchrun_options() -> list[str] | None:
    """What makes torchrun start this machine's processes again, if it started this one."""
    names = {
        "--nnodes": "GROUP_WORLD_SIZE",
        "--node-rank": "GROUP_RANK",
        "--nproc-per-node": "LOCAL_WORLD_SIZE",
        "--master-addr": "MASTER_ADDR",
        "--master-port": "MASTER_PORT",
    }
    if not all(name in os.environ for name in names.values()):
        return None
    return [word for option, name in names.items() for word in (option, os.environ[name])]
