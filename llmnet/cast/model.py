"""The people of a book."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from llmnet.annotations import Gender, Mention, Span


@dataclass(frozen=True, slots=True)
class Character:
    """A set of aliases, the most used first, with all its mentions in text order.

    An unnamed narrator has no alias. After LLM-E2E, nobody has mentions.
    """

    id: str
    name: str
    aliases: tuple[str, ...]
    gender: Gender
    mentions: tuple[Mention, ...]
    narrator: bool = False


@dataclass(frozen=True, slots=True)
class Speech:
    """A quotation, with the ids of who speaks and who is spoken to. The quotations of one turn share `turn`."""

    start: int
    end: int
    turn: int
    speaker: str | None
    addressee: str | None


@dataclass(frozen=True, slots=True)
class Doubt:
    """Two aliases that were `merged` or kept `apart` on weak grounds. `weight` counts the mentions at stake."""

    kind: Literal["merged", "apart", "shared"]
    names: tuple[str, str]
    reason: str
    weight: int
    evidence: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Cast:
    """Characters, the most mentioned first, with what they say and the doubts about them, the weightiest first.

    `vertices` is for LLM-E2E: the character id of each (passage graph, vertex) that was kept. `ambiguous` lists the
    bearers of each name in the corrections that several people share.
    """

    characters: tuple[Character, ...] = ()
    speeches: tuple[Speech, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    vertices: Mapping[tuple[int, int], str] = field(default_factory=dict)
    ambiguous: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
