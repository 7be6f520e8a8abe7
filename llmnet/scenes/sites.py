"""The places where a scene can be, and the mentions that speak for each, as arrays."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from llmnet.cast.model import Cast
from llmnet.pairs import token_spans
from llmnet.places.model import LEVELS, Geography, Place
from llmnet.scenes.story import Flags
from llmnet.text.document import Document, Indices

RELATIONS = ("IN", "NEAR", "THRU", "TO", "FROM")
_MOST = 250
_WIDE = [LEVELS.index("region"), LEVELS.index("country")]


@dataclass(frozen=True, eq=False)
class Sites:
    """The named places and people's homes, the most mentioned first. A room counts for the site that it is in."""

    ids: list[str]
    inside: Flags
    """Whether the site of a row lies in that of a column, as each does in itself."""
    level: Indices
    is_home: Flags
    is_real: Flags
    mentions: Indices
    """A row for each mention: its first token, the token after its last, and its site."""
    placements: Indices
    """A row for each ongoing placement: its mention's row, its character, and its index in `RELATIONS`."""
    homes: Indices
    """The site of each character's home, or -1."""
    ties: np.ndarray
    """How often each character is IN each site or FROM it, now or in the past."""

    @cached_property
    def in_town(self) -> Flags:
        """Like `inside`, but a region or a country holds only itself."""
        return self.inside & (np.eye(len(self.ids), dtype=bool) | ~np.isin(self.level, _WIDE))


def is_site(place: Place) -> bool:
    """Whether a place has a name, or is a house that its owner or its town picks out."""
    is_home = (place.scope, place.level) == ("book", "house") and bool(place.within or "'s" in place.name)
    return is_home or (place.scope == "name" and place.level != "room")


def site_of(geography: Geography, place: str) -> str | None:
    """The smallest site that is a place, or holds it."""
    return next((outer.id for outer in geography.lineage(place) if is_site(outer)), None)


def read_sites(document: Document, cast: Cast, geography: Geography, needed: Collection[str] = ()) -> Sites:
    """The arrays of a book's most mentioned sites, and of those that are `needed`."""
    own = {place.id: site_of(geography, place.id) for place in geography.places}
    counts = Counter(own[place.id] for place in geography.places for _ in place.mentions)
    counts.update(own[placement.place] for placement in geography.placements)
    places = sorted(filter(is_site, geography.places), key=lambda place: -counts[place.id])
    places = [place for rank, place in enumerate(places) if rank < _MOST or place.id in needed]
    index: dict[str | None, int] = {place.id: number for number, place in enumerate(places)}
    inside = np.zeros((len(places), len(places)), dtype=bool)
    for row, place in zip(inside, places, strict=True):
        row[[index[outer.id] for outer in geography.lineage(place.id) if outer.id in index]] = True
    mentions = {span: index[own[p.id]] for p in geography.places if own[p.id] in index for span in p.mentions}
    rows = {span: number for number, span in enumerate(mentions)}
    people = {character.id: number for number, character in enumerate(cast.characters)}
    placements = [
        (rows[p.place_span], people[p.character], RELATIONS.index(p.relation))
        for p in geography.placements
        if p.narrative_tense == "ONGOING" and p.place_span in rows
    ]
    homes = [index.get(own.get(geography.homes.get(character, "")), -1) for character in people]
    ties = np.zeros((len(people), len(places)), np.float32)
    for p in geography.placements:
        if p.relation in ("IN", "FROM") and p.place_span in mentions:
            ties[people[p.character], mentions[p.place_span]] += 1
    return Sites(
        ids=[place.id for place in places],
        inside=inside,
        level=np.array([LEVELS.index(place.level) for place in places], dtype=np.int64),
        is_home=np.array([place.scope != "name" for place in places], dtype=bool),
        is_real=np.array([place.located_by == place.id for place in places], dtype=bool),
        mentions=np.column_stack([token_spans(document, list(mentions)), np.array(list(mentions.values()), int)]),
        placements=np.array(placements, dtype=np.int64).reshape(-1, 3),
        homes=np.array(homes, dtype=np.int64),
        ties=ties,
    )
