"""A book cut into passages, and a passage as an LLM sees it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from llmnet.annotations import Span
from llmnet.text.document import Document, Indices

PASSAGE_WORDS = 2500
CONTEXT_WORDS = 250
SHORTEST = 40
"""A passage of fewer words is not halved."""

# Brackets are our marks and angle brackets our tags, so a book's own become look-alikes of the same length.
_INERT = str.maketrans("[]<>", "()‹›") | dict.fromkeys((*range(9), *range(14, 32), 127), "\ufffd")
_CLOSING = frozenset((*",.;:!?)]”’", "--", "'s", "'d", "'m", "'ll", "'re", "'ve", "n't"))
_OPENING = frozenset((*"([“‘", "--"))


def inert(text: str) -> str:
    """Text from a book that cannot pass for a prompt's tags or marks."""
    return text.translate(_INERT)


@dataclass(frozen=True, eq=False)
class Passage:
    """The tokens from `first` to `last` (excluded), shown after those from `context` to `first`.

    Its `text` is made from the tokens, so a story gives the same requests however its file is wrapped or encoded.
    """

    document: Document
    context: int
    first: int
    last: int

    @property
    def span(self) -> Span:
        """Where the passage lies in the book, without its context."""
        return self.document.offsets(self.first, self.last)

    @property
    def text(self) -> str:
        """The context and the passage."""
        return self._shown[0]

    @property
    def body(self) -> int:
        """Where the passage starts in `text`."""
        return int(self._shown[1][self.first - self.context])

    @cached_property
    def _shown(self) -> tuple[str, Indices]:
        document, positions, length = self.document, [], 0
        pieces: list[str] = []
        breaks = set(_between(document.paragraphs, self.context, self.last).tolist())
        own = slice(self.context, self.last)
        tokens = zip(document.words[own], document.starts[own].tolist(), document.ends[own].tolist(), strict=True)
        before, done = "", 0
        for index, (word, start, end) in enumerate(tokens, self.context):
            gap = "" if not pieces else "\n\n" if index in breaks else _gap(before, document.text[done:start], word)
            positions.append(length + len(gap))
            pieces.append(gap + word)
            before, done, length = word, end, length + len(gap) + len(word)
        return inert("".join(pieces)), np.array(positions, dtype=np.int64)

    def in_book(self, span: Span) -> Span:
        """The offsets in the book of a span of `text`. It can start or end inside a token, as in "qu'Emma"."""
        document, positions = self.document, self._shown[1]
        offsets = []
        for position, side in ((span[0], 0), (span[1] - 1, 1)):
            own = int(np.searchsorted(positions, position, side="right")) - 1
            index, inside = self.context + own, position - int(positions[own]) + side
            start, end, word = int(document.starts[index]), int(document.ends[index]), document.words[index]
            whole = side and inside >= len(word.rstrip("."))
            offsets.append(end if whole else min(start + inside, end))
        return offsets[0], offsets[1]

    def in_text(self, span: Span) -> Span | None:
        """The place in `text` of a span of whole tokens of the book, if it is all there."""
        first, last = int(self.document.token_at(span[0])), int(self.document.token_after(span[1]))
        return self.of_tokens(first, last) if self.context <= first < last <= self.last else None

    def of_tokens(self, first: int, last: int) -> Span:
        """The place in `text` of the book's tokens from `first` up to `last`."""
        positions = self._shown[1]
        end = positions[last - 1 - self.context] + len(self.document.words[last - 1])
        return int(positions[first - self.context]), int(end)

    def halves(self) -> list["Passage"]:
        """Two shorter passages that cover this one, or none if it is too short."""
        if self.last - self.first < SHORTEST:
            return []
        quarter = (self.last - self.first) // 4
        middle = _best_break(self.document, self.first + quarter, self.first + 2 * quarter, self.last - quarter)
        bounds = ((self.first, middle), (middle, self.last))
        return [_with_context(self.document, self.context, first, last) for first, last in bounds]


def _gap(before: str, between: str, word: str) -> str:
    if word.lower() in _CLOSING or before in _OPENING:
        return ""
    return " " if between == " " or word == "“" or before == "”" or any(map(str.isspace, between)) else ""


def cut(document: Document, words: int | None = None) -> list[Passage]:
    """Passages of about equal length and at most `words` tokens, ending at paragraph ends where there are any.

    None crosses a chapter break, so editing one chapter leaves the requests for all others as they were.
    """
    # In a script without spaces, a token is a whole clause. It counts by its length.
    sizes = np.cumsum([0, *(max(1, len(word.encode(errors="replace")) // 8) for word in document.words)])
    starts = document.token_at([chapter.start for chapter in document.layout.chapters]).tolist()
    passages = []
    for start, end in pairwise(sorted({0, *starts, len(document.words)})):
        bounds = [start, *_cuts(document, sizes, start, end, words or PASSAGE_WORDS), end]
        passages += [_with_context(document, start, first, last) for first, last in pairwise(bounds)]
    return passages


def _cuts(document: Document, sizes: Indices, first: int, end: int, limit: int) -> Iterator[int]:
    while (left := sizes[end] - sizes[first]) > limit and first + 1 < end:
        even = left / math.ceil(left / limit)
        found = np.searchsorted(sizes, sizes[first] + np.array([even / 2, even, limit]), side="right") - 1
        low, best, high = np.clip(found, first + 1, end - 1).tolist()
        yield (first := _best_break(document, low, best, high))


def _best_break(document: Document, low: int, best: int, high: int) -> int:
    """The start of a paragraph, or else of a sentence, that is nearest to `best`."""
    for starts in (document.paragraphs, document.sentences):
        if len(near := _between(starts, low, high + 1)):
            return int(near[np.abs(near - best).argmin()])
    return best


def _with_context(document: Document, earliest: int, first: int, last: int) -> Passage:
    start = max(earliest, first - min(CONTEXT_WORDS, last - first))
    sentences = _between(document.sentences, start, first)
    return Passage(document, int(sentences[0]) if len(sentences) else start, first, last)


def _between(indices: Indices, low: int, high: int) -> Indices:
    return indices[np.searchsorted(indices, low) : np.searchsorted(indices, high)]


def nested(spans: Iterable[Span]) -> list[Span]:
    """Distinct spans, outer before inner, without any that crosses an earlier one's end."""
    kept: list[Span] = []
    ends: list[int] = []
    for start, end in sorted(set(spans), key=lambda span: (span[0], -span[1])):
        while ends and ends[-1] <= start:
            ends.pop()
        if start < end and not (ends and end > ends[-1]):
            kept.append((start, end))
            ends.append(end)
    return kept


def bracketed(text: str, marks: Sequence[tuple[Span, object]], tags: Sequence[tuple[int, str]] = ()) -> str:
    """A text with each span in brackets and its label after them, and each tag at its position.

    >>> bracketed("her father came", [((0, 10), 0), ((0, 3), 1)])
    '[[her]1 father]0 came'
    """
    signs = [(end, 0, -start, f"]{label}") for (start, end), label in marks]
    signs += [(position, 1, 0, tag) for position, tag in tags]
    signs += [(start, 2, 0, "[") for (start, _), _ in marks]
    pieces, done = [], 0
    for position, _, _, sign in sorted(signs):
        pieces += [text[done:position], sign]
        done = position
    return "".join(pieces) + text[done:]
