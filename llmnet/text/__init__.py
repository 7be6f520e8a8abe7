"""Reading: from a file to chapters, tokens, sentences and quotations, all with exact offsets."""

from llmnet.text.books import BOOK_SUFFIXES, read_book
from llmnet.text.document import Chapter, Document, Layout, Quote, Skipped
from llmnet.text.doubts import reading_doubts
from llmnet.text.language import is_english
from llmnet.text.parse import make_document, parse_text

__all__ = [
    "BOOK_SUFFIXES",
    "Chapter",
    "Document",
    "Layout",
    "Quote",
    "Skipped",
    "is_english",
    "make_document",
    "parse_text",
    "read_book",
    "reading_doubts",
]
