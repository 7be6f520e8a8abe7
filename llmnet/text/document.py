"""A book as the rest of llmnet sees it."""

import re
import unicodedata
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

Indices = NDArray[np.int64]

LICENCE = "Project Gutenberg's text"
PAGE_HEAD = "page head"
"""Why a running head, a page number or a binder's mark is skipped. A sentence may run on past one."""

_BROKEN_WORD = re.compile(r"(?<=\w)-\r?\n[ \t]*(?=\w)")
_UNREAD = re.compile("[_*\u00ad\u200b\u2060]")


@dataclass(frozen=True, slots=True)
class Chapter:
    """A chapter, numbered from 1, with its character offsets."""

    number: int
    title: str
    start: int
    end: int
    story: int = 0
    """Which of a collection's independent stories it belongs to, from 0. In a novel, it is 0 throughout."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """Matter that stays in the text but holds no tokens, such as a licence or a contents list."""

    reason: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Speech:
    """Words that are spoken under a speaker's label, as in a play, and that label. Both are character offsets."""

    start: int
    end: int
    label: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Layout:
    """What reading decided about a text. With the text, it is all that is needed to make the same `Document`."""

    title: str
    chapters: tuple[Chapter, ...]
    skipped: tuple[Skipped, ...]
    speeches: tuple[Speech, ...] = ()
    metadata: dict[str, str] = field(default_factory=dict, hash=False)
    """What a TEI header says of the work, such as its `author` and `year`."""
    doubts: tuple[str, ...] = ()
    """Signs in the source that the chapters are wrong. `reading_doubts` adds those that the story itself shows."""
    set_off: tuple[tuple[int, int], ...] = ()
    """The character offsets of what the markup sets off from the text around it, such as block quotes."""


@dataclass(frozen=True, slots=True)
class Quote:
    """Direct speech as token indices without its marks, `end` excluded.

    A speech of several paragraphs is one quote per paragraph, and each but the first `continues` the one before.
    """

    start: int
    end: int
    continues: bool = False
    label: tuple[int, int] | None = None
    """The tokens of the speaker's name, where a label gives it, as in a play. They stand before the speech."""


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

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """The character offsets of the tokens from `start` up to `end`."""
        return int(self.starts[start]), int(self.ends[end - 1])

    def chapter_at(self, offsets: ArrayLike) -> Indices:
        """For each character offset, its chapter's number."""
        return np.maximum(np.searchsorted([c.start for c in self.layout.chapters], offsets, side="right"), 1)

    def spoken(self) -> NDArray[np.bool_]:
        """For each token, whether it is in a quotation."""
        spoken = np.zeros(len(self.words), dtype=bool)
        for quote in self.quotes:
            spoken[quote.start : quote.end] = True
        return spoken

    def phrase(self, start: int, end: int) -> str:
        """The text between two offsets on one line, without italic marks. For a name, this is its alias."""
        text = self.text[start:end]
        if "\n" in text:
            text = _BROKEN_WORD.sub(lambda broken: self._whole(broken, start), text)
        text = _UNREAD.sub("", text).replace("’", "'")
        return unicodedata.normalize("NFC", " ".join(text.split()))

    def _whole(self, broken: re.Match[str], offset: int) -> str:
        """What joins the halves of a word that is broken at a line's end: a hyphen or nothing."""
        token = int(self.token_at(offset + broken.start()))
        if token == len(self.words) or self.starts[token] >= offset + broken.start():
            return broken[0]
        source = self.text[self.starts[token] : self.ends[token]]
        return "-" if self.words[token].count("-") >= source.count("-") else ""
