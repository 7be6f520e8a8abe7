"""Each character's way across the map, from scene to scene."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise

from llmnet.corrections.model import Corrections
from llmnet.places.model import Geography, Location, Place
from llmnet.scenes.departures import departures
from llmnet.scenes.model import Scene
from llmnet.text.document import Document

BRIEF = 4
"""A stay of fewer scenes is brief."""
WIDEST = 1700
"""The radius in kilometres of the greatest place whose middle may stand for it: the United States, but not Russia."""


@dataclass(frozen=True, slots=True)
class Waypoint:
    """A run of one character's scenes at one point of the map, with the id of the place that is there."""

    place: str
    location: Location
    scenes: tuple[Scene, ...]


@dataclass(frozen=True, slots=True)
class Journey:
    """Waypoints in the order in which they are told."""

    waypoints: tuple[Waypoint, ...]

    @property
    def legs(self) -> list[float]:
        """Kilometres from each waypoint to the next, as the crow flies."""
        return [first.location.distance(second.location) for first, second in pairwise(self.waypoints)]

    @property
    def distance(self) -> float:
        """The sum of the legs."""
        return sum(self.legs)

    @property
    def scenes(self) -> int:
        """How many of the character's scenes are on the map."""
        return sum(len(waypoint.scenes) for waypoint in self.waypoints)


def point_of(geography: Geography, place_id: str) -> Place | None:
    """The place that stands for this one on a map: the city for its streets, and the county for an invented village."""
    lineage = geography.lineage(place_id)
    located = [place for place in lineage if place.located_by == place.id and place.location]
    if not lineage[0].location or not located or lineage[0].location.radius > WIDEST:
        return None
    if lineage[0].location.radius == 0:  # the user's own point
        return located[0]
    towns = [place for place in located if place.level == "town"]
    return towns[-1] if towns else located[0] if located[0].level != "other" else None


def _covers(geography: Geography, outer: Waypoint, inner: Waypoint) -> bool:
    """Whether to be at `inner` is to be at `outer` too."""
    if any(place.id == outer.place for place in geography.lineage(inner.place)):
        return True
    is_inside = outer.location.distance(inner.location) + inner.location.radius <= outer.location.radius
    return is_inside and geography.by_id[outer.place].level != "country"


def _joined(geography: Geography, waypoints: Iterable[Waypoint]) -> list[Waypoint]:
    """A scene in "England" next to one in London is no move, and counts as London's."""
    way: list[Waypoint] = []
    for here in waypoints:
        while way and (_covers(geography, here, way[-1]) or _covers(geography, way[-1], here)):
            last = way.pop()
            finer = last if _covers(geography, here, last) else here
            here = Waypoint(finer.place, finer.location, last.scenes + here.scenes)
        way.append(here)
    return way


def _vouched(
    document: Document, scenes: Sequence[Scene], geography: Geography, corrections: Corrections
) -> set[tuple[str, int]]:
    """Each character with the start of each scene that the narration, or the user, puts them in."""
    starts, vouched = [scene.start for scene in scenes], set()
    told = ~document.spoken()[document.token_at([placement.place_span[0] for placement in geography.placements])]
    for placement in compress(geography.placements, told):
        is_named = geography.by_id[placement.place].scope == "name"
        is_named &= not document.phrase(*placement.place_span).islower()  # "here" may be anywhere
        if is_named and placement.narrative_tense == "ONGOING" and (point := point_of(geography, placement.place)):
            at = bisect_right(starts, placement.place_span[0])
            around = scenes[max(at - 1 - (placement.relation == "FROM"), 0) : at + (placement.relation == "TO")]
            there = (scene for scene in around if scene.place and point_of(geography, scene.place) is point)
            vouched |= {(placement.character, scene.start) for scene in there}
    for offset, place in departures(document, geography):
        scene = scenes[bisect_right(starts, offset) - 1]
        vouched |= {(who, scene.start) for who in scene.present if scene.place == place.id}
    for start, end in (span for entry in corrections.of("scenes") for span in entry.selector.spans(document)):
        vouched |= {(who, s.start) for s in scenes if start < s.end and s.start < end for who in s.present}
    return vouched


def journeys(
    document: Document, scenes: Sequence[Scene], geography: Geography, corrections: Corrections
) -> dict[str, Journey]:
    """The journey of each character who has a scene on the map, by id.

    A stay that is brief, or only somewhere in a country, is left out unless something vouches for it. It is mostly a
    letter, a memory or a mistake, and would add two long lines.
    """
    points = {id: point_of(geography, id) for id in {scene.place for scene in scenes} if id}
    visits: dict[str, list[Waypoint]] = defaultdict(list)
    for scene in scenes:
        if (point := points.get(scene.place or "")) and point.location:
            for character in scene.present:
                visits[character].append(Waypoint(point.id, point.location, (scene,)))
    vouched = _vouched(document, scenes, geography, corrections) if visits else set()
    found = {}
    for character, own in visits.items():
        way = _joined(geography, own)
        while way[1:]:
            brief = (w for w in way if len(w.scenes) < BRIEF or geography.by_id[w.place].level == "country")
            doubtful = (w for w in brief if not any((character, scene.start) in vouched for scene in w.scenes))
            if not (weakest := min(doubtful, key=lambda waypoint: len(waypoint.scenes), default=None)):
                break
            way = _joined(geography, (waypoint for waypoint in way if waypoint is not weakest))
        found[character] = Journey(tuple(way))
    return found
