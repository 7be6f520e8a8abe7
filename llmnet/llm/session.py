"""One budget, one rate limit, one dry-run total and one batch file for many documents."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import overload

from llmnet.errors import IncompleteError
from llmnet.llm.calls.ledger import Ledger, Unsent
from llmnet.llm.errors import DryRun, ModelError, Outstanding
from llmnet.llm.settings import LLMSettings
from llmnet.llm.usage import Usage, counted, dollars

__all__ = ["DryRun", "ModelError", "Outstanding", "Session"]


class Session:
    """Makes all the work done with `session.llm`, in any thread or process, count as one run.

    `session.llm` can be pickled, and `session.join(other)` adds another model or prompt folder. Workers on other
    machines need `folder` to be one that they all see. Leaving the session raises `DryRun` after a dry run, and
    `IncompleteError` if requests are outstanding, having written the batch file if one was asked for. Settings that
    already belong to a session stay in that one.
    """

    def __init__(self, llm: LLMSettings | None, folder: Path | None = None) -> None:
        self._folder = folder
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._first: LLMSettings | None = None
        self.llm = self.join(llm)

    @overload
    def join(self, llm: LLMSettings) -> LLMSettings: ...
    @overload
    def join(self, llm: None) -> None: ...
    def join(self, llm: LLMSettings | None) -> LLMSettings | None:
        """The same settings, counted within this session."""
        if llm is None or llm.ledger is not None:
            return llm
        if llm.batch:
            from llmnet.llm.calls.batch import check_batch

            check_batch(llm, llm.batch)
        self._scratch = self._scratch or tempfile.TemporaryDirectory(
            prefix=".llmnet-run-", dir=self._folder, ignore_cleanup_errors=True
        )
        joined = llm.model_copy(update={"ledger": Path(self._scratch.name).resolve()})
        self._first = self._first or joined
        return joined

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._scratch is None or self._first is None:
            return
        with self._scratch:
            ledger = Ledger(self._first)
            with ledger.accounts() as accounts:
                usage = Usage(**accounts.usage)
            if isinstance(error, ModelError) and usage.requests:
                raise ModelError(f"{error} The replies so far are cached: {usage}") from None
            if error is None or isinstance(error, Outstanding):
                _conclude(self._first, ledger.unsent(), usage)


def _conclude(llm: LLMSettings, unsent: Sequence[Unsent], usage: Usage) -> None:
    cached = f"Replies found in the cache: {usage.cache_hits:,}."
    if llm.dry_run:
        raise DryRun(f"Dry run: {_estimate(unsent)} {cached} Nothing was sent.") from None
    files = []
    if llm.batch and unsent:
        from llmnet.llm.calls.batch import write_requests

        files = write_requests(llm.batch, unsent)
    if all(request.again for request in unsent):
        return
    outstanding = counted(len(unsent), "request")
    if llm.batch:
        message = (
            f"Wrote {outstanding} to {', '.join(map(str, files))}. {cached} Have each file answered, run "
            "`llmnet cache import RESULTS`, then run this command again."
        )
    elif llm.offline:
        message = (
            f"The cache has no reply to {outstanding}. {cached} Import the cache of a run with the same "
            "text, --model, --api-base and prompts, or run without --offline."
        )
    else:
        message = (
            f"Stopped, as one more reply could pass --max-cost {llm.max_cost:g}. So far: {usage} The replies are "
            f"cached: run again with a higher limit to finish. Left: {_estimate(unsent)}"
        )
    raise IncompleteError(message) from None


def _estimate(unsent: Sequence[Unsent]) -> str:
    inputs, outputs = sum(r.input_tokens for r in unsent), sum(r.output_tokens for r in unsent)
    size = f"{counted(len(unsent), 'request')}, about {inputs:,} input and {outputs:,} output tokens"
    if any(request.cost is None for request in unsent):
        return f"{size}, not counting any reasoning. The price is unknown: give it with --price IN OUT."
    cost, most = sum(r.cost or 0 for r in unsent), sum(r.most_cost or 0 for r in unsent)
    if not most:
        return f"{size}, at no cost."
    return (
        f"{size}, about {dollars(cost)}. Reasoning and repeated requests come on top; if every reply ran to its "
        f"length limit, these would cost {dollars(most)}."
    )
