"""The lines of a book with what each looks like, for finding its layout."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from llmnet.text.document import Skipped
from llmnet.text.lines import Break, Line, ends_sentence
from llmnet.text.source import Source
from llmnet.text.structure.headings import Label, is_title, parse_label, plain

_LEAD_IN = (":", ",", ":—", ":--", ":\u2060—")


@dataclass(frozen=True)
class Page:
    """Everything here is addressed by a line's index."""

    lines: list[Line]
    ends: list[int]
    """For each line, the index just past its paragraph."""
    labels: dict[int, Label]
    """The lines that could be numbered or named headings."""
    marked: dict[int, int]
    """The level of each line that the markup calls a heading."""
    insets: dict[int, int]
    """For each line of a block quotation, the index just past the block."""
    prose: list[int]
    """How many characters of prose come before each line, and before the end."""

    def paragraph(self, line: int) -> str:
        """The text from a line to the end of its paragraph."""
        return " ".join(each.text for each in self.lines[line : self.ends[line]])

    def paragraphs(self, start: int, end: int) -> Iterator[int]:
        """The first line of each paragraph."""
        while start < end:
            yield start
            start = self.ends[start]

    def prose_between(self, start: int, end: int) -> int:
        """How many characters of prose these lines hold."""
        return self.prose[end] - self.prose[start]

    def is_quoted(self, line: int) -> bool:
        """Whether a line is something that the story shows, such as a headline or a signature, going by its setting."""
        while line - 1 in self.marked and line in self.marked and self.marked[line - 1] >= self.marked[line]:
            line -= 1
        leads_in = line > 0 and self.prose_between(line - 1, line) > 0 and self.lines[line - 1].text.endswith(_LEAD_IN)
        return leads_in or line in self.insets

    def line_at(self, offset: int) -> int:
        """The first line that starts at or after an offset."""
        return bisect_left(self.lines, offset, key=lambda line: line.start)

    def skip(self, reason: str, start: int, end: int) -> Skipped:
        """These lines as skipped matter."""
        return Skipped(reason, self.lines[start].start, self.lines[end - 1].end)


def visible(lines: list[Line], skipped: Iterable[Skipped]) -> list[Line]:
    """The lines that are not wholly skipped."""
    starts = [line.start for line in lines]
    hidden = {
        i
        for each in skipped
        for i in range(bisect_left(starts, each.start), bisect_left(starts, each.end))
        if lines[i].end <= each.end
    }
    return [line for i, line in enumerate(lines) if i not in hidden]


def read_page(source: Source, lines: list[Line]) -> Page:
    """Work out what each of a source's lines looks like."""
    starts = [line.start for line in lines]
    firsts = [i for i, line in enumerate(lines) if line.after or not i]
    ends = [end for start, end in pairwise([*firsts, len(lines)]) for _ in range(start, end)]
    levels = dict(source.headings)
    marked = {i: levels[line.start] for i, line in enumerate(lines) if line.start in levels}

    insets: dict[int, int] = {}
    for span in source.marked("inset"):
        first, end = bisect_left(starts, span.start), bisect_left(starts, span.end)
        if first not in insets and span.end - span.start < len(source.text) / 2:  # some sites indent a whole page
            insets |= dict.fromkeys(range(first, end), end)

    labels = {}
    for i, line in enumerate(lines):
        separate = line.after or not i or i - 1 in labels
        if (separate or len(line.text) < 25) and (label := parse_label(line.text)):
            alone = label.level == "chapter" and not label.title and ends_sentence(lines[i - 1].text)
            if i in marked or alone or (separate and _fits(label, lines, i, ends[i])):
                labels[i] = label

    sizes = [0] * len(lines)
    for first in firsts:
        body = next((i for i in range(first, ends[first]) if i not in labels and i not in marked), None)
        if body is not None and _is_prose(" ".join(line.text for line in lines[body : ends[first]])):
            for i in range(body, ends[first]):
                sizes[i] = 0 if i in labels else len(lines[i].text)
    return Page(lines, ends, labels, marked, insets, list(accumulate(sizes, initial=0)))


def _fits(label: Label, lines: list[Line], at: int, end: int) -> bool:
    """Whether what follows the number is a title, and not the start of a paragraph of prose."""
    if not label.title:
        return end == at + 1 or not lines[at + 1].text[0].islower() or label.level == "chapter"
    if end < len(lines) and lines[end].after is Break.SENTENCE and label.title[-1] == "." and not label.title.isupper():
        return False  # a sentence splitter may have run the heading into the story
    rest = " ".join([label.title, *(line.text for line in lines[at + 1 : min(end, at + 6)])])
    if is_title(rest) or (is_title(label.title) and end > at + 1 and parse_label(lines[at + 1].text)):
        # A bare word or `I` needs more than a short line to be a number: `One Summer Day`, `I Go to Sea`.
        return label.family != "word" or plain(lines[at].text).removesuffix(label.title).rstrip()[-1] in ".:—–-"
    whole = lines[at].after is Break.PARAGRAPH and end < len(lines) and lines[end].after is Break.PARAGRAPH
    if label.level not in ("chapter", "other"):
        return whole and len(rest) < 100 and bool(re.match(r"[IVXL]+\.|\d+\.\d", lines[at].text))
    if whole and end <= at + 4 and len(rest) < (250 if lines[end].blanks else 100):
        return True
    return is_title(label.title) and (len(lines[at].text) < 50 or label.title.isupper())


def _is_prose(text: str) -> bool:
    return not is_title(text) and bool(re.search(r"[^\W\d_]", text))
