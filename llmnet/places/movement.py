"""What placements add up to: mobility, indoor share and the character-place graph."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import comb
from typing import TYPE_CHECKING

from llmnet.cast.model import Cast
from llmnet.places.model import Geography, Placement

if TYPE_CHECKING:
    import networkx as nx

SAMPLE = 20
"""The number of IN placements at which characters' mobility is compared."""


@dataclass(frozen=True, slots=True)
class Mobility:
    """A character's IN placements, counted.

    `places` is mobility itself, the number of distinct places. `expected_places` is its expected value in `SAMPLE`
    of the placements, or None for a character with fewer.
    """

    placements: int = 0
    places: int = 0
    expected_places: float | None = None
    indoor: int = 0
    outdoor: int = 0

    @property
    def indoor_share(self) -> float | None:
        """Indoor placements over indoor and outdoor ones, or None if there are neither."""
        return self.indoor / (self.indoor + self.outdoor) if self.indoor or self.outdoor else None


def _by_character(placements: Iterable[Placement]) -> dict[str, list[Placement]]:
    grouped = defaultdict(list)
    for placement in placements:
        grouped[placement.character].append(placement)
    return grouped


def expected_distinct(counts: Iterable[int], sample: int) -> float | None:
    """The expected number of distinct places in `sample` placements drawn without replacement (rarefaction).

    `counts` are the placements at each place. None if there are fewer than `sample` in all.

    >>> round(expected_distinct([2, 1, 1], 2), 3)
    1.833
    """
    counts = list(counts)
    total = sum(counts)
    if total < sample:
        return None
    return sum(1 - comb(total - count, sample) / comb(total, sample) for count in counts)


def mobility(geography: Geography) -> dict[str, Mobility]:
    """The mobility of each character who is IN some place, by character id."""
    setting = {place.id: place.setting for place in geography.places}
    result = {}
    for character, placements in _by_character(p for p in geography.placements if p.relation == "IN").items():
        places = Counter(p.place for p in placements)
        settings = Counter(setting[p.place] for p in placements)
        expected = expected_distinct(places.values(), SAMPLE)
        result[character] = Mobility(len(placements), len(places), expected, settings["indoor"], settings["outdoor"])
    return result


def main_places(geography: Geography) -> dict[str, list[tuple[str, int]]]:
    """For each character id, the ids of the places that they are IN with how often, the most frequent first."""
    inside = _by_character(p for p in geography.placements if p.relation == "IN")
    return {character: Counter(p.place for p in found).most_common() for character, found in inside.items()}


def place_graph(cast: Cast, geography: Geography) -> "nx.Graph":
    """The two-mode graph of characters and the places that they are placed at.

    A character's node is their id, and a place's is `place:` and its id. An edge's `weight` counts all its
    placements, and `in`, `near`, `thru`, `to` and `from` those of each relation.
    """
    import networkx as nx

    relations: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for p in geography.placements:
        relations[p.character, f"place:{p.place}"][p.relation.lower()] += 1
    linked = {node for edge in relations for node in edge}
    graph = nx.Graph()
    for c in cast.characters:
        if c.id in linked:
            graph.add_node(c.id, name=c.name, mode="character", gender=c.gender, mentions=len(c.mentions))
    for place in geography.places:
        if (node := f"place:{place.id}") in linked:
            about = {"kind": place.kind, "setting": place.setting, "mentions": len(place.mentions)}
            graph.add_node(node, name=place.name, mode="place", **about)
    for edge, counts in relations.items():
        graph.add_edge(*edge, weight=counts.total(), **{r: counts[r] for r in ("in", "near", "thru", "to", "from")})
    return graph
