"""A book's text as it comes out of its file."""

from dataclasses import dataclass

from llmnet.errors import LlmnetError
from llmnet.text.document import Skipped

MAX_BYTES = 50_000_000
"""The most that is read of one book. The longest novels take 10 MB."""


@dataclass(frozen=True, slots=True)
class Source:
    """A text, with whatever its markup said about it."""

    text: str
    title: str = ""
    headings: tuple[tuple[int, int], ...] = ()
    """The offset and level of each line that is marked as a heading."""
    skipped: tuple[Skipped, ...] = ()
    sections: tuple[tuple[int, str], ...] = ()
    """The offset and title of each entry in an EPUB's table of contents."""


def check_size(name: str, size: int, limit: int = MAX_BYTES) -> None:
    """Refuse a book that is larger than any novel."""
    if size > limit:
        raise LlmnetError(
            f"{name} holds {size / 1e6:,.1f} MB, over the limit of {limit // 10**6} MB for a book. "
            "If it is several books, put each in its own file and give their folder."
        )
