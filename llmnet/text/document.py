"""A book as the rest of llmnet sees it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Indices = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Chapter:
    """A chapter, numbered from 1, with its character offsets."""

    number: int
    title: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Skipped:
    """Matter that stays in the text but holds no tokens, such as a licence or a contents list."""

    reason: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Layout:
    """What reading decided about a text. With the text, it is all that is needed to make the same `Document`."""

    title: str
    chapters: tuple[Chapter, ...]
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True, slots=True)
class Quote:
    """Direct speech as token indices without its marks, `end` excluded.

    A speech of several paragraphs is one quote per paragraph, and each but the first `continues` the one before.
    """

    start: int
    end: int
    continues: bool = False


@dataclass(frozen=True, eq=False)
class Document:
    """A text with its tokens.

    `words` are the tokens as models see them, the same however the story was wrapped, quoted or encoded: speech
    always stands between `“` and `”`. `starts` and `ends` are their character offsets into `text`. `sentences` and
    `paragraphs` hold the index of each one's first token.
    """

    text: str
    layout: Layout
    words: list[str]
    starts: Indices
    ends: Indices
    sentences: Indices
    paragraphs: Indices
    quotes: tuple[Quote, ...]

    def token_at(self, offsets: ArrayLike) -> Indices:
        """For each character offset, the token that holds it, or else the next token."""
        return np.searchsorted(self.ends, offsets, side="right")

    def token_after(self, offsets: ArrayLike) -> Indices:
        """For each span's end offset, the index just past the span's last token."""
        return np.searchsorted(self.starts, offsets, side="left")

    def chapter_at(self, offsets: ArrayLike) -> Indices:
        """For each character offset, its chapter's number."""
        return np.maximum(np.searchsorted([c.start for c in self.layout.chapters], offsets, side="right"), 1)

    def phrase(self, start: int, end: int) -> str:
        """The text between two offsets on one line, without italic marks. For a name, this is its alias."""
        return " ".join(self.text[start:end].replace("_", "").replace("’", "'").split())
