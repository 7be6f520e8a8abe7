"""A book's text as it comes out of its file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from llmnet.errors import LlmnetError
from llmnet.text.document import Skipped

MAX_BYTES = 50_000_000
"""The most that is read of one book. The longest novels take 10 MB."""

Kind = Literal["story", "part", "chapter", "section", "file", "entry", "inset", "turn", "label", "lead"]


class Span(NamedTuple):
    """A stretch of text, and what the markup says that it is.

    | `kind` | |
    |---|---|
    | `story`, `part`, `chapter` | One work of a collection, a group of chapters, a chapter or scene |
    | `section` | Any other division, such as a prologue or one with no type |
    | `file` | One of the files that make up the book |
    | `entry` | Where an entry of an EPUB's table of contents points |
    | `inset` | A block that is set off from the text around it |
    | `turn`, `label` | A speech in a play with its speaker's label, and that label |
    | `lead` | Words set apart at the start of a paragraph, which may be a speaker's label |
    """

    kind: Kind
    start: int
    end: int
    name: str = ""


@dataclass(frozen=True, slots=True)
class Source:
    """A text, with whatever its markup said about it."""

    text: str
    title: str = ""
    headings: tuple[tuple[int, int], ...] = ()
    """The offset and level of each line that is marked as a heading."""
    skipped: tuple[Skipped, ...] = ()
    spans: tuple[Span, ...] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)

    def marked(self, *kinds: Kind) -> list[Span]:
        """The spans of these kinds in order, each before those that it holds."""
        return sorted((span for span in self.spans if span.kind in kinds), key=lambda span: (span.start, -span.end))


def check_size(name: str, size: int, limit: int = MAX_BYTES) -> None:
    """Refuse a book that is larger than any novel."""
    if size > limit:
        raise LlmnetError(
            f"{name} holds {size / 1e6:,.1f} MB, over the limit of {limit // 10**6} MB for a book. "
            "If it is several books, put each in its own file and give their folder."
        )
