"""Runs jobs on a Dask cluster whose workers see the same files."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any

from llmnet.corpus.job import Job, run_job
from llmnet.corpus.model import Outcome
from llmnet.corpus.workers import DIED
from llmnet.errors import LlmnetError, UsageError, how_to_install
from llmnet.progress import Progress

_CONNECT_SECONDS = 10


def run_on_cluster(jobs: Sequence[Job], address: str, at_once: int | None, progress: Progress) -> Iterator[Outcome]:
    """The outcomes as they come. Dask gives a dead worker's book to another, until it has killed several."""
    try:
        import distributed
        from distributed.utils import silence_logging_cmgr
    except ModuleNotFoundError:
        raise LlmnetError(f"--cluster needs Dask. {how_to_install('cluster')}") from None

    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise LlmnetError(f"No Dask scheduler answers at {address}. Start one, or correct --cluster.") from None
    except (ValueError, RuntimeError):
        raise UsageError(f"--cluster {address} is not a scheduler's address, such as tcp://node1:8786.") from None
    with silence_logging_cmgr(logging.CRITICAL), client:  # Dask logs a traceback where we raise one line
        if not client.nthreads():
            progress("waiting for the cluster's workers", 0, len(jobs))
        waiting = enumerate(jobs)
        running: dict[Any, Job] = {}
        finished = distributed.as_completed(loop=client.loop)

        def submit(count: int | None) -> None:
            for rank, job in islice(waiting, count):
                future = client.submit(run_job, job, pure=False, priority=-rank)
                running[future] = job
                finished.add(future)

        submit(at_once)
        for future in finished:
            job = running.pop(future)
            try:
                outcome = future.result()
            except distributed.KilledWorker:
                outcome = job.outcome("failed", DIED)
            except (CancelledError, OSError):
                raise LlmnetError(f"Lost the Dask scheduler at {address}. Run again to continue.") from None
            future.release()  # or Dask would compute it again when the worker that holds it dies
            submit(1)
            yield outcome
