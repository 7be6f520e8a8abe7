"""CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ENCODING = "utf-8-sig"
"""Without the byte-order mark, Excel garbles accents."""


class Table(NamedTuple):
    """A header and its rows, which may be readable only once."""

    columns: Sequence[str]
    rows: Iterable[Sequence[object]]


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a header and rows. `None` is an empty cell."""
    with path.open("w", encoding=ENCODING, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, columns))
        writer.writerows(map(inert, row) for row in rows)


def inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers.

    >>> inert("=1+1"), inert(-1)
    ("'=1+1", -1)
    """
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return cell
