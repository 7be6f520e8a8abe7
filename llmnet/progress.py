"""How long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a step's name, the units done so far and the units in all."""


def silent(step: str, done: int, total: int) -> None:
    """Report nothing."""
