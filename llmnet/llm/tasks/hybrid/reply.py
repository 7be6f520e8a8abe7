"""The review's reply, and the decisions that it stands for."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any, Literal

from pydantic import BaseModel, model_validator
from pydantic.json_schema import SkipJsonSchema

from llmnet.annotations import Decision, Gender, Span
from llmnet.corrections.chapters import NUMBERS
from llmnet.corrections.model import BY_OFFSET, Selector
from llmnet.corrections.selecting import holds
from llmnet.lang import alias_key
from llmnet.llm.reading.passages import inert
from llmnet.llm.reading.thin import check_misfits
from llmnet.llm.tasks.hybrid.entries import Entry
from llmnet.llm.usage import Usage
from llmnet.text.document import Document

_LONGEST_NAME = 80
_USUAL = 0.75
"""The share of a shared name's uses from which it stands for the entry that has them."""


class Change(BaseModel):
    reason: str
    action: Literal["merge", "assign", "cut", "drop", "gender", "narrator"] | SkipJsonSchema[Literal["split"]]
    """A user's own prompt may still ask for `split`."""
    names: list[str]
    entry: str | None
    to: str | None
    chapters: str | None
    gender: Gender | None

    @model_validator(mode="before")
    @classmethod
    def _absent_is_null(cls, data: Any) -> Any:
        """A strict schema must require every field, but a model without one leaves out those that it does not need."""
        return dict.fromkeys(("entry", "to", "chapters", "gender")) | data if isinstance(data, dict) else data


class ReviewReply(BaseModel):
    changes: list[Change]


def _key(name: str) -> str:
    return alias_key(inert(name))


