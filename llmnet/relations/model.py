"""What people are to each other, and how they feel."""

from dataclasses import dataclass
from typing import Literal, get_args

from llmnet.annotations import Role, Span

Basis = Literal["text", "llm", "inferred", "correction"]
Key = tuple[str, Role, str]
Category = Literal["familial", "social", "professional"]

_WORK = ("servant", "employer", "colleague", "teacher", "client")
_ROLES: tuple[Role, ...] = get_args(Role)
CATEGORY: dict[Role, Category] = {
    role: "familial" if index <= _ROLES.index("guardian") else "professional" if role in _WORK else "social"
    for index, role in enumerate(_ROLES)
}
MUTUAL = frozenset(
    ("spouse", "sibling", "cousin", "sibling-in-law", "lover", "friend", "acquaintance", "enemy", "rival", "colleague")
)
"""The roles that are the same both ways."""
SUREST = 0.99
"""Only a correction is certain."""


@dataclass(frozen=True, slots=True)
class Relation:
    """The source is the target's `relation`. Both are character ids, and `passage` shows it.

    `basis` says whether it was read in the `text` offline or by the `llm`, is `inferred` from other relations, or is a
    user's `correction`. `chapters` are those in which the LLM read it.
    """

    source: str
    target: str
    relation: Role
    confidence: float
    passage: Span | None = None
    basis: Basis = "text"
    chapters: tuple[int, ...] = ()

    @property
    def pair(self) -> frozenset[str]:
        return frozenset((self.source, self.target))

    @property
    def key(self) -> Key:
        """The same for any two statements of one fact."""
        first, second = sorted(self.pair) if self.relation in MUTUAL else (self.source, self.target)
        return first, self.relation, second


@dataclass(frozen=True, slots=True)
class Attitude:
    """How warm the source is towards the target in a chapter, from -2 to 2, and the words that show it."""

    source: str
    target: str
    chapter: int
    warmth: float
    passage: Span | None = None
