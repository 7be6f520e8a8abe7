"""Runs jobs in worker processes on this machine.

Each worker has a process and a pipe of its own, so a death costs one book, where a shared pool would lose all those
in flight. A worker starts afresh without importing the caller's script, and ends when its parent does.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread

from llmnet.corpus.job import Job, run_job
from llmnet.corpus.model import Outcome
from llmnet.errors import LlmnetError

BOOKS_PER_PROCESS = 20
"""A process is then replaced, which gives back whatever memory it has come to hold."""
DIED = "Its worker died, most often for lack of memory. Run again, with fewer --jobs if it recurs."

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")


def run_locally(jobs: Sequence[Job], workers: int, threads: int) -> Iterator[Outcome]:
    """The outcomes as they come, from `workers` processes of `threads` threads each. Closing it ends them."""
    crew = [_Worker(threads) for _ in range(workers)]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in crew:
        idle.put(worker)

    def run(job: Job) -> Outcome:
        worker = idle.get()
        try:
            return worker.run(job)
        finally:
            idle.put(worker)

    with ThreadPoolExecutor(workers) as pool:
        try:
            for future in as_completed([pool.submit(run, job) for job in jobs]):
                yield future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in crew:
                worker.stop(for_good=True)


class _Worker:
    def __init__(self, threads: int) -> None:
        paths = os.pathsep.join(filter(None, sys.path))
        self._environment = os.environ | dict.fromkeys(_THREAD_LIMITS, str(threads)) | {"PYTHONPATH": paths}
        self._process: subprocess.Popen[bytes] | None = None
        self._books = 0
        self._dismissed = False
        self._lock = Lock()

    def run(self, job: Job) -> Outcome:
        with self._lock:
            if self._dismissed:
                return job.outcome("failed", "The run was stopped.")
            process = self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=self._environment,
                start_new_session=True,  # Ctrl-C reaches the parent alone, which stops its workers
            )
        assert process.stdin and process.stdout
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.stop()
            return job.outcome("failed", DIED)
        self._books += 1
        if self._books % BOOKS_PER_PROCESS == 0:
            self.stop()
        if isinstance(answer, LlmnetError):
            raise answer
        return answer

    def stop(self, for_good: bool = False) -> None:
        with self._lock:
            process, self._process = self._process, None
            self._dismissed |= for_good
        if process:
            with suppress(OSError), process:
                process.kill()


def serve() -> None:
    """Answer jobs from standard input until it closes. Whatever libraries print goes to standard error."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    jobs: SimpleQueue[Job] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    while True:
        answer: Outcome | LlmnetError
        try:
            answer = run_job(jobs.get())
        except LlmnetError as error:
            answer = error
        pickle.dump(answer, answers)
        answers.flush()
