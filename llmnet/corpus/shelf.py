"""Finds the books in a folder, and gives each a name that it keeps from run to run."""

import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from llmnet.output.folder import ANNOTATIONS, BOOKS, MANIFEST, READABLE, RUN, TEXT
from llmnet.text import BOOK_SUFFIXES
from llmnet.text.books import is_unpacked_epub
from llmnet.text.formats.tei import read_header

_UNREADABLE_BOOKS = (".azw", ".azw3", ".doc", ".mobi", ".odt", ".pdf")
_SUFFIXES = (*BOOK_SUFFIXES, *_UNREADABLE_BOOKS)
_XML = (".xml", ".tei")
_NOT_BOOKS = ("license", "licence", "readme")
_HIDDEN = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")


def find_books(folder: Path, out: Path) -> tuple[list[str], list[str]]:
    """The books below a folder and its other files, as sorted relative paths.

    Hidden files and llmnet's own are neither. A PDF counts as a book, so that it fails in plain sight.
    """
    books: list[str] = []
    others: list[str] = []
    for path, is_book in _walk(folder, out):
        (books if is_book else others).append(path.relative_to(folder).as_posix())
    return sorted(books), sorted(others)


def files_of(book: Path) -> list[Path]:
    """A book's file, or all those of an unpacked EPUB."""
    return [path for path in (book, *sorted(book.rglob("*"))) if path.is_file() and not path.name.startswith(_HIDDEN)]


def header_of(book: Path) -> dict[str, str] | None:
    """What a TEI file's header says of the book. It is None for any other file."""
    return read_header(book) if book.suffix.lower() in _XML and book.is_file() else None


def _walk(folder: Path, out: Path) -> Iterator[tuple[Path, bool]]:
    """Each file or unpacked EPUB, and whether it is a book."""

    def fail(error: OSError) -> None:
        raise error

    seen = {out.resolve()}
    for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        here = Path(parent)
        if (MANIFEST in files and BOOKS in folders) or here.resolve() in seen:
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN))
        paths = [here / name for name in files if not name.startswith(_HIDDEN)]
        if is_unpacked_epub(here):
            folders.clear()
            yield here, True
        elif {ANNOTATIONS, TEXT} <= set(files):
            # Where a result lies beside its book, this is a shelf. In any other, a text is more likely to be notes.
            is_shelf = _source_of(here) in (*files, *folders)
            yield from ((path, is_shelf) for path in paths if _is_book(path) and path.name not in READABLE)
        else:
            yield from ((path, _is_book(path)) for path in paths)


def _is_book(path: Path) -> bool:
    if path.suffix.lower() in _XML:  # catalogues and schemas lie beside the texts
        return header_of(path) is not None
    return path.suffix.lower() in _SUFFIXES and path.stem.lower() not in _NOT_BOOKS


def _source_of(result: Path) -> str | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        return json.loads((result / RUN).read_bytes())["book"]
    return None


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
    if path.suffix.lower() not in _SUFFIXES:  # an unpacked EPUB, such as "Mrs. Dalloway"
        path = path.with_name(f"{path.name}.epub")
    nested = "-".join(path.with_suffix("").parts)
    options = (path.stem, nested, f"{nested}-{path.suffix[1:]}")
    return [re.sub(r'[<>:"\\|?*\x00-\x1f\ud800-\udfff]', "_", name)[-80:].strip(". ") or "book" for name in options]


def _folded(name: str) -> str:
    """Names that differ only in case or in how accents are composed are one folder on macOS and Windows."""
    return unicodedata.normalize("NFC", name).casefold()
