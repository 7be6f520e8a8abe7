"""The hybrid method's one request: the LLM reviews the cast that the cascade found."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

import numpy as np
from pydantic import BaseModel

from llmnet.annotations import Decision, Gender, Mention, Span
from llmnet.lang import alias_key
from llmnet.lang.en.pronouns import NARRATOR, person_of
from llmnet.llm.calls.request import Request
from llmnet.llm.reading.passages import Passage, bracketed, inert
from llmnet.llm.reading.thin import check_misfits
from llmnet.llm.template import Template
from llmnet.llm.usage import Usage
from llmnet.text.document import Document

# Sizes count words and punctuation marks. LLM-Coref spends over two model tokens on each of a book's, so a ninth of
# them, with the instructions and the reply, stays under a tenth of its bill.
_SHARE_OF_BOOK = 0.11
_SMALLEST, _LARGEST = 1_000, 60_000
_PIECE = re.compile(r"\w+|\S")
_LIST_SHARE, _NARRATION_SHARE = 0.45, 0.15
_MOST_ALIASES = 12
_WORDS_BEFORE, _WORDS_AFTER, _OPENING_WORDS = 12, 16, 30
_CHAPTERS = re.compile(r"(\d{1,6})(?:-(\d{1,6}))?")


@dataclass(frozen=True)
class Entry:
    """A character under review: where each alias occurs, the most used first, and the chapters that it narrates."""

    aliases: Mapping[str, Sequence[Span]]
    gender: Gender
    mentions: int
    narrates: Sequence[int] = ()
    doubts: Sequence[Span] = ()
    """Mentions that bear on a doubtful merge or split."""

    @property
    def name(self) -> str:
        return next(iter(self.aliases), NARRATOR)


def make_entry(
    document: Document,
    aliases: Sequence[str],
    gender: Gender,
    mentions: Sequence[Mention],
    narrator: bool,
    doubts: Mapping[str, Span],
) -> Entry:
    """An entry for a character. `doubts` gives the evidence about each alias of the cast that is in doubt."""
    keys = {alias_key(alias): alias for alias in reversed(aliases)}
    uses: dict[str, list[Span]] = {alias: [] for alias in aliases}
    for mention in mentions:
        if mention.kind == "name" and (alias := keys.get(alias_key(document.phrase(mention.start, mention.end)))):
            uses[alias].append((mention.start, mention.end))
    narrates = _narrated(document, mentions) if narrator else ()
    starts = {doubts[alias][0] for alias in aliases if alias in doubts}
    evidence = [span for spans in uses.values() for span in spans if span[0] in starts]
    return Entry({alias: spans for alias, spans in uses.items() if spans}, gender, len(mentions), narrates, evidence)


def _narrated(document: Document, mentions: Sequence[Mention]) -> list[int]:
    """The chapters in which a character says "I" outside quotations more than by accident."""
    spoken = np.zeros(len(document.words) + 1, dtype=bool)
    for quote in document.quotes:
        spoken[quote.start : quote.end] = True
    starts = np.array([m.start for m in mentions if person_of(document.text[m.start : m.end]) == "I"], dtype=np.int64)
    counts = Counter(document.chapter_at(starts[~spoken[document.token_at(starts)]]).tolist())
    return sorted(chapter for chapter, count in counts.items() if count > 2)


class Change(BaseModel):
    reason: str
    action: Literal["merge", "split", "drop", "gender", "narrator"]
    names: list[str]
    gender: Gender | None
    chapters: str | None


class ReviewReply(BaseModel):
    changes: list[Change]


@dataclass(frozen=True)
class ReviewQuestion:
    """The whole cast in one request, since a merge can join any two entries. `scale` shrinks it for a small context."""

    document: Document
    entries: Sequence[Entry]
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
        for entry in self.entries:
            aliases = list(entry.aliases.items())[:_MOST_ALIASES]
            names = "; ".join(f"{inert(alias)} ({len(spans)}, ch. {self._range(spans)})" for alias, spans in aliases)
            line = f"* {names or NARRATOR} | {entry.gender} | {entry.mentions}"
            if (room := room - _length(line)) < 0 and lines:
                break
            lines.append(line)
        return lines

    def _range(self, spans: Sequence[Span]) -> str:
        return _run(self.document.chapter_at([spans[0][0], spans[-1][0]]).tolist())

    def request(self) -> Request:
        narration = self._narration()
        room = self._size - _length(narration) - sum(map(_length, self._headings))
        blocks = [[heading] for heading in self._headings]
        shown: set[int] = set()
        for index, span in _evidence(self.entries[: len(blocks)]):
            if span[0] not in shown:
                shown.add(span[0])
                line = f"  {self._excerpt(span)}"
                if (room := room - _length(line)) < 0:
                    break
                blocks[index].append(line)
        prompt = self.template.fill(cast="\n".join(line for block in blocks for line in block), narration=narration)
        bounds = {"changes": len(blocks), "names": 6, "reason": 200}
        return Request(prompt, ReviewReply, 100 + 10 * len(blocks), bounds)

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
                lines.append(f"{inert(entry.name)} is taken to narrate ch. {chapters}.")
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
        """The changes whose names are in the cast and that say all that their action needs."""
        known = {alias_key(inert(alias)): alias for entry in reversed(self.entries) for alias in entry.aliases}
        if any(entry.narrates for entry in self.entries):
            known.setdefault(alias_key(NARRATOR), NARRATOR)
        decisions: list[Decision] = []
        absent = misfits = 0
        for change in reply.changes:
            absent += sum(alias_key(name) not in known for name in change.names)
            names = tuple(dict.fromkeys(known[key] for key in map(alias_key, change.names) if key in known))
            value = self._value(change)
            misfits += value is None
            if value is not None and len(names) > (change.action in ("merge", "split")):
                names = names[:1] if change.action == "narrator" else names
                decisions.append(Decision(change.action, names, value, " ".join(change.reason.split())))
        total = sum(len(change.names) for change in reply.changes)
        check_misfits(absent, total, "names must come from the cast, spelled as there")
        return decisions, Usage(dropped_names=absent, dropped_numbers=misfits)

    def _value(self, change: Change) -> str | None:
        if change.action == "gender":
            return change.gender
        if change.action != "narrator" or not change.chapters:
            return ""
        found = _CHAPTERS.fullmatch(change.chapters.replace("–", "-").replace(" ", ""))
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        return f"{first}-{last}" if 1 <= first <= last <= len(self.document.layout.chapters) else None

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
