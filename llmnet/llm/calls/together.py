"""Doing work that waits on an LLM in several threads."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from llmnet.llm.errors import Outstanding

A = TypeVar("A")
B = TypeVar("B")


def together(work: Callable[[A], B], items: Sequence[A], workers: int, report: Callable[[int, int], None]) -> list[B]:
    """The result for each item, in order.

    After an error no other item starts, but those under way are awaited, since their replies are paid for.
    `Outstanding` stops nothing, and is raised last. The threads are daemons, so an interrupt does not wait for them.
    """
    results: dict[int, B] = {}
    failures: list[Exception] = []
    failed = threading.Event()

    def attempt(number: int) -> None:
        try:
            if not failed.is_set():
                results[number] = work(items[number])
        except Outstanding as outstanding:
            failures.append(outstanding)
        except Exception as error:
            failures.append(error)
            failed.set()

    report(0, len(items))
    with ExitStack() as stack:
        workers = min(workers, len(items))
        spread = stack.enter_context(ThreadPool(workers)).imap_unordered if workers > 1 else map
        for done, _ in enumerate(spread(attempt, range(len(items))), 1):
            report(done, len(items))
    if failures:
        raise min(failures, key=lambda failure: isinstance(failure, Outstanding))
    return [results[number] for number in range(len(items))]
