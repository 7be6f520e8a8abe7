"""Applies the hybrid method's decisions, and then the user's corrections, to the people that the rules found."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from llmnet.annotations import Decision, Gender
from llmnet.corrections.model import Corrections, Edits, Narration
from llmnet.identity.uses import Use
from llmnet.lang import alias_key
from llmnet.lang.en.names import Name, compatible, meant_keys

USUAL = 0.9
"""The share of a name's uses from which it addresses its usual bearer beyond doubt."""


def from_decisions(decisions: Sequence[Decision]) -> Corrections:
    """The hybrid method's decisions in the form of a user's corrections."""

    def of(action: str) -> list[Decision]:
        return [decision for decision in decisions if decision.action == action and decision.names]

    def chapters(value: str) -> tuple[int, int] | None:
        bounds = [int(part) for part in value.split("-") if part.strip().isdecimal()]
        return (bounds[0], bounds[-1]) if bounds else None

    people = Edits(
        merge=tuple(decision.names for decision in of("merge")),
        split=tuple(decision.names for decision in of("split")),
        drop=tuple(name for decision in of("drop") for name in decision.names),
    )
    genders = {name: cast(Gender, decision.value) for decision in of("gender") for name in decision.names}
    return Corrections(people, genders, tuple(Narration(d.names[0], chapters(d.value)) for d in of("narrator")))


class Bearers:
    """Which person bears each use of a name. People are numbers."""

    def __init__(self, uses: Sequence[Use], owners: list[int], renamed: dict[str, str]) -> None:
        self.uses, self.owners = uses, owners
        self._by_alias: dict[str, list[int]] = defaultdict(list)
        keys = {alias: alias_key(alias) for alias in {use.alias for use in uses}}
        for index, use in enumerate(uses):
            self._by_alias[keys[use.alias]].append(index)
        self._renamed = {alias_key(new): alias_key(old) for old, new in renamed.items()}
        self.ambiguous: dict[str, tuple[str, ...]] = {}
        """The names in corrections that several people bear, with an alias of each of them, the usual one first."""

    def _uses(self, alias: str) -> list[int]:
        key, *near = meant_keys(alias)
        keys = (key, self._renamed.get(key, ""), *near)
        return next((self._by_alias[known] for known in keys if known in self._by_alias), [])

    def _bearers(self, alias: str) -> list[tuple[int, int]]:
        return Counter(self.owners[index] for index in self._uses(alias)).most_common()

    def find(self, alias: str) -> int | None:
        """The person who most often bears an alias, or who was renamed to it."""
        return next((owner for owner, _ in self._bearers(alias)), None)

    def _other_alias(self, person: int, alias: str) -> str:
        shared = set(self._uses(alias))
        others = (use.alias for i, use in enumerate(self.uses) if self.owners[i] == person and i not in shared)
        return next((other for other, _ in Counter(others).most_common(1)), alias)

    def is_ambiguous(self, alias: str, beside: Sequence[str] = ()) -> bool:
        """Whether an alias is much used for a second person, or at all for one whom the names `beside` it address."""
        bearers = self._bearers(alias)
        rivals = {person for person, _ in bearers[1:]}
        if not rivals or (
            bearers[0][1] >= USUAL * len(self._uses(alias)) and rivals.isdisjoint(map(self.find, beside))
        ):
            return False
        self.ambiguous.setdefault(alias, tuple(self._other_alias(person, alias) for person, _ in bearers))
        return True

    def merge(self, aliases: Sequence[str]) -> None:
        """Make one person of the aliases' bearers. An ambiguous alias brings its own uses, and none of its bearers."""
        clear = [alias for alias in aliases if self._uses(alias) and not self.is_ambiguous(alias, aliases)]
        people = [person for person in map(self.find, clear or aliases) if person is not None]
        people = people if clear else people[:1]
        self.owners = [people[0] if owner in people else owner for owner in self.owners]
        for index in (index for alias in aliases for index in self._uses(alias)):
            self.owners[index] = people[0]

    def split(self, aliases: Sequence[str]) -> None:
        """Give each alias to a person of its own. A shared bearer's other names go with the alias most like them."""
        known = sorted((alias for alias in aliases if self._uses(alias)), key=lambda alias: -len(self._uses(alias)))
        sharing = defaultdict(list)
        for alias in known:
            sharing[self.find(alias)].append(alias)
        given: dict[str, int] = {}
        for person, shared in sharing.items():
            assert person is not None
            fresh = max(self.owners)
            given |= {alias: fresh + number if number else person for number, alias in enumerate(shared)}
            names = {alias: self.uses[self._uses(alias)[0]].name for alias in shared}
            for index, use in enumerate(self.uses):
                if self.owners[index] == person:
                    self.owners[index] = given[max(shared, key=lambda alias: _likeness(use.name, names[alias]))]
        for alias, person in given.items():
            for index in self._uses(alias):
                self.owners[index] = person

    def edit(self, corrections: Corrections) -> None:
        """Apply the splits and then the merges, and note which names are ambiguous."""
        edits, self.ambiguous = corrections.people, {}
        for aliases in edits.split:
            self.split(aliases)
        for aliases in edits.merge:
            self.merge(aliases)
        for alias in corrections.names:
            self.is_ambiguous(alias)


def _likeness(name: Name, other: Name) -> tuple[bool, int, bool]:
    return compatible(name, other), len(set(name.words) & set(other.words)), name.titles == other.titles


def overruled(proposed: Corrections, own: Corrections, bearers: Bearers) -> Corrections:
    """The user's corrections, with those proposals that remain to be applied and that the user does not contradict."""
    people = own.people
    kept = {bearers.find(name) for name in own.names if name not in people.drop}
    drop = (*people.drop, *(alias for alias in proposed.people.drop if bearers.find(alias) not in kept))
    genders = {alias: gender for alias, gender in proposed.gender.items() if alias not in own.gender} | dict(own.gender)
    narrators = (*proposed.narrators, *own.narrators)
    return replace(own, people=replace(people, drop=drop), gender=genders, narrators=narrators)
