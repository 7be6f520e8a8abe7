"""Each character's way across the map, from scene to scene."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from llmnet.places.model import Geography, Location, Place
from llmnet.scenes.model import Scene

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


def journeys(scenes: Sequence[Scene], geography: Geography) -> dict[str, Journey]:
    """The journey of each character who has a scene on the map, by id.

    A scene in "England" next to one in London is no move, and counts as London's.
    """
    points = {id: point_of(geography, id) for id in {scene.place for scene in scenes} if id}
    ways: dict[str, list[Waypoint]] = defaultdict(list)
    for scene in scenes:
        point = points.get(scene.place or "")
        if not (point and point.location):
            continue
        for character in scene.present:
            way, here = ways[character], Waypoint(point.id, point.location, (scene,))
            while way and (_covers(geography, here, way[-1]) or _covers(geography, way[-1], here)):
                last = way.pop()
                finer = last if _covers(geography, here, last) else here
                here = Waypoint(finer.place, finer.location, last.scenes + here.scenes)
            way.append(here)
    return {character: Journey(tuple(way)) for character, way in ways.items()}
