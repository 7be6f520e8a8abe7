"""Passages as a reader cites them: whole sentences, with chapter and offsets."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from llmnet.annotations import Span
from llmnet.corrections.chapters import chapter_name
from llmnet.network import Passage
from llmnet.network.ties import joined
from llmnet.places.model import Placement
from llmnet.text.document import Document, Layout
from llmnet.text.structure.headings import parse_label

WHOLE_SENTENCE_TOKENS = 45
CONTEXT_TOKENS = 20
_LABEL = re.compile(r"(?:(?P<part>(?P<kind>volume|book|part) [^,]+), )?(?P<chapter>chapter\b.*)", re.IGNORECASE)
_LONG_STRETCH = re.compile(r"(.{200}\S*) .{300,} (\S*.{200})")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`text` is what `text.txt` holds from `start` to `end`. `marks` are the spans that matter, by the same offsets."""

    chapter: int
    start: int
    end: int
    text: str
    marks: tuple[Span, ...] = ()
    weight: int = 1
    note: str = ""

    def pieces(self) -> Iterator[tuple[str, int | None]]:
        """The text on one line, cut at the marks. A marked piece comes with its offset.

        The middle of a long stretch between two marks is left out.
        """
        done = self.start
        for start, end in [*self.marks, (self.end, self.end)]:
            start = max(start, done)
            for left, right, offset in ((done, start, None), (start, end, start)):
                if left < right:
                    piece = re.sub(r"\s+", " ", self.text[left - self.start : right - self.start])
                    long = offset is None and self.marks and _LONG_STRETCH.fullmatch(piece)
                    yield f"{long[1]} […] {long[2]}" if long else piece, offset
            done = max(done, end)


def chapter_names(layout: Layout) -> dict[int, str]:
    """What to cite each chapter as: the book's own name for it, with its number if another shares that name."""
    names = {chapter.number: _in_figures(chapter_name(layout, chapter.number)) for chapter in layout.chapters}
    uses = Counter(names.values())
    return {number: name if uses[name] == 1 else f"{name} (no. {number})" for number, name in names.items()}


def _in_figures(name: str) -> str:
    """A chapter's label in a short, even form.

    >>> [_in_figures(name) for name in ("CHAPTER XII", "VOLUME II, CHAPTER XV", "Letter 4")]
    ['Chapter 12', 'Vol. 2, ch. 15', 'Letter 4']
    """
    found = _LABEL.fullmatch(name)
    chapter = found and parse_label(found["chapter"])
    if not found or not chapter or chapter.major:
        return name
    if not found["part"]:
        return f"Chapter {chapter.number}"
    part = parse_label(found["part"])
    kind = found["kind"].capitalize().replace("Volume", "Vol.")
    return f"{kind} {part.number}, ch. {chapter.number}" if part else name


def excerpts(document: Document, passages: Sequence[Passage], *, join: bool = True) -> list[Excerpt]:
    """Passages in text order, widened to whole sentences where that adds little. Those that overlap are joined."""
    if not passages or not document.words:
        return []
    last = len(document.words) - 1
    firsts = np.minimum(document.token_at([passage.start for passage in passages]), last)
    lasts = np.maximum(document.token_after([passage.end for passage in passages]) - 1, firsts)
    bounds = np.append(document.sentences, last + 1)
    opening = bounds[np.searchsorted(bounds, firsts, "right") - 1]
    closing = bounds[np.searchsorted(bounds, lasts, "right")] - 1
    firsts = np.where(firsts - opening <= WHOLE_SENTENCE_TOKENS, opening, firsts - CONTEXT_TOKENS)
    lasts = np.where(closing - lasts <= WHOLE_SENTENCE_TOKENS, closing, lasts + CONTEXT_TOKENS)
    firsts += [document.words[first] in (",", ";", ":", "--") and first < last for first in firsts.tolist()]
    wide = [
        Passage(min(start, p.start), max(end, p.end), p.chapter, p.weight, p.marks)
        for p, start, end in zip(passages, document.starts[firsts].tolist(), document.ends[lasts].tolist(), strict=True)
    ]
    return [
        Excerpt(p.chapter, p.start, p.end, document.text[p.start : p.end], p.marks, p.weight)
        for p in (joined(wide) if join else wide)
    ]


def excerpts_of_placements(document: Document, placements: Iterable[Placement]) -> list[Excerpt]:
    """The passage that each placement rests on, with its two mentions marked."""
    passages = []
    for placement in placements:
        marks = tuple(sorted((placement.character_span, placement.place_span)))
        passages.append(Passage(marks[0][0], max(end for _, end in marks), placement.chapter, 1, marks))
    return excerpts(document, passages, join=False)


def excerpts_at(document: Document, spans: Iterable[Span]) -> list[Excerpt]:
    """The passages around spans in text order."""
    spans = list(spans)
    chapters = document.chapter_at([start for start, _ in spans]).tolist()
    return excerpts(
        document, [Passage(*span, chapter, 1, (span,)) for span, chapter in zip(spans, chapters, strict=True)]
    )
