"""Shelves of tiny books."""

import subprocess
import sys
import time

from support_core import BOOK, table

_ONE_CHAPTER = BOOK.partition("Chapter 2")[0].removeprefix("Chapter 1").lstrip()


def write_books(folder, *files):
    """A slightly different book at each relative path."""
    for file in files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        ending = f"Mr. Finch counted {sum(file.encode())} sheep in the field before he slept.\n"
        (folder / file).write_text(_ONE_CHAPTER + ending, encoding="utf-8")
    return folder


def statuses(out):
    return {row["book"]: row["status"] for row in table(out / "books.csv")}


def start(*arguments, **options):
    """The command in a process of its own."""
    command = [sys.executable, "-m", "llmnet", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options)


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value
