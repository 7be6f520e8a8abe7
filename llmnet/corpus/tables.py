"""The combined tables. One book is in memory at a time."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from llmnet.corpus.analyses import Finding, bounds
from llmnet.corpus.groups import PROFILE, GroupMean, Profile, profile_book
from llmnet.corpus.measures import BookTables, Comparison, Means, Row
from llmnet.corpus.metadata import Metadata
from llmnet.output.csv_file import ENCODING, write_csv
from llmnet.output.task_tables import TASK_FILES

COMBINED = ("characters", "edges", "places", "placements", "itineraries")
OPTIONAL = ("edges_by_chapter", "speech", "addresses", "speech_by_gender", "scenes", "relations")
"""Combined from the books that have them. A failed book may keep a result from a release without them."""
BOOK_COLUMNS = (
    "file", "status", "problem", "method", "model", "chapters", "characters", "ties", "places", "placements",
    "protagonist", "copy_of", *PROFILE,
)  # fmt: skip
_COMPARISON = ("analysis", "measure", "control", "first", "second")
_BY_BOOK = (*_COMPARISON, "first_mean", "second_mean", "difference")
_ANALYSES = (
    *_COMPARISON, "group", "books", "first_mean", "first_low", "first_high", "second_mean", "second_low", "second_high",
    "difference", "low", "high", "books_first_higher", "finding",
)  # fmt: skip
_GROUPS = (
    "measure", "group", "books", "mean", "mean_low", "mean_high", "difference", "low", "high", "finding",
)  # fmt: skip

Cells = Sequence[object]


def read_table(folder: Path, name: str) -> list[Row]:
    """The rows of one of a book's tables."""
    with (folder / f"{name}.csv").open(encoding=ENCODING, newline="") as file:
        return list(csv.DictReader(file))


def read_tables(folder: Path) -> BookTables:
    """The tables that the analyses need."""
    return BookTables(*(read_table(folder, name) for name in ("characters", "places", "placements")))


def read_profile(folder: Path) -> Profile:
    """The figures of a book's network and speech."""
    names = "measures", "speech_by_gender"
    return profile_book(*(read_table(folder, name) if _has(folder, name) else [] for name in names))


def _has(folder: Path, name: str) -> bool:
    return (folder / f"{name}.csv").is_file()


def count_book(folder: Path, book: BookTables) -> dict[str, object]:
    """A book's cells in `books.csv` that come from its result."""
    return {
        "chapters": len(read_table(folder, "chapters")),
        "characters": len(book.characters),
        "ties": len(read_table(folder, "edges")),
        "places": len(book.places),
        "placements": len(book.placements),
        "protagonist": book.protagonist["name"] if book.protagonist else None,
    }


def write_tables(
    draft: Path,
    folders: Mapping[str, Path],
    books: Mapping[str, Mapping[str, object]],
    measured: Mapping[str, Mapping[Comparison, Means]],
    metadata: Metadata,
) -> None:
    """Write every table that has rows by book, each with `book` first and the metadata last.

    `folders` and `measured` hold the books that have a result, and `books` every book's `BOOK_COLUMNS`.
    """
    tasks = sorted({path.stem for folder in folders.values() for path in folder.glob(TASK_FILES)})
    sources = {
        name: {book: folder for book, folder in folders.items() if _has(folder, name)}
        for name in (*COMBINED, *OPTIONAL, *tasks)
    }
    headers = {name: _header(own, name) for name, own in sources.items()}
    # A column of an optional table, such as `words`, renames the user's in that table alone.
    taken = {"book", *BOOK_COLUMNS, *_BY_BOOK, *(column for name in (*COMBINED, *tasks) for column in headers[name])}
    known = {book: [_number_or_text(cell) for cell in metadata.cells(book)] for book in books}

    def write(name: str, columns: Sequence[str], rows: Iterator[tuple[str, Cells]]) -> None:
        joined = ((book, *cells, *known[book]) for book, cells in rows)
        write_csv(draft / f"{name}.csv", ("book", *columns, *_free_names(metadata.columns, {*taken, *columns})), joined)

    for name, header in headers.items():
        rows = ((book, row) for book, folder in sources[name].items() for row in read_table(folder, name))
        write(name, header, ((book, [_number_or_text(row.get(c) or "") for c in header]) for book, row in rows))
    write("books", BOOK_COLUMNS, ((book, [row.get(column) for column in BOOK_COLUMNS]) for book, row in books.items()))
    write("analyses_by_book", _BY_BOOK, _by_book(measured))


def write_findings(path: Path, findings: Sequence[Finding]) -> None:
    """Write `analyses.csv`."""

    def row(f: Finding) -> Cells:
        figures = [_rounded(value) for estimate in (f.first, f.second, f.difference) for value in f.bounds(estimate)]
        higher = sum(difference > 0 for difference in f.differences.values())
        return *_comparison(f.comparison), f.group, len(f.differences), *figures, higher, f.verdict

    write_csv(path, _ANALYSES, map(row, findings))


def write_groups(path: Path, means: Sequence[GroupMean]) -> None:
    """Write `analyses_by_group.csv`."""
    rows = (
        (m.measure, m.group, len(m.values), *map(_rounded, (*m.bounds, *bounds(m.difference))), m.verdict)
        for m in means
    )
    write_csv(path, _GROUPS, rows)


def _by_book(measured: Mapping[str, Mapping[Comparison, Means]]) -> Iterator[tuple[str, Cells]]:
    for book, comparisons in measured.items():
        for comparison, means in comparisons.items():
            if means:
                yield book, (*_comparison(comparison), *map(_rounded, (*means, means[0] - means[1])))


def _comparison(comparison: Comparison) -> list[str]:
    return [getattr(comparison, name) for name in _COMPARISON]


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 6) + 0.0


def _header(folders: Mapping[str, Path], name: str) -> list[str]:
    """Every column that some book has. A task's can differ, where a book keeps the rows of its earlier version."""
    columns: dict[str, None] = {}
    for folder in folders.values():
        with (folder / f"{name}.csv").open(encoding=ENCODING, newline="") as file:
            columns |= dict.fromkeys(next(csv.reader(file), ()))
    return list(columns)


def _free_names(columns: Sequence[str], taken: set[str]) -> list[str]:
    """The user's `gender` is the author's, and becomes `book_gender` so that it is not taken for a character's."""
    names: list[str] = []
    for name in columns:
        while name.casefold() in taken or name.casefold() in map(str.casefold, names):
            name = f"book_{name}"
        names.append(name)
    return names


def _number_or_text(cell: str) -> Decimal | str:
    """A negative number is no formula, and should not be guarded as one."""
    return Decimal(cell) if re.fullmatch(r"-\d+(\.\d+)?", cell) else cell
