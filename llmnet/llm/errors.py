"""The ways in which asking an LLM ends without an answer."""

from llmnet.errors import IncompleteError, LlmnetError


class Outstanding(IncompleteError):
    """A document has no result yet, because of a dry run, a batch file, the budget or `--offline`.

    Inside a `Session`, go on with the next document: leaving the session reports the total.
    """


class DryRun(LlmnetError):
    """Not a failure: the message is the estimate that `--dry-run` asked for."""

    status = 0


class ModelError(LlmnetError):
    """No request to this model can succeed, so the whole run should end: a wrong key, say, or a stopped server."""


class Unanswered(Exception):
    """One request has no usable reply. The message is the reason given for the passage that it leaves uncovered."""


class TooLong(Unanswered):
    """The prompt or the reply did not fit, so a shorter passage may succeed."""
