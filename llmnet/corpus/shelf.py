"""Finds the books in a folder, and gives each a name that it keeps from run to run."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from llmnet.text import BOOK_SUFFIXES

_UNREADABLE_BOOKS = (".azw", ".azw3", ".doc", ".mobi", ".odt", ".pdf")
_NOT_BOOKS = ("license", "licence", "readme")
_HIDDEN = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def find_books(folder: Path, out: Path) -> tuple[list[str], list[str]]:
    """The books below a folder and its other files, as sorted relative paths.

    Hidden files and llmnet's own output folders are neither. A PDF counts as a book, so that it fails in plain sight.
    """
    books: list[str] = []
    others: list[str] = []
    for path in _files(folder, out):
        is_book = path.suffix.lower() in (*BOOK_SUFFIXES, *_UNREADABLE_BOOKS) and path.stem.lower() not in _NOT_BOOKS
        (books if is_book else others).append(path.relative_to(folder).as_posix())
    return sorted(books), sorted(others)


def _files(folder: Path, out: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    seen = {out.resolve()}
    for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        here = Path(parent)
        is_output = ("corpus.json" in files and "books" in folders) or {"annotations.json", "text.txt"} <= set(files)
        if is_output or here.resolve() in seen:
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN))
        yield from (here / name for name in files if not name.startswith(_HIDDEN))


def name_books(files: Sequence[str], known: Mapping[str, str]) -> dict[str, str]:
    """The name of each book's output folder, by file, for these files and all that were `known` before.

    A book is named after its file, with its folders and then its suffix added where names would collide. A known
    book keeps its name, also when it has moved, since its folder holds the user's corrections.

    >>> name_books(["austen/emma.txt", "bronte/Emma.txt", "ulysses.txt"], {})
    {'austen/emma.txt': 'austen-emma', 'bronte/Emma.txt': 'bronte-Emma', 'ulysses.txt': 'ulysses'}
    """
    names = dict(known)
    new = [file for file in files if file not in names]
    gone = set(known) - set(files)
    changed = Counter(PurePosixPath(file).name for file in (*new, *gone))
    moved = {PurePosixPath(file).name: file for file in gone if changed[PurePosixPath(file).name] == 2}
    for file in new:
        if PurePosixPath(file).name in moved:
            names[file] = names.pop(moved[PurePosixPath(file).name])

    choices = {file: _choices(PurePosixPath(file)) for file in new if file not in names}
    wanted = Counter(key for options in choices.values() for key in set(map(_folded, options)))
    taken = set(map(_folded, names.values()))
    for file, options in choices.items():
        free = (name for name in options if wanted[_folded(name)] == 1 and _folded(name) not in taken)
        name, number = next(free, options[-1]), 1
        while _folded(name) in taken:
            number += 1
            name = f"{options[-1]}-{number}"
        names[file] = name
        taken.add(_folded(name))
    return names


def _choices(path: PurePosixPath) -> list[str]:
    nested = "-".join(path.with_suffix("").parts)
    options = (path.stem, nested, f"{nested}-{path.suffix[1:]}")
    return [re.sub(r'[<>:"\\|?*\x00-\x1f\ud800-\udfff]', "_", name)[-80:].strip(". ") or "book" for name in options]


def _folded(name: str) -> str:
    """Names that differ only in case or in how accents are composed are one folder on macOS and Windows."""
    return unicodedata.normalize("NFC", name).casefold()
