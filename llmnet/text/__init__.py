"""Reading: from a file to chapters, tokens, sentences and quotations, all with exact offsets."""

from llmnet.text.document import Chapter, Document, Layout, Quote, Skipped
from llmnet.text.parse import make_document, parse_text

__all__ = ["Chapter", "Document", "Layout", "Quote", "Skipped", "make_document", "parse_text"]
