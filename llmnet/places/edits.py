"""Applies the user's corrections to places."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from llmnet.annotations import PlaceMention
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


def correct(
    document: Document, drafts: list[Draft], mentions: Sequence[PlaceMention], corrections: Corrections
) -> tuple[list[Draft], list[Change]]:
    """The places after splitting, assigning, merging, renaming, setting and dropping, and what each `assign` did."""
    edits = corrections.places
    for names in edits.split:
        drafts = [part for draft in drafts for part in _split(draft, names)]
    find = _Index(drafts)
    for old, new in edits.rename.items():
        for draft in find(old):
            find.add(draft, new)
    changes = [_assign(document, entry, drafts, mentions, find) for entry in corrections.of("places.assign")]
    for names in edits.merge:
        _merge(find(*names), find)
    for old, new in edits.rename.items():
        for draft in find(old):
            draft.name = new
    for name, setting in corrections.setting.items():
        for draft in find(name):
            draft.setting = cast(Setting, setting)
    _set_whereabouts(find, corrections)

    dropped = set(find(*edits.drop))
    targets = {start: find(name) if name else [] for start, name in edits.mentions.items()}
    holders = {mention: draft for draft in drafts for mention in draft.mentions}
    for draft in drafts:
        draft.name = draft.label if draft.mentions else ""
    for mention in mentions:
        if mention.start in targets and (targets[mention.start] or edits.mentions[mention.start] is None):
            if mention in holders:
                del holders[mention].mentions[mention]
            for draft in targets[mention.start][:1]:
                draft.mentions[mention] = ""
    return [draft for draft in drafts if draft.mentions and draft not in dropped], changes


def _set_whereabouts(find: _Index, corrections: Corrections) -> None:
    for entry in corrections.of("places.coordinates"):
        ((name, point),) = entry.data.items()
        for draft in find(name):
            location = Location(*point) if point else None
            if draft.location and not (location and location.distance(draft.location) <= draft.location.radius + 25):
                draft.within = None  # that was the namesake's
            draft.location, draft.mapped = location, bool(point)
    for entry in corrections.of("places.within"):
        ((name, around),) = entry.data.items()
        outer = next(iter(find(around)), None) if around else None
        for draft in find(name) if outer or not around else ():
            for other in (outer, *outer.enclosing()) if outer else ():
                if other.within and other.within.final is draft:
                    other.within = None  # the user's word breaks the ring
            draft.within, draft.nested = outer, True


def _merge(drafts: Sequence[Draft], find: _Index) -> None:
    """Join places into the first, which keeps its name and answers to all of theirs."""
    if len(drafts) > 1:
        kept = drafts[0]
        kept.chapter = None
        kept.name = kept.label
        for other in drafts[1:]:
            find.add(kept, *find.names[other])
            kept.location = kept.location or other.location
            kept.within = next((d.within for d in drafts if d.within and d.within.final not in drafts), None)
            kept.absorb(other)


def _assign(
    document: Document, entry: Entry, drafts: list[Draft], mentions: Sequence[PlaceMention], find: _Index
) -> Change:
    """A place that is new joins the `drafts`."""
    if not (held := list(selected(document, entry.selector, mentions, drafts, find))):
        fault = "No such mention of a place was found there, so this has no effect."
        return Change(entry, "No effect.", effective=False, faults=(fault,))
    name, (first, _) = entry.data["to"], held[0]
    found = find(name) if name else []
    # Of the many places called "the kitchen", the one meant is that nearest in the text.
    target = min(found, key=lambda draft: min(abs(m.start - first.start) for m in draft.mentions), default=None)
    if name and not target:
        drafts.append(target := Draft(Phrase("name", (first.start, first.end), tuple(alias_key(name).split())), name))
        target.level = "house"
        find.add(target, name)
    if not (held := [(mention, draft) for mention, draft in held if draft is not target]):
        return Change(entry, "No effect: it was already so.", effective=False)
    sources = ", ".join(list(dict.fromkeys(draft.label if draft else "no place" for _, draft in held))[:4])
    give(held, target, with_aliases=bool(entry.selector.names))
    where = f"{target.label}{'' if found else ' (new)'}" if target else "no place"
    return Change(entry, f"{len(held):,} mention{'s' * (len(held) > 1)} went from {sources} to {where}.", len(held))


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
