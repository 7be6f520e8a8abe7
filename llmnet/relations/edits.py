"""The `relations` and `attitudes` of `cast.yaml`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from llmnet.cast.model import Cast
from llmnet.corrections.model import Corrections, Entry
from llmnet.relations.family import Family, settle
from llmnet.relations.model import CATEGORY, Attitude, Key, Relation
from llmnet.text.document import Document

Fault = tuple[int, str]
_NOT_FOUND = "No such {} was found, so this changes nothing."


def _about_two(cast: Cast, entries: Sequence[Entry], faults: list[Fault]) -> Iterator[tuple[Entry, str, str]]:
    """The entries whose names are two characters', with their ids."""
    for entry in entries:
        source, target = (cast.find(entry.data[side]) for side in ("source", "target"))
        if source and target and source != target:
            yield entry, source, target
        elif source and target:
            faults.append((entry.line, f"{entry.data['source']} and {entry.data['target']} are one character."))
        else:
            faults.append((entry.line, f"No character is called {entry.data['target' if source else 'source']}."))


def _meant(word: str, source: str, target: str) -> list[Relation]:
    """The relations that a word in an entry stands for."""
    if word == "none":
        return [Relation(*way, role, 1.0) for role in CATEGORY for way in ((source, target), (target, source))]
    if word == "child":
        return [Relation(target, source, "parent", 1.0)]
    return [Relation(source, target, role, 1.0) for role in CATEGORY if role == word]


def edit_relations(
    cast: Cast, corrections: Corrections, found: Sequence[Relation]
) -> tuple[list[Relation], list[Fault]]:
    """The relations that fit together, the user's first. Of two entries on one relation, the later wins."""
    genders, faults = {character.id: character.gender for character in cast.characters}, list[Fault]()
    known = {relation.key: relation for relation in settle(found, genders)}
    stated: dict[Key, tuple[int, Relation]] = {}
    denials: list[tuple[int, set[Key]]] = []
    for entry, source, target in _about_two(cast, corrections.of("relations"), faults):
        meant = _meant(entry.data.get("relation") or entry.data["not"], source, target)
        if entry.data.get("relation", "none") == "none":
            denials.append((entry.line, {relation.key for relation in meant}))
        else:
            kept = known.get(meant[0].key, meant[0])  # one that was also found keeps its passage
            stated[kept.key] = entry.line, replace(kept, confidence=1.0, basis="correction")
    if not stated and not denials:
        return list(known.values()), faults
    possible = {relation.key for relation in settle([*(own for _, own in stated.values()), *found], genders)}
    faults += [(line, _NOT_FOUND.format("relation")) for line, keys in denials if not keys & (possible | {*known})]
    family = Family(genders)
    for key, (line, relation) in stated.items():
        if not any(key in keys and later > line for later, keys in denials):
            if not family.admits(relation):
                faults.append((line, "This is applied, but is at odds with the relations on earlier lines."))
            family.add(relation)
    return settle([*family.relations.values(), *found], genders, {key for _, keys in denials for key in keys}), faults


def edit_attitudes(
    document: Document, cast: Cast, corrections: Corrections, found: Sequence[Attitude]
) -> tuple[list[Attitude], list[Fault]]:
    """The attitudes with the user's in place of the LLM's. One that is changed loses its passage."""
    attitudes, faults = {(a.source, a.target, a.chapter): a for a in found}, list[Fault]()
    for entry, source, target in _about_two(cast, corrections.of("attitudes"), faults):
        spans = entry.selector.spans(document)
        chapters = [c.number for c in document.layout.chapters if any(a < c.end and c.start < b for a, b in spans)]
        removed = [attitudes.pop((source, target, chapter), None) for chapter in chapters]
        if (warmth := entry.data["warmth"]) != "none":
            attitudes |= {(source, target, n): Attitude(source, target, n, float(warmth)) for n in chapters}
        elif not any(removed):
            faults.append((entry.line, _NOT_FOUND.format("attitude")))
    return [attitudes[key] for key in sorted(attitudes)], faults
