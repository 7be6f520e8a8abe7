"""From a file to a `Document`."""

from dataclasses import replace
from pathlib import Path

from llmnet.errors import LlmnetError, UsageError
from llmnet.text.document import Document
from llmnet.text.formats.files import BOOK_SUFFIXES, is_unpacked_epub, read_file
from llmnet.text.formats.folder import read_folder
from llmnet.text.parse import make_document
from llmnet.text.source import Source
from llmnet.text.structure.layout import find_layout

__all__ = ["BOOK_SUFFIXES", "is_unpacked_epub", "read_book", "read_source"]


def read_book(
    path: Path | str, *, encoding: str | None = None, chapters: str | None = None, one_book: bool = False
) -> Document:
    """Read a book in plain text, Markdown, HTML, EPUB, TEI or DOCX.

    `encoding` is needed for any but UTF-8, UTF-16 and Windows-1252. `chapters` overrides the headings that are found:
    it is `none`, the path of a file with one heading per line, or a regular expression for the start of a heading.
    With `one_book`, the files in a folder are the chapters of one book.
    """
    path = Path(path)
    source = read_source(path, encoding, one_book=one_book)
    if not source.text.strip():
        raise LlmnetError(f"{path} is empty: it holds no text. Check that it was saved or downloaded in full.")
    layout = find_layout(source, chapters)
    document = make_document(source.text, replace(layout, title=layout.title or path.stem))
    if not document.words:
        if chapters not in (None, "none"):
            raise UsageError(f"--chapters {chapters!r} leaves no story in {path}. Make it match the headings alone.")
        raise LlmnetError(f"{path} holds no story, only front or back matter. Check that it was downloaded in full.")
    return document


def _check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise UsageError(
            f"--encoding {encoding!r} is unknown. Use a name such as utf-8, cp1251 or mac-roman."
        ) from None


def read_source(path: Path, encoding: str | None = None, *, one_book: bool = False) -> Source:
    """A book's text and markup, before any structure is looked for."""
    _check_encoding(encoding)
    try:
        if not path.is_dir() or is_unpacked_epub(path):
            return read_file(path, encoding)
        if one_book:
            return read_folder(path, encoding)
    except FileNotFoundError:
        raise LlmnetError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise LlmnetError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None
    raise LlmnetError(f"{path} is a folder. Give one of the books in it, or --one-book if its files are chapters.")
