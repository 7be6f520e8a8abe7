"""The hybrid method's one request: the LLM reviews the cast that the cascade found."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from llmnet.annotations import Decision, Span
from llmnet.corrections.chapters import chapter_name
from llmnet.lang import alias_key
from llmnet.llm.calls.request import Request
from llmnet.llm.reading.passages import Passage, bracketed, inert
from llmnet.llm.tasks.hybrid.entries import Entry
from llmnet.llm.tasks.hybrid.reply import ReviewReply, read_reply
from llmnet.llm.template import Template
from llmnet.llm.usage import Usage
from llmnet.text.document import Document
from llmnet.text.structure.headings import parse_label

# Sizes count words and punctuation marks. LLM-Coref spends over two model tokens on each of a book's, so a ninth of
# them, with the instructions and the reply, stays under a tenth of its bill.
_SHARE_OF_BOOK = 0.11
_SMALLEST, _LARGEST = 1_000, 60_000
_PIECE = re.compile(r"\w+|\S")
_LIST_SHARE, _NARRATION_SHARE = 0.45, 0.15
_MOST_ALIASES = 12
_WORDS_BEFORE, _WORDS_AFTER, _OPENING_WORDS = 12, 16, 30
_MOST_RUNS, _GAP = 3, 3
"""A name's chapters are given as up to so many runs, cut where it is not used for so many chapters."""


