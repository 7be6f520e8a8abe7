"""Errors whose message is meant for the user: one line with the cause and the remedy."""

import re

_NO_MEMORY = re.compile(
    r"bad[_ ]alloc|out of memory|(?:failed to|cannot|can't|could not) allocate|can't start new thread"
    r"|failed to map segment|paging file is too small",
    re.IGNORECASE,
)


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


def is_out_of_memory(error: BaseException) -> bool:
    """Whether an error comes from a lack of memory. Native libraries, threads and imports say so in words alone."""
    if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
        return True
    return error.__cause__ is not None and is_out_of_memory(error.__cause__)
