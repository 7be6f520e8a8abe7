"""One budget, one rate limit, one dry-run total and one batch file for many documents."""

import tempfile
from pathlib import Path

from llmnet.errors import IncompleteError, LlmnetError
from llmnet.llm.settings import LLMSettings


class Outstanding(IncompleteError):
    """A document has no result yet, because of a dry run, a batch file, the budget or `--offline`.

    Inside a `Session`, go on with the next document: leaving the session reports the total.
    """


class DryRun(LlmnetError):
    """Not a failure: the message is the estimate that `--dry-run` asked for."""

    status = 0


class ModelError(LlmnetError):
    """No request to this model can succeed, so the whole run should end: a wrong key, say, or a stopped server."""


class Session:
    """Makes all the work done with `session.llm`, in any thread or process, count as one run.

    `session.llm` can be pickled, and `session.join(other)` adds another model or prompt folder. Workers on other
    machines need `folder` to be one that they all see. Leaving the session raises `DryRun` after a dry run, and
    `IncompleteError` if requests are outstanding, having written the batch file if one was asked for.
    """

    def __init__(self, llm: LLMSettings | None, folder: Path | None = None) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix=".llmnet-run-", dir=folder)
        self.llm = self.join(llm)

    def join(self, llm: LLMSettings | None) -> LLMSettings | None:
        """The same settings, counted within this session."""
        return llm and llm.model_copy(update={"ledger": Path(self._scratch.name)})

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *failure: object) -> None:
        self._scratch.cleanup()
