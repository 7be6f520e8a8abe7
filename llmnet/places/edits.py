"""Applies the user's corrections to places."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from llmnet.annotations import PlaceMention
from llmnet.corrections.check import typed_names
from llmnet.corrections.model import Change, Corrections, Entry
from llmnet.lang import alias_key
from llmnet.places.assigning import give, selected
from llmnet.places.draft import Draft
from llmnet.places.model import Location, Setting
from llmnet.places.phrases import Phrase
from llmnet.text.document import Document


class _Index:
    """Finds places by what a user types. "the room" means every scene's, and "the room (ch. 3)" that chapter's."""

    def __init__(self, drafts: Sequence[Draft]) -> None:
        self.found: dict[str, list[Draft]] = defaultdict(list)
        self.names: dict[Draft, set[str]] = defaultdict(set)
        for draft in drafts:
            self.add(draft, draft.label, *draft.aliases)

    def add(self, draft: Draft, *names: str) -> None:
        self.names[draft].update(names)
        for name in names:
            self.found[alias_key(name)].append(draft)

    def __call__(self, *names: str) -> list[Draft]:
        return list(dict.fromkeys(d for name in names for d in self.found[alias_key(name)] if d.mentions))


class _Editor:
    """Has a method for each section, which says what it changed, if anything."""

    def __init__(self, document: Document, drafts: list[Draft], mentions: Sequence[PlaceMention]) -> None:
        self.document, self.drafts, self.found = document, drafts, mentions
        self.find = _Index(drafts)
        self.dropped: set[Draft] = set()

    def apply(self, entry: Entry) -> Change:
        names = [name for subject, name, is_new in typed_names(entry) if subject == "place" and not is_new]
        unknown = tuple(name for name in names if not self.find(name) and name not in entry.selector.names)
        before, faults = self._shown(names), list[str]()
        if entry.section in ("places.assign", "places.mentions"):
            text = "" if unknown else self._assign(entry, faults)
        else:
            text = getattr(self, entry.section.removeprefix("places."))(entry.data)
            text = text if self._shown(names) != before else ""
        idle = "No effect." if unknown or faults else "No effect: it was already so."
        return Change(entry, f"{text}." if text else idle, effective=bool(text), faults=tuple(faults), unknown=unknown)

    def _shown(self, names: Sequence[str]) -> list[object]:
        return [
            (d.label, len(d.mentions), d.decide_setting(), d.location, d.within, d.nested, d.mapped, d in self.dropped)
            for d in self.find(*names)
        ]

    def split(self, names: Sequence[str]) -> str:
        parts = [_split(draft, names) for draft in self.drafts]
        self.drafts = [part for own in parts for part in own]
        self.find = _Index(self.drafts)
        return "Split into " + " and ".join(f"[{', '.join(p.aliases)}]" for own in parts if own[1:] for p in own)

    def merge(self, names: Sequence[str]) -> str:
        """Join places into the first, which keeps its name and answers to all of theirs."""
        if len(drafts := self.find(*names)) < 2:
            return ""
        kept, *others = drafts
        kept.chapter = None
        kept.name = kept.label
        text = _went(sum(len(other.mentions) for other in others), others, kept.label)
        for other in others:
            self.find.add(kept, *self.find.names[other])
            kept.location = kept.location or other.location
            kept.within = next((d.within for d in drafts if d.within and d.within.final not in drafts), None)
            kept.absorb(other)
        return text

    def rename(self, data: Mapping[str, str]) -> str:
        ((old, new),) = data.items()
        for draft in self.find(old):
            if new not in self.find.names[draft]:  # a place that `assign` made
                self.find.add(draft, new)
            draft.name = new
        return f"“{old}” is now called {new}"

    def setting(self, data: Mapping[str, Setting]) -> str:
        ((name, setting),) = data.items()
        for draft in self.find(name):
            draft.setting = setting
        return f"The setting of “{name}” is now {setting}"

    def coordinates(self, data: Mapping[str, list[float] | None]) -> str:
        ((name, point),) = data.items()
        for draft in self.find(name):
            location = Location(*point) if point else None
            if draft.location and not (location and location.distance(draft.location) <= draft.location.radius + 25):
                draft.within = None  # that was the namesake's
            draft.location, draft.mapped = location, bool(point)
        return f"“{name}” is now {'at {}, {}'.format(*point) if point else 'off the map'}"

    def within(self, data: Mapping[str, str | None]) -> str:
        ((name, around),) = data.items()
        outer = next(iter(self.find(around)), None) if around else None
        for draft in self.find(name) if outer or not around else ():
            for other in (outer, *outer.enclosing()) if outer else ():
                if other.within and other.within.final is draft:
                    other.within = None  # the user's word breaks the ring
            draft.within, draft.nested = outer, True
        return f"“{name}” is now within {outer.label if outer else 'no other place'}"

    def drop(self, name: str) -> str:
        self.dropped.update(self.find(name))
        return f"“{name}” is dropped"

    def _assign(self, entry: Entry, faults: list[str]) -> str:
        if not (held := list(selected(self.document, entry.selector, self.found, self.drafts, self.find))):
            at = entry.selector.at
            near = (
                min((m.start for m in self.found), key=lambda start: abs(start - at[0]), default=None) if at else None
            )
            hint = "" if near is None else f" The nearest starts at {near}."
            faults.append(f"No such mention of a place was found there, so this has no effect.{hint}")
            return ""
        name, (first, _) = entry.data.get("to", entry.data.get(held[0][0].start)), held[0]
        found = self.find(name) if name else []
        # Of the many places called "the kitchen", the one meant is that nearest in the text.
        target = min(found, key=lambda draft: min(abs(m.start - first.start) for m in draft.mentions), default=None)
        if name and not target:
            target = Draft(
                Phrase("name", (first.start, first.end), tuple(alias_key(name).split())), name, level="house"
            )
            self.drafts.append(target)
            self.find.add(target, name)
        held = [(mention, draft) for mention, draft in held if draft is not target]
        where = f"{target.label}{'' if found else ' (new)'}" if target else "no place"
        text = _went(len(held), [draft for _, draft in held], where) if held else ""
        give(held, target, with_aliases=bool(entry.selector.names))
        return text


def _went(number: int, sources: Sequence[Draft | None], target: str) -> str:
    names = list(dict.fromkeys(draft.label if draft else "no place" for draft in sources))
    listed = ", ".join(names[:4]) + " and others" * (len(names) > 4)
    return f"{number:,} mention{'s' * (number > 1)} went from {listed} to {target}"


def correct(
    document: Document, drafts: list[Draft], mentions: Sequence[PlaceMention], corrections: Corrections
) -> tuple[list[Draft], list[Change]]:
    """The places after the corrections, which are made section by section, and what each did."""
    editor = _Editor(document, drafts, mentions)
    changes = [editor.apply(entry) for entry in corrections.of("places.split")]
    for old, new in (pair for entry in corrections.of("places.rename") for pair in entry.data.items()):
        for draft in editor.find(old):
            editor.find.add(draft, new)
    for section in ("assign", "merge", "rename", "setting", "coordinates", "within", "drop", "mentions"):
        changes += map(editor.apply, corrections.of(f"places.{section}"))
    return [draft for draft in editor.drafts if draft.mentions and draft not in editor.dropped], changes


def _split(draft: Draft, names: Sequence[str]) -> list[Draft]:
    """Give each of the names that a place holds, after the first, a place of its own."""
    held = {alias_key(alias) for alias in draft.aliases}
    parts = [draft]
    for key in [key for key in dict.fromkeys(map(alias_key, names)) if key in held][1:]:
        moved = {mention: alias for mention, alias in draft.mentions.items() if alias_key(alias) == key}
        draft.mentions = {mention: alias for mention, alias in draft.mentions.items() if mention not in moved}
        parts.append(replace(draft, name="", mentions=moved))
        # The name that the place went by is the real one: "town" is not London once it is split from it.
        unmapped = draft if alias_key(draft.name) == key else parts[-1]
        unmapped.location, unmapped.within = None, None if unmapped.location else unmapped.within
        if alias_key(draft.name) == key:
            draft.name = ""
    return parts
