"""Keeps a family possible, and adds the kin that follow from parents, spouses and siblings."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from llmnet.annotations import Gender, Role
from llmnet.relations.model import CATEGORY, MUTUAL, SUREST, Key, Relation

GENERATIONS: dict[Role, int] = {
    "parent": 1, "spouse": 0, "sibling": 0, "grandparent": 2, "aunt or uncle": 1, "cousin": 0,
    "parent-in-law": 1, "sibling-in-law": 0,
}  # fmt: skip
"""How many generations the source stands above the target."""
LEAST_CONFIDENCE = 0.5

_BACK = "child"
_RULES: tuple[tuple[Role, str, Role], ...] = (
    ("sibling", _BACK, "parent"),
    ("grandparent", "parent", "parent"),
    ("aunt or uncle", "sibling", "parent"),
    ("aunt or uncle", "spouse", "aunt or uncle"),
    ("cousin", _BACK, "aunt or uncle"),
    ("parent-in-law", "parent", "spouse"),
    ("sibling-in-law", "sibling", "spouse"),
)
"""What A is to C, given what A is to B and what B is to C."""


class Family:
    """Relations that can all be true at once. Offer it the surest first."""

    def __init__(self, genders: Mapping[str, Gender]) -> None:
        self.relations: dict[Key, Relation] = {}
        self._genders = genders
        self._roles: dict[frozenset[str], set[Role]] = defaultdict(set)
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._siblings: dict[str, set[str]] = {}
        self._generations: dict[str, dict[str, int]] = {}

    def admits(self, relation: Relation) -> bool:
        """Whether a new relation fits: one role for a pair, one mother and one father, nobody their own ancestor, and
        no marriage between siblings. Cousins may marry.
        """
        source, target, role = relation.source, relation.target, relation.relation
        if role not in GENERATIONS:
            return role not in self._roles[relation.pair]
        if (known := self._roles[relation.pair] & GENERATIONS.keys()) and known ^ {role} != {"spouse", "cousin"}:
            return False
        line = self._generations.get(source, {})
        is_strict = target in line and role not in ("cousin", "parent-in-law", "sibling-in-law")
        if is_strict and line[source] - line[target] != GENERATIONS[role]:
            return False
        if role == "parent":
            genders = [self._genders[parent] for parent in self._parents[target]]
            if genders[1:] or self._genders[source] in set(genders) - {"unknown"}:
                return False
            if any(source in self._siblings.get(parent, ()) for parent in self._parents[target]):
                return False
        ours, theirs = (self._siblings.get(person, {person}) for person in (source, target))
        if role == "spouse":
            return ours != theirs
        brood = {child for child, parents in self._parents.items() if source in parents}
        theirs, ours = (
            (theirs, ours) if role == "sibling" else ({target}, brood) if role == "parent" else (set(), set())
        )
        return not any("spouse" in self._roles.get(frozenset((a, b)), ()) for a in ours for b in theirs)

    def add(self, relation: Relation) -> None:
        """Take a relation as true, whether or not it fits."""
        source, target, role = relation.source, relation.target, relation.relation
        self.relations.setdefault(relation.key, relation)
        self._roles[relation.pair].add(role)
        if role == "parent":
            for child in [child for child, parents in self._parents.items() if source in parents]:
                self._join_siblings(child, target)
            self._parents[target].add(source)
        elif role == "sibling":
            self._join_siblings(source, target)
        if role in ("parent", "sibling", "grandparent", "aunt or uncle"):
            upper, lower = (self._generations.setdefault(person, {person: 0}) for person in (source, target))
            if upper is not lower:
                shift = upper[source] - GENERATIONS[role] - lower[target]
                upper.update({person: level + shift for person, level in lower.items()})
                self._generations.update(dict.fromkeys(lower, upper))

    def _join_siblings(self, one: str, other: str) -> None:
        joined = self._siblings.get(one, {one}) | self._siblings.get(other, {other})
        self._siblings.update(dict.fromkeys(joined, joined))


def settle(
    relations: Iterable[Relation], genders: Mapping[str, Gender], denied: Collection[Key] = ()
) -> list[Relation]:
    """The surest relations that fit together, then those that follow from them. A correction always stands.

    A relation that is both read and inferred has the higher of the two confidences.

    >>> given = [Relation("ann", "bea", "parent", 0.9), Relation("bea", "cy", "parent", 0.8)]
    >>> given.append(Relation("cy", "ann", "parent", 0.6))
    >>> [(*r.key, r.confidence) for r in settle(given, dict.fromkeys(["ann", "bea", "cy"], "unknown"))]
    [('ann', 'parent', 'bea', 0.9), ('bea', 'parent', 'cy', 0.8), ('ann', 'grandparent', 'cy', 0.72)]
    """
    family = Family(genders)

    def offer(offered: Iterable[Relation]) -> None:
        for relation in sorted(offered, key=lambda r: (r.basis != "correction", -r.confidence, r.key)):
            sure = relation.confidence >= LEAST_CONFIDENCE and relation.key not in denied
            if relation.basis == "correction" or (sure and family.admits(relation)):
                family.add(relation)
            elif (known := family.relations.get(relation.key)) and known.confidence < relation.confidence < 1:
                family.relations[relation.key] = replace(known, confidence=relation.confidence)

    offer(relations)
    for rule in _RULES:
        offer(list(_following(family.relations.values(), *rule)))
    return list(family.relations.values())


def _following(relations: Iterable[Relation], role: Role, first: str, second: Role) -> Iterable[Relation]:
    """What one rule gives. Its confidence is that of both premises together, and its passage the less sure one's."""
    steps: dict[tuple[str, str], list[tuple[str, Relation]]] = defaultdict(list)
    for known in relations:
        if CATEGORY[known.relation] == "familial":
            steps[known.relation, known.source].append((known.target, known))
            back = known.relation if known.relation in MUTUAL else _BACK if known.relation == "parent" else ""
            steps[back, known.target].append((known.source, known))
    for (step, source), onward in list(steps.items()):
        for middle, one in onward if step == first else ():
            for target, other in steps.get((second, middle), ()):
                if target != source:
                    premises = sorted((one, other), key=lambda premise: (not premise.passage, premise.confidence))
                    confidence = min(round(one.confidence * other.confidence, 2), SUREST)
                    yield Relation(source, target, role, confidence, premises[0].passage, "inferred")
