"""A limit on the whole of a request. HTTP clients limit each read alone, so a server that trickles never times out."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

import httpx

T = TypeVar("T")

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


def within(seconds: float, work: Callable[[], T]) -> T:
    """What `work` returns, or `TimeoutError` after `seconds`. The work is left behind in a daemon thread."""
    outcome: Future[T] = Future()

    def run() -> None:
        _deadline.set(time.monotonic() + seconds)
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return outcome.result(min(seconds, threading.TIMEOUT_MAX))


def is_running() -> bool:
    """Whether the caller is work that `within` started."""
    return _deadline.get() is not None


def hang_up_when_late(response: httpx.Response) -> None:
    """An httpx hook that ends work which `within` left behind, so that the server stops writing a reply for no one."""
    if (deadline := _deadline.get()) is not None:
        response.stream = _Until(response.stream, deadline)


class _Until(httpx.SyncByteStream):
    def __init__(self, stream: Any, deadline: float) -> None:
        self._stream, self._deadline = stream, deadline

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._stream:
            if time.monotonic() > self._deadline:
                raise httpx.ReadTimeout("The reply took too long.")
            yield chunk

    def close(self) -> None:
        self._stream.close()
