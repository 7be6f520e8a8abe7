"""The places of a book, and who is where."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import asin, cos, radians, sin, sqrt
from typing import Literal, NamedTuple, get_args

from llmnet.annotations import NarrativeTense, PlaceKind, Relation, Span, TemporalSpan
from llmnet.corrections.model import Change

Setting = Literal["indoor", "outdoor", "unknown"]
Scope = Literal["name", "book", "scene"]
"""What holds a place together: its name, a description that lasts ("Anne's room"), or one scene ("the room")."""
Level = Literal["room", "house", "town", "region", "country", "other"]
"""A `room` is any part of a house or its grounds, and a `house` any one site, such as an inn, a ship or a street.

Waters, and whatever is unclear, are `other`.
"""

LEVELS: tuple[Level, ...] = get_args(Level)
EARTH_RADIUS = 6371.0
"""In kilometres."""


class Location(NamedTuple):
    """A point in degrees north and east, and about how many kilometres the place may reach from it."""

    latitude: float
    longitude: float
    radius: float = 0.0

    def distance(self, other: "Location") -> float:
        """The great-circle distance in kilometres, by the haversine formula.

        >>> round(Location(51.51, -0.13).distance(Location(48.85, 2.35)))
        344
        """
        north, east = radians(other.latitude - self.latitude), radians(other.longitude - self.longitude)
        haversine = (
            sin(north / 2) ** 2 + cos(radians(self.latitude)) * cos(radians(other.latitude)) * sin(east / 2) ** 2
        )
        return 2 * EARTH_RADIUS * asin(min(sqrt(haversine), 1))

    def overlaps(self, other: "Location") -> bool:
        """Whether two places may share ground, so that to be in both need be no move."""
        return self.distance(other) <= self.radius + other.radius


@dataclass(frozen=True, slots=True)
class Place:
    """A place with the forms that refer to it, the most used first.

    `within` is the id of the place that encloses it. `located_by` is the id of the place whose `location` it has: its
    own if it is real or the user gave one, or else that of a place that encloses it.
    """

    id: str
    name: str
    aliases: tuple[str, ...]
    kind: PlaceKind
    setting: Setting
    mentions: tuple[Span, ...]
    scope: Scope = "name"
    level: Level = "other"
    within: str | None = None
    location: Location | None = None
    located_by: str | None = None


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
    """Places, the most mentioned first, and placements in text order. `homes` has a place id by character id.

    The user has said what encloses the places in `nested`, and that those in `unmapped` have no coordinates.
    """

    places: tuple[Place, ...] = ()
    placements: tuple[Placement, ...] = ()
    homes: Mapping[str, str] = field(default_factory=dict)
    changes: tuple[Change, ...] = field(default=(), compare=False)
    nested: frozenset[str] = frozenset()
    unmapped: frozenset[str] = frozenset()

    @cached_property
    def by_id(self) -> dict[str, Place]:
        """The places by id."""
        return {place.id: place for place in self.places}

    def lineage(self, place_id: str) -> tuple[Place, ...]:
        """A place and all that enclose it, from the inside out."""
        places = [self.by_id[place_id]]
        while places[-1].within:
            places.append(self.by_id[places[-1].within])
        return tuple(places)
