"""The `relations` and `attitudes` of `cast.yaml`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from llmnet.annotations import Gender, Role
from llmnet.cast.model import Cast
from llmnet.corrections.model import Corrections, Entry
from llmnet.relations.family import Family
from llmnet.relations.model import CATEGORY, Attitude, Relation
from llmnet.text.document import Document

Fault = tuple[int, str]


@dataclass
class Edits:
    """The relations that the user has `given`, and the keys of those `denied`."""

    given: list[Relation] = field(default_factory=list)
    denied: set[tuple[str, Role, str]] = field(default_factory=set)
    faults: list[Fault] = field(default_factory=list)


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


def read_edits(cast: Cast, corrections: Corrections, found: Sequence[Relation], genders: Mapping[str, Gender]) -> Edits:
    """A relation that was also `found` keeps its passage. Of two entries on one relation, the later wins."""
    edits, known, family = Edits(), {relation.key: relation for relation in found}, Family(genders)
    given: dict[tuple[str, Role, str], tuple[Entry, Relation]] = {}
    for entry, source, target in _about_two(cast, corrections.of("relations"), edits.faults):
        word = entry.data.get("relation") or entry.data["not"]
        roles = list(CATEGORY) if word == "none" else [word]
        ways = [(source, target), (target, source)][word == "child" : 1 + (word in ("none", "child"))]
        meant = [Relation(*way, "parent" if role == "child" else role, 1.0) for role in roles for way in ways]
        if "relation" in entry.data and word != "none":
            stated = replace(known.get(meant[0].key, meant[0]), confidence=1.0, basis="correction")
            given[stated.key] = entry, stated
            continue
        keys = {relation.key for relation in meant}
        edits.denied |= keys
        if keys.isdisjoint(known) and keys.isdisjoint(given) and not given:
            edits.faults.append((entry.line, "No such relation was found, so this changes nothing."))
        given = {key: value for key, value in given.items() if key not in keys}
    for entry, relation in given.values():
        if not family.admits(relation):
            edits.faults.append((entry.line, "This is applied, but is at odds with the relations on earlier lines."))
        family.add(relation)
    edits.given = list(family.relations.values())
    return edits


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
            faults.append((entry.line, "No such attitude was found, so this changes nothing."))
    return [attitudes[key] for key in sorted(attitudes)], faults
