"""Runs jobs in worker processes on this machine, through loky, which starts them without the caller's script.

Each worker is an executor of its own, so a death costs one book, where a shared one would lose all those in flight.
"""

import os
import signal
import time
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from threading import Thread

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

from llmnet.corpus.job import Job, run_job
from llmnet.corpus.model import Outcome

DIED = "Its worker died, most often for lack of memory. Run again, with fewer --jobs if it recurs."

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")


def run_locally(jobs: Sequence[Job], workers: int, threads: int) -> Iterator[Outcome]:
    """The outcomes as they come, from `workers` processes of `threads` threads each. Closing it ends them."""
    environment = dict.fromkeys(_THREAD_LIMITS, str(threads)) | {"PYTHONSAFEPATH": "1"}
    waiting = iter(jobs)
    crew: list[ProcessPoolExecutor] = []
    running: dict[Future[Outcome], tuple[Job, ProcessPoolExecutor]] = {}

    def new_worker() -> ProcessPoolExecutor:
        crew.append(ProcessPoolExecutor(1, env=environment, initializer=_prepare, initargs=(os.getpid(),)))
        return crew[-1]

    def give_job(worker: ProcessPoolExecutor | None) -> None:
        if job := next(waiting, None):
            worker = worker or new_worker()
            try:
                running[worker.submit(run_job, job)] = job, worker
            except BrokenProcessPool:  # it died between two books
                worker = new_worker()
                running[worker.submit(run_job, job)] = job, worker
        elif worker:
            worker.shutdown(kill_workers=True)

    # loky replaces a worker that has grown by 300 MB, as one does after a long book. Users need not hear of that.
    warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
    try:
        for _ in range(workers):
            give_job(None)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, worker = running.pop(future)
                try:
                    outcome = future.result()
                except BrokenProcessPool:
                    outcome = job.outcome("failed", DIED)
                give_job(worker)
                yield outcome
    finally:
        for worker in crew:
            worker.shutdown(kill_workers=True)


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which stops its workers
    os.dup2(2, 1)  # whatever libraries print stays out of the results
    Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A worker whose parent was killed must not go on paying for requests."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)
