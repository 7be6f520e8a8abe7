"""How many workers this machine can carry."""

import os
from contextlib import suppress

from llmnet.cores import CGROUP, usable_cores

_BYTES_PER_WORKER = 1 << 30


def share_cores(books: int, jobs: int | None, threads: int | None) -> tuple[int, int]:
    """The number of workers and of threads in each, which together fill the cores unless the user asks otherwise."""
    cores = usable_cores()
    workers = max(1, min(books, jobs or min(cores // (threads or 1), _workers_in_memory() or cores)))
    return workers, threads or max(1, cores // workers)


def _workers_in_memory() -> int | None:
    limits = []
    with suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
        limits.append(int((CGROUP / "memory.max").read_bytes()))
    return max(1, min(limits) // _BYTES_PER_WORKER - 1) if limits else None
