"""Errors whose message is meant for the user: one line with the cause and the remedy."""


class LlmnetError(Exception):
    """The job cannot be done. The command line prints the message and exits with `status`."""

    status = 1


class UsageError(LlmnetError, ValueError):
    """An option is wrong, or options contradict each other."""

    status = 2


class IncompleteError(LlmnetError):
    """Requests are outstanding, so there is no result yet. Running again continues the job."""

    status = 3


def how_to_install(extra: str) -> str:
    """The remedy for a missing extra. It never asks for llmnet by name, since on PyPI that is another project."""
    return f'In your clone of llmnet, run: pip install ".[{extra}]"'
