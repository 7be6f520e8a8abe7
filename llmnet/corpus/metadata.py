"""Reads the user's table of books, and matches its rows to files."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path, PurePosixPath

from llmnet.errors import LlmnetError, UsageError
from llmnet.text import BOOK_SUFFIXES
from llmnet.text.decoding import decode

_FILE_COLUMNS = ("file", "filename", "file name", "path", "book")
_Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Metadata:
    """The user's columns, each book's cells by its name, and a line about each row that was matched to no book."""

    columns: tuple[str, ...] = ()
    books: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    unmatched: tuple[str, ...] = ()
    headers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """What each book's TEI header says, which fills the cells that the user left empty."""

    def with_headers(self, headers: Mapping[str, Mapping[str, str]]) -> "Metadata":
        """The same table, with a column for each thing that the headers state and it does not."""
        own = {column.casefold() for column in self.columns}
        more = dict.fromkeys(key for header in headers.values() for key in header if key not in own)
        return replace(self, columns=(*self.columns, *more), headers=headers)

    def cells(self, book: str) -> tuple[str, ...]:
        """A book's cells, empty where nothing is known."""
        header = self.headers.get(book, {})
        cells = zip_longest(self.columns, self.books.get(book, ()), fillvalue="")
        return tuple(cell or header.get(column.casefold(), "") for column, cell in cells)

    def cell(self, book: str, column: str) -> str:
        """A book's cell in the column with this lower-case name, or nothing."""
        return dict(zip(map(str.casefold, self.columns), self.cells(book), strict=True)).get(column, "")

    def column(self, name: str) -> int:
        """The position of the column that `--group-by` names."""
        if not self.columns:
            raise UsageError("--group-by names a column of your table of books. Give that table with --metadata FILE.")
        for exact in (str, _loose):
            for index, column in enumerate(self.columns):
                if exact(name) in (exact(column), exact(f"book_{column}")):
                    return index
        raise UsageError(f"The metadata has no column {name}. Give --group-by one of: {', '.join(self.columns)}.")


def read_metadata(path: Path, files: Mapping[str, str]) -> Metadata:
    """Read a CSV file with a row per book. `files` holds each book's name by its relative path.

    One column must name the books, by path, file name or file name without its suffix.
    """
    shelf = _Shelf(files)
    text = _read_text(path)
    readings = [_rows(text, delimiter) for delimiter in ",;\t|"]
    rows, (score, key) = max(((rows, _key_column(rows, shelf)) for rows in readings), key=lambda r: r[1][0])
    if not score[0]:
        example = next(iter(files), "emma.txt")
        raise LlmnetError(f"No row of {path} names a book. Add a column called file, with values such as {example}.")
    header, body = _split_header(path, rows, key, shelf)
    used = [i for i in range(len(header)) if header[i] or any(cells[i] for _, cells in body)]
    kept = [i for i in used if i != key or _loose(header[i]) not in _FILE_COLUMNS]

    books: dict[str, tuple[str, ...]] = {}
    lines: dict[str, int] = {}
    unmatched = []
    for line, cells in body:
        found, values = shelf.find(cells[key]), tuple(cells[i] for i in kept)
        if len(found) != 1:
            why = f"could be any of {len(found)} books: add its folder and suffix" if found else "matches no book"
            unmatched.append(f"Line {line} of {path.name} ({cells[key] or 'no file name'}) {why}.")
        elif books.setdefault(found[0], values) != values:
            both = f"Lines {lines[found[0]]} and {line} of {path}"
            raise LlmnetError(f"{both} say different things about {cells[key]}. Keep one of them.")
        else:
            lines[found[0]] = line
    return Metadata(tuple(header[i] or f"column_{i + 1}" for i in kept), books, tuple(unmatched))


def _read_text(path: Path) -> str:
    if not path.is_file():
        raise LlmnetError(f"There is no file {path}. Give --metadata the path that it has now.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise LlmnetError(f"{path} is a workbook. Save its sheet as CSV, and give that file to --metadata.")
    return decode(data, path)


def _rows(text: str, delimiter: str) -> list[_Row]:
    """The rows that hold something, each with its first line's number, padded to one width."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    rows, line = [], 1
    try:
        for row in reader:
            cells = [unicodedata.normalize("NFC", " ".join(cell.replace("\u200b", "").split())) for cell in row]
            if any(cells):
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        return []
    width = max((len(cells) for _, cells in rows), default=0)
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _key_column(rows: Sequence[_Row], shelf: "_Shelf") -> tuple[tuple[bool, bool, int, int], int]:
    """How well the best column names books, and its position. One that is headed `file` or the like comes first."""
    best = (False, False, 0, 0), 0
    for index, column in enumerate(zip(*(cells for _, cells in rows), strict=True)):
        books = {book for cell in column for book in shelf.find(cell)}
        headed = any(_loose(cell) in _FILE_COLUMNS for cell in column[:20])
        score = bool(books), headed, len(books), sum(PurePosixPath(cell).suffix in BOOK_SUFFIXES for cell in column)
        if score > best[0]:
            best = score, index
    return best


def _split_header(path: Path, rows: Sequence[_Row], key: int, shelf: "_Shelf") -> tuple[list[str], Sequence[_Row]]:
    """The header and the rows below it. Titles and notes may stand above it."""
    first = next(i for i, (_, cells) in enumerate(rows) if shelf.find(cells[key]))
    if first == 0:
        raise LlmnetError(f"{path} starts with a book. Add a first row that names the columns, such as file,author.")
    filled = [sum(map(bool, cells)) for _, cells in rows[:first]]
    headed = [i for i in range(first) if _loose(rows[i][1][key]) in _FILE_COLUMNS]
    top = headed[0] if headed else next(i for i in range(first) if filled[i] > 0.7 * max(filled))
    header = rows[top][1]
    return header, [row for row in rows[top + 1 :] if row[1] != header]


class _Shelf:
    """Finds books by what people put in a spreadsheet: the most exact reading of a cell that fits any book wins."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self.exact = {unicodedata.normalize("NFC", file): name for file, name in files.items()}
        self.whole = set(map(_loose, files))
        self.loose: dict[str, dict[str, None]] = defaultdict(dict)
        for file, name in files.items():
            for form in (*_tails(file), *_tails(str(PurePosixPath(file).with_suffix(""))), name):
                self.loose[_loose(form)][name] = None

    def find(self, cell: str) -> list[str]:
        cell = cell.replace("\\", "/").removeprefix("./")
        is_path = PurePosixPath(cell).suffix.lower() in BOOK_SUFFIXES
        for tail in _tails(cell) if is_path else [cell]:
            if tail in self.exact:
                return [self.exact[tail]]
            same_folders = tail == cell or _loose(tail) in self.whole  # b/emma.txt is not a/emma.txt
            if same_folders and _loose(tail) and _loose(tail) in self.loose:
                return list(self.loose[_loose(tail)])
        return []


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[i:]) for i in range(len(parts))]


def _loose(text: str) -> str:
    """Text without case or punctuation. A spreadsheet saves the name 007 as 7 or 7.0."""
    if number := re.fullmatch(r"0*(\d+)(?:[.,]0+)?", text):
        return number[1]
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", unicodedata.normalize("NFC", text).casefold())))
