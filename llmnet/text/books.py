"""From a file to a `Document`."""

import codecs
import re
from dataclasses import replace
from pathlib import Path

from llmnet.errors import LlmnetError, UsageError
from llmnet.text.decoding import decode
from llmnet.text.document import Document
from llmnet.text.parse import make_document
from llmnet.text.source import MAX_BYTES, Source, check_size
from llmnet.text.structure.layout import find_layout

_HTML = (".html", ".htm", ".xhtml")
_MARKDOWN = (".md", ".markdown")
BOOK_SUFFIXES = (".txt", ".text", *_MARKDOWN, *_HTML, ".epub")

_MAX_EPUB_BYTES = 10 * MAX_BYTES  # leaves room for pictures
_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)


def read_book(path: Path | str, *, encoding: str | None = None, chapters: str | None = None) -> Document:
    """Read a book in plain text, Markdown, HTML or EPUB.

    `encoding` is needed for any but UTF-8, UTF-16 and Windows-1252. `chapters` overrides the headings that are found:
    it is `none`, the path of a file with one heading per line, or a regular expression for the start of a heading.
    """
    path = Path(path)
    _check_encoding(encoding)
    try:
        source = _read_source(path, encoding)
    except FileNotFoundError:
        raise LlmnetError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise LlmnetError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from None
    if not source.text.strip():
        raise LlmnetError(f"{path} is empty: it holds no text. Check that it was saved or downloaded in full.")
    layout = find_layout(source, chapters)
    document = make_document(source.text, replace(layout, title=layout.title or path.stem))
    if not document.words:
        if chapters not in (None, "none"):
            raise UsageError(f"--chapters {chapters!r} leaves no story in {path}. Make it match the headings alone.")
        raise LlmnetError(f"{path} holds no story, only front or back matter. Check that it was downloaded in full.")
    return document


def is_unpacked_epub(path: Path) -> bool:
    """Whether a folder is one book, as Apple Books keeps them, and not a folder of books."""
    return (path / "META-INF" / "container.xml").is_file()


def _check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise UsageError(
            f"--encoding {encoding!r} is unknown. Use a name such as utf-8, cp1251 or mac-roman."
        ) from None


def _read_source(path: Path, encoding: str | None) -> Source:
    if is_unpacked_epub(path):
        raise LlmnetError(f"{path} is an unpacked EPUB. Zip the files in it into one, and give that the suffix .epub.")
    if path.is_dir():
        raise LlmnetError(f"{path} is a folder. Give one of the books in it.")
    suffix = path.suffix.lower()
    check_size(str(path), path.stat().st_size, _MAX_EPUB_BYTES if suffix == ".epub" else MAX_BYTES)
    with path.open("rb") as file:
        data = file.read(1024 if suffix == ".epub" else MAX_BYTES + 1)  # a pipe has no size to check beforehand
    check_size(str(path), len(data))
    if not data:
        return Source("")
    if data.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"%PDF-"):
        raise LlmnetError(f"{path} is a PDF. Use the book's EPUB or plain text, or convert it, as with `pdftotext`.")
    if data.startswith((b"{\\rtf", b"\xd0\xcf\x11\xe0")):
        raise LlmnetError(f"{path} is a Word or RTF file. Open it in a word processor and save it as plain text.")
    if data[60:68] == b"BOOKMOBI":
        raise LlmnetError(f"{path} is a Kindle book. Use the book's EPUB or plain text, or convert it to one of them.")
    if suffix == ".epub" or data.startswith(b"PK\x03\x04"):
        from llmnet.text.formats.epub import read_epub

        return read_epub(path, encoding)
    text = decode(data, path, encoding)
    if suffix in _MARKDOWN or suffix in _HTML or _HTML_START.match(text):
        from llmnet.text.formats.html import read_html, read_markdown

        return read_markdown(text) if suffix in _MARKDOWN else read_html(text)
    return Source(text)