class _Reader:
    """A reply's names mean the cast as it was shown, whatever its other changes do to that."""

    def __init__(
        self, entries: Sequence[Entry], loose: Collection[str], document: Document, reply: ReviewReply
    ) -> None:
        self.entries, self.document, self.absent = entries, document, 0
        self.spelling = {_key(phrase): phrase for phrase in loose}
        self.uses: dict[str, dict[int, int]] = defaultdict(dict)
        for number, entry in enumerate(entries):
            for alias, spans in entry.aliases.items():
                self.spelling.setdefault(_key(alias), alias)
                self.uses[_key(alias)][number] = len(spans)
            self.uses.setdefault(_key(entry.handle), {number: 1})
        moves = [change for change in reply.changes if change.action in ("assign", "cut", "split")]
        self.moved: dict[str, list[Span]] = defaultdict(list)
        """Where each name may change hands."""
        for change in moves:
            spans = Selector(chapters=tuple(filter(None, (self.ranges(change.chapters) or "").split(",")))).spans(
                document
            )
            for name in change.names:
                self.moved[_key(name)] += spans
        self.new: dict[str, str] = {}

    def entry(self, name: str, but: int | None = None) -> int | None:
        if found := BY_OFFSET.fullmatch(name):
            held = ((n, span) for n, entry in enumerate(self.entries) for own in entry.aliases.values() for span in own)
            return next((number for number, span in held if span[0] == int(found[1]) and number != but), None)
        uses = {number: count for number, count in self.uses.get(_key(name), {}).items() if number != but}
        return next((number for number, count in uses.items() if count >= _USUAL * sum(uses.values())), None)

    def address(self, number: int) -> str:
        """A name that means an entry before and after all the changes."""
        entry = self.entries[number]
        own = (alias for alias in entry.aliases if len(self.uses[_key(alias)]) == 1 and _key(alias) not in self.moved)
        uses = ((alias, start) for alias, spans in entry.aliases.items() for start, _ in spans)
        staying = (f"{alias}@{start}" for alias, start in uses if not holds(self.moved.get(_key(alias), ()), start))
        return next(chain(own, staying), entry.handle)

    def people(self, names: Sequence[str]) -> tuple[str, ...]:
        found = [self.new.get(_key(name)) or self._person(name) for name in names]
        self.absent += found.count(None)
        return tuple(dict.fromkeys(filter(None, found)))

    def _person(self, name: str) -> str | None:
        return None if (number := self.entry(name)) is None else self.address(number)

    def aliases(self, names: Sequence[str]) -> tuple[str, ...]:
        self.absent += sum(_key(name) not in self.spelling for name in names)
        return tuple(dict.fromkeys(self.spelling[key] for key in map(_key, names) if key in self.spelling))

    def ranges(self, typed: str | None) -> str | None:
        """Chapters in the form of a decision, or `None` if the book has no such."""
        parts = (
            [NUMBERS.fullmatch(part.strip()) for part in re.sub(r"(?i)ch[a-z]*\.?", "", typed).split(",")]
            if typed
            else []
        )
        bounds = [(int(found[1]), int(found[2] or found[1])) if found else (0, 0) for found in parts]
        fits = all(1 <= first <= last <= len(self.document.layout.chapters) for first, last in bounds)
        return ",".join(f"{first}-{last}" if first < last else str(first) for first, last in bounds) if fits else None

    def _assign(self, change: Change, chapters: str, reason: str) -> Decision | None:
        names, to = self.aliases(change.names), " ".join((change.to or "").split())
        holders = {number for name in names for number in self.uses.get(_key(name), ())}
        source = self.entry(change.entry) if change.entry else next(iter(holders)) if len(holders) == 1 else None
        if not names or not alias_key(to) or len(to) > _LONGEST_NAME or (holders and source not in holders):
            return None
        target = self.entry(to, but=source)
        is_new = target is None or _key(to) in self.new
        if target is None:
            if "@" in to or len(self.uses.get(_key(to), {}).keys() - {source}) > 1:
                return None
            self.moved.setdefault(_key(to), [])
            self.new.setdefault(_key(to), to)
        to = self.new[_key(to)] if is_new or target is None else self.address(target)
        holder = self.address(source) if holders and source is not None else ""
        return Decision("assign", names, chapters, reason, holder, to, is_new)

    def decision(self, change: Change, chapters: str) -> Decision | None:
        action, reason = change.action, " ".join(change.reason.split())
        if action == "assign":
            return self._assign(change, chapters, reason)
        if action == "cut":
            whole, parts = self.aliases(change.names[:1]), [" ".join(part.split()) for part in change.names[1:]]
            source = self.entry(whole[0]) if whole else None
            if source is None or not parts or not all(part and part in whole[0] for part in parts):
                return None
            return Decision(action, (*whole, *parts), "", reason, self.address(source))
        names = self.aliases(change.names) if action == "split" else self.people(change.names)
        if len(names) <= (action in ("merge", "split")):
            return None
        if action == "narrator":
            holder = self.people([change.entry]) if change.entry else ("",)
            return Decision(action, names[:1], chapters, reason, holder[0]) if holder else None
        return Decision(action, names, (change.gender or "") if action == "gender" else "", reason)


def read_reply(
    reply: ReviewReply, entries: Sequence[Entry], loose: Collection[str], document: Document
) -> tuple[list[Decision], Usage]:
    """The changes whose names are in the cast and that say all that their action needs. Names move before any merge."""
    reader, decisions, misfits = _Reader(entries, loose, document, reply), [], 0
    for change in sorted(reply.changes, key=lambda change: change.action not in ("assign", "cut")):
        ranges = reader.ranges(change.chapters) if change.action in ("assign", "narrator") else ""
        decision = reader.decision(change, ranges or "")
        if ranges is None or (change.action == "gender" and not change.gender):
            misfits += 1
        elif decision:
            decisions.append(decision)
    total = sum(len(change.names) for change in reply.changes)
    check_misfits(reader.absent, total, "names must come from the cast, spelled as there")
    return decisions, Usage(dropped_names=reader.absent, dropped_numbers=misfits)