@dataclass(frozen=True)
class ReviewQuestion:
    """The whole cast in one request, since a merge can join any two entries. `scale` shrinks it for a small context."""

    document: Document
    entries: Sequence[Entry]
    loose: Mapping[str, Sequence[Span]]
    template: Template
    scale: float = 1.0

    @property
    def span(self) -> Span:
        return 0, len(self.document.text)

    @property
    def _size(self) -> float:
        return self.scale * min(max(_SHARE_OF_BOOK * len(self.document.words), _SMALLEST), _LARGEST)

    @cached_property
    def _headings(self) -> list[str]:
        """A line for each entry that fits, the most mentioned first."""
        lines: list[str] = []
        room = _LIST_SHARE * self._size
        bearers = Counter(alias_key(alias) for entry in self.entries for alias in entry.aliases)
        for entry in self.entries:
            aliases = list(entry.aliases.items())[:_MOST_ALIASES]
            names = "; ".join(self._uses(alias, spans, bearers[alias_key(alias)] > 1) for alias, spans in aliases)
            label = "" if entry.handle in entry.aliases else inert(entry.handle) + ": " * bool(names)
            line = f"* {label}{names} | {entry.gender} | {entry.mentions}"
            if (room := room - _length(line)) < 0 and lines:
                break
            lines.append(line)
        return lines

    def _uses(self, alias: str, spans: Sequence[Span], shared: bool = False) -> str:
        chapters = self.document.chapter_at([start for start, _ in spans])
        gaps = np.diff(chapters)
        widest = np.argsort(-gaps, kind="stable")[: _MOST_RUNS - 1]
        runs = np.split(chapters, np.sort(widest[gaps[widest] > _GAP]) + 1 if len(spans) > _MOST_RUNS else [])
        counted = " + ".join(f"{len(run)}, ch. {_run(run.tolist())}" for run in runs)
        return f"{inert(alias)} ({counted}{', shared' * shared})"

    def _numbering(self) -> list[str]:
        """Where the book's own numbers start anew or part from ours."""
        layout, lines, offset = self.document.layout, [], 0
        for chapter in layout.chapters:
            label = parse_label(chapter.title)
            if label and label.number > 0 and chapter.number - label.number != offset:
                offset = chapter.number - label.number
                lines.append(f"ch. {chapter.number} is headed {inert(chapter_name(layout, chapter.number))}.")
        return [" ".join(lines[:_MOST_ALIASES])] if lines else []

    def request(self) -> Request:
        narration = self._narration()
        entries, loose = self.entries[: len(self._headings)], list(self.loose.items())
        blocks = [[heading] for heading in self._headings]
        blocks += [[f"? {self._uses(phrase, spans)}"] for phrase, spans in loose] + [self._numbering()]
        room = self._size - _length(narration) - sum(_length(line) for block in blocks for line in block)
        shown: set[int] = set()
        for index, span in _evidence([*entries, *(Entry("", dict([item]), "unknown", 0) for item in loose)]):
            if span[0] not in shown:
                shown.add(span[0])
                line = f"  ch. {self.document.chapter_at(span[0])}: {self._excerpt(span)}"
                if (room := room - _length(line)) < 0:
                    break
                blocks[index].append(line)
        prompt = self.template.fill(cast="\n".join(line for block in blocks for line in block), narration=narration)
        bounds = {"changes": len(blocks), "names": _MOST_ALIASES, "reason": 200}
        return Request(prompt, ReviewReply, 100 + 12 * len(blocks), bounds)

    def _excerpt(self, span: Span) -> str:
        document = self.document
        first = max(0, int(document.token_at(span[0])) - _WORDS_BEFORE)
        passage = Passage(
            document, first, first, min(len(document.words), int(document.token_after(span[1])) + _WORDS_AFTER)
        )
        mark = passage.in_text(span)
        return " ".join(bracketed(passage.text, [(mark, "")] if mark else []).split())

    def _narration(self) -> str:
        """Who is taken to narrate which chapters, and how those chapters begin, as far as there is room."""
        document, lines = self.document, []
        for entry in self.entries:
            runs = groupby(enumerate(entry.narrates), lambda pair: pair[1] - pair[0])
            if chapters := ", ".join(_run([number for _, number in run]) for _, run in runs):
                lines.append(f"{inert(entry.handle)} is taken to narrate ch. {chapters}.")
        narrated = sorted({number for entry in self.entries for number in entry.narrates})
        room = int(_NARRATION_SHARE * self._size / max(1, len(narrated)))
        for number in narrated if room >= 10 else ():
            chapter = document.layout.chapters[number - 1]
            first = int(document.token_at(chapter.start))
            opening = Passage(document, first, first, min(len(document.words), first + _OPENING_WORDS)).text
            title = f"({inert(chapter.title)}) " if chapter.title else ""
            lines.append(" ".join(f"ch. {number} {title}{opening}".split()[:room]))
        return "\n".join(lines)

    def read(self, reply: ReviewReply) -> tuple[list[Decision], Usage]:
        return read_reply(reply, self.entries, self.loose, self.document)

    def shorter(self) -> list["ReviewQuestion"]:
        return [replace(self, scale=self.scale / 2)] if self._size > _SMALLEST else []


def _length(text: str) -> int:
    return len(_PIECE.findall(text))


def _run(numbers: Sequence[int]) -> str:
    return str(numbers[0]) if numbers[0] == numbers[-1] else f"{numbers[0]}-{numbers[-1]}"


def _evidence(entries: Sequence[Entry]) -> Iterator[tuple[int, Span]]:
    """Mentions worth showing, with their entries' indices, the most telling first.

    A book explains a name where it first uses it, and a change of name where it last does.
    Each further excerpt of one entry is worth less than the last.
    """
    ranked = []
    for index, entry in enumerate(entries):
        uses = list(entry.aliases.values())[:_MOST_ALIASES]
        firsts, middles = [spans[0] for spans in uses], [spans[len(spans) // 2] for spans in uses[:3]]
        lasts = [spans[-1] for spans in uses[:1]]
        spans = dict.fromkeys([*firsts[:1], *entry.doubts[:2], *firsts[1:], *lasts, *middles])
        weight = sum(map(len, uses)) ** 0.5
        ranked += [(-weight / (1 + rank) ** 2, index, span) for rank, span in enumerate(spans)]
    return ((index, span) for _, index, span in sorted(ranked))
