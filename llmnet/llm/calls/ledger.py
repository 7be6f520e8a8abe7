"""The accounts of one run, in a folder that its threads and processes share: money, pace and requests in flight."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from llmnet.llm.errors import ModelError
from llmnet.llm.settings import LLMSettings

_POLL = 0.05
_FAILURES_IN_A_ROW = 10


class OverBudget(Exception):
    """The request could take the run past `--max-cost`."""


@dataclass(frozen=True)
class Unsent:
    """A request that was held back. `again` marks one that was answered badly before, and so delays no result."""

    key: str
    model: str
    again: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    most_cost: float | None = None
    body: dict[str, Any] | None = None
    provider: str = ""


@dataclass
class Accounts:
    """`held` is the most that the request in each slot can cost, and `dearest` the highest cost of a reply so far.

    `widths` has the number of requests that a server was found to bear at once, and `answered` its replies.
    """

    spent: float = 0.0
    usage: dict[str, Any] = field(default_factory=dict)
    held: dict[str, float] = field(default_factory=dict)
    dearest: dict[str, float] = field(default_factory=dict)
    not_before: dict[str, float] = field(default_factory=dict)
    failures: dict[str, int] = field(default_factory=dict)
    widths: dict[str, int] = field(default_factory=dict)
    answered: dict[str, int] = field(default_factory=dict)
    stopped: dict[str, str] = field(default_factory=dict)


@dataclass
class Ticket:
    """Leave to send one request. Set `cost` to what it came to; `None` counts as the most that it could have.

    `width` is the most requests that could be in flight with it, itself included.
    """

    width: int
    cost: float | None = 0.0


@lru_cache(maxsize=64)
def _gates(folder: Path, model: str, concurrency: int) -> tuple[threading.Semaphore, threading.Lock, threading.Lock]:
    """The threads of one process queue in memory, so that at most one of them polls the folder."""
    return threading.Semaphore(concurrency), threading.Lock(), threading.Lock()


class Ledger:
    """One model's view of the accounts. The budget and the slots are the run's; the pace is the model's own.

    A request in flight holds a lock file, which the system releases if its process dies.
    """

    def __init__(self, llm: LLMSettings) -> None:
        assert llm.ledger is not None, "the settings belong to no session"
        self._llm, self._folder = llm, llm.ledger
        self._name = f"{llm.model} {llm.public_api_base}"
        self._in_flight, self._next_in_line, self._threads = _gates(self._folder, self._name, llm.concurrency)

    @contextmanager
    def accounts(self) -> Iterator[Accounts]:
        """The accounts, locked for a change."""
        path = self._folder / "accounts.json"
        if not self._folder.is_dir():
            yield Accounts(stopped={self._name: f"The run has ended, or this worker cannot see {self._folder}."})
            return
        with self._threads, FileLock(self._folder / "accounts.lock").acquire(poll_interval=0.002):
            before = path.read_text(encoding="utf-8") if path.exists() else "{}"
            accounts = Accounts(**json.loads(before))
            yield accounts
            if (after := json.dumps(asdict(accounts))) != before:
                path.with_suffix(".new").write_text(after, encoding="utf-8")
                path.with_suffix(".new").replace(path)

    @contextmanager
    def admit(self, tokens: int, most_cost: float) -> Iterator[Ticket]:
        """Wait until a request fits every limit, and count it as in flight."""
        with self._in_flight:
            with self._next_in_line:
                while (slot := self._try_admit(tokens, most_cost)) is None:
                    time.sleep(_POLL)
            ticket = Ticket(slot[2])
            try:
                yield ticket
            finally:
                self._settle(ticket, *slot[:2])

    def _settle(self, ticket: Ticket, number: str, lock: FileLock) -> None:
        with self.accounts() as accounts:
            held = accounts.held.pop(number, 0.0)
            accounts.spent += held if ticket.cost is None else ticket.cost
            if ticket.cost != 0:
                accounts.dearest[self._name] = max(ticket.cost or 0, accounts.dearest.get(self._name, 0))
            lock.release()

    def _try_admit(self, tokens: int, most_cost: float) -> tuple[str, FileLock, int] | None:
        llm, now = self._llm, time.time()
        with self.accounts() as accounts:
            self._check(accounts)
            if now < accounts.not_before.get(self._name, 0):
                return None
            width = accounts.widths.get(self._name, llm.concurrency)
            if width < llm.concurrency:
                self._write_off_the_dead(accounts)
                if len(accounts.held) >= width:
                    return None
            if llm.max_cost is not None:
                self._write_off_the_dead(accounts)
                # The first reply shows whether the server bills as expected, before others are in flight.
                untried = most_cost > 0 and self._name not in accounts.dearest
                most_cost = max(most_cost, accounts.dearest.get(self._name, 0))
                over = accounts.spent + sum(accounts.held.values()) + most_cost > llm.max_cost
                if accounts.held and (over or untried):
                    return None
                if over:
                    raise OverBudget
            for number in sorted(map(str, range(llm.concurrency)), key=accounts.held.__contains__):
                if lock := self._take(number):
                    accounts.spent += accounts.held.get(number, 0)
                    accounts.held[number] = most_cost
                    minutes = max(
                        1 / llm.requests_per_minute if llm.requests_per_minute else 0,
                        tokens / llm.tokens_per_minute if llm.tokens_per_minute else 0,
                    )
                    accounts.not_before[self._name] = now + 60 * minutes if minutes else 0
                    return number, lock, width
        return None

    def _take(self, number: str) -> FileLock | None:
        lock = FileLock(self._folder / f"slot-{number}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock

    def _write_off_the_dead(self, accounts: Accounts) -> None:
        """A request whose process died may have been billed in full."""
        for number in list(accounts.held):
            if lock := self._take(number):
                accounts.spent += accounts.held.pop(number)
                lock.release()

    def _check(self, accounts: Accounts) -> None:
        if self._name in accounts.stopped:
            raise ModelError(accounts.stopped[self._name])

    def sleep(self, seconds: float) -> None:
        """Wait before a retry, unless the model is given up meanwhile."""
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            time.sleep(min(left, 0.25))
            with self.accounts() as accounts:
                self._check(accounts)

    def pause(self, seconds: float) -> None:
        """Hold back every request to this model, as the server asked."""
        with self.accounts() as accounts:
            accounts.not_before[self._name] = max(time.time() + seconds, accounts.not_before.get(self._name, 0))

    def narrow(self, width: int) -> None:
        """Allow no more than this many requests in flight for the rest of the run."""
        with self.accounts() as accounts:
            accounts.widths[self._name] = min(width, accounts.widths.get(self._name, width))

    def answered(self) -> int:
        """How many of the run's requests this model has answered."""
        with self.accounts() as accounts:
            return accounts.answered.get(self._name, 0)

    def stop(self, message: str) -> None:
        """Make every request to this model that has not started fail with this message."""
        with self.accounts() as accounts:
            accounts.stopped.setdefault(self._name, message)

    def keeps_failing(self, failed: bool) -> bool:
        """Note how a request ended after its retries, and say whether so many have failed that the server is down."""
        with self.accounts() as accounts:
            count = accounts.failures[self._name] = accounts.failures.get(self._name, 0) + 1 if failed else 0
            accounts.answered[self._name] = accounts.answered.get(self._name, 0) + (not failed)
        return count >= _FAILURES_IN_A_ROW

    def hold_back(self, request: Unsent) -> None:
        """Note a request for the session's total or its batch file."""
        with self.accounts(), (self._folder / "unsent.jsonl").open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps(asdict(request)))

    def unsent(self) -> list[Unsent]:
        """The run's requests that were held back, each once, in an order that does not depend on timing."""
        path = self._folder / "unsent.jsonl"
        lines = path.read_text(encoding="utf-8").split("\n")[1:] if path.exists() else []
        requests = {(request.model, request.key): request for request in (Unsent(**json.loads(line)) for line in lines)}
        return [requests[key] for key in sorted(requests)]
