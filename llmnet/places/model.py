"""The places of a book, and who is where."""

from dataclasses import dataclass
from typing import Literal

from llmnet.annotations import NarrativeTense, PlaceKind, Relation, Span, TemporalSpan

Setting = Literal["indoor", "outdoor", "unknown"]
Scope = Literal["name", "book", "scene"]
"""What holds a place together: its name, a description that lasts ("Anne's room"), or one scene ("the room")."""


@dataclass(frozen=True, slots=True)
class Place:
    """A place with the forms that refer to it, the most used first."""

    id: str
    name: str
    aliases: tuple[str, ...]
    kind: PlaceKind
    setting: Setting
    mentions: tuple[Span, ...]
    scope: Scope = "name"


@dataclass(frozen=True, slots=True)
class Placement:
    """A relation between a character and a place, by their ids, with the two mentions that assert it."""

    character: str
    place: str
    relation: Relation
    temporal_span: TemporalSpan
    narrative_tense: NarrativeTense
    character_span: Span
    place_span: Span
    chapter: int


@dataclass(frozen=True)
class Geography:
    """Places, the most mentioned first, and placements in text order."""

    places: tuple[Place, ...] = ()
    placements: tuple[Placement, ...] = ()
