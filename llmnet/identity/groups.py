"""Uses of names gathered into people, while unification is under way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from llmnet.annotations import Gender
from llmnet.identity.uses import Use, majority
from llmnet.lang.en.names import Name
from llmnet.text.document import Indices


@dataclass(eq=False)
class Group:
    """The sorted indices of some uses, how often each name is among them, and the names known to be a relative's."""

    members: Indices
    names: Counter[Name]
    votes: Counter[Gender] = field(default_factory=Counter)
    relatives: set[Name] = field(default_factory=set)

    @cached_property
    def gender(self) -> Gender:
        titled = majority(Counter(name.gender for name in self.names), 1.0)
        return titled if titled != "unknown" else majority(self.votes)

    @property
    def main(self) -> Name:
        return self.names.most_common(1)[0][0]

    def absorb(self, other: "Group") -> None:
        self.members = np.union1d(self.members, other.members)
        self.names += other.names
        self.votes += other.votes
        self.relatives |= other.relatives
        vars(self).pop("gender", None)


def group_of(uses: Sequence[Use], members: Sequence[int] | Indices) -> Group:
    """The group of the given uses."""
    chosen = [uses[index] for index in members]
    return Group(np.sort(members), Counter(use.name for use in chosen), Counter(use.gender for use in chosen))


def by_name(uses: Sequence[Use], members: Sequence[int] | Indices) -> list[Group]:
    """A group for each name among the given uses, the most used first."""
    found: dict[Name, list[int]] = {}
    for index in members:
        found.setdefault(uses[index].name, []).append(index)
    return [group_of(uses, indices) for indices in sorted(found.values(), key=len, reverse=True)]


def opposite(one: Group, other: Group) -> bool:
    """Whether one is a woman and the other a man."""
    return {one.gender, other.gender} == {"female", "male"}


@dataclass(frozen=True, slots=True)
class Question:
    """A weakly grounded decision on two names, with the tokens of passages that bear on it."""

    kind: Literal["merged", "apart"]
    names: tuple[Name, Name]
    reason: str
    tokens: tuple[int, ...] = ()
