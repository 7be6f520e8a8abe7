"""From a file to a `Document`."""

from pathlib import Path

from llmnet.text.document import Document
from llmnet.text.parse import parse_text

BOOK_SUFFIXES = (".txt",)


def read_book(path: Path | str, *, encoding: str | None = None, chapters: str | None = None) -> Document:
    """Read a book."""
    return parse_text(Path(path).read_text(encoding=encoding or "utf-8-sig"), title=Path(path).stem, chapters=chapters)
