"""Writing a file so that it is either whole or as it was."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from llmnet.errors import UsageError


def check_replaceable(path: Path, opening: str, what: str) -> None:
    """Refuse a path that holds anything but an earlier file of the same kind, whose start fits a pattern."""
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is not a file. Name one, such as {path / 'llmnet.jsonl'}.")
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if not re.search(opening.encode(), file.read(200)):
                raise UsageError(f"{path} holds something other than {what}. Choose another name.")


@contextmanager
def written_whole(path: Path) -> Iterator[TextIO]:
    """A text file that takes the place of `path` once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
