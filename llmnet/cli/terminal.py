"""Printing. Nothing is read as markup and control characters are removed, so a book's text stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.table import Table
from rich.text import Text

from llmnet.progress import Progress, silent

console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
errors = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def without_controls(text: str) -> str:
    """Text without the characters that steer a terminal."""
    return _CONTROL.sub("", text)


def printable(text: str) -> str:
    """Text on one line, without control characters."""
    return " ".join(without_controls(text).split())


def warn(message: str) -> None:
    """Print one line on standard error."""
    errors.print(printable(message), style="yellow")


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a plain table. Columns of numbers are aligned right."""
    body = list(rows)
    table = Table(box=None, pad_edge=False)
    for index, column in enumerate(columns):
        numeric = all(isinstance(row[index], int | float) for row in body)
        table.add_column(Text(column), justify="right" if numeric else "left", overflow="fold")
    for row in body:
        table.add_row(*(Text(f"{cell:,}" if isinstance(cell, int) else printable(str(cell))) for cell in row))
    console.print(table, soft_wrap=False)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for the current step on standard error, if that is a terminal. It vanishes at the end."""
    if not errors.is_terminal:
        yield silent
        return
    from rich import progress as bars

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(*columns, console=errors, transient=True, redirect_stdout=False) as display:
        task = display.add_task("Starting", total=None)

        def report(step: str, done: int, total: int) -> None:
            label = printable(step[:1].upper() + step[1:])
            if display.tasks[0].description != label:
                display.reset(task, description=label)
            display.update(task, completed=done, total=total)

        yield report
