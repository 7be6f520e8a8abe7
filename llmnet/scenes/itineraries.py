"""Where each character is, scene after scene."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from llmnet.annotations import Relation
from llmnet.options import PlaceLevel
from llmnet.places.model import Geography, Placement
from llmnet.scenes.model import Scene

_SIZES = {"room": 0, "house": 1, "town": 2, "other": 2, "region": 3, "country": 4}


@dataclass(frozen=True, slots=True)
class Stop:
    """A run of one character's scenes at one place within a chapter, with their ongoing placements there."""

    chapter: int
    place: str
    scenes: tuple[Scene, ...]
    placements: tuple[Placement, ...] = ()

    @property
    def relations(self) -> tuple[Relation, ...]:
        """How the placements stand to the place, in order and without repeats, such as TO, IN, FROM."""
        return tuple(relation for relation, _ in groupby(p.relation for p in self.placements))


def place_at_level(geography: Geography, scene: Scene, level: PlaceLevel = "named") -> str | None:
    """The id of a scene's place at a level.

    `named` is the smallest place around it that has a name, and `town` the largest that is no larger than a town, and
    so on. Where the book gives none such, it is the scene's own place.
    """
    if level == "room" or scene.place is None:
        return scene.room or scene.place if level == "room" else None
    around = geography.lineage(scene.place)
    if level == "named":
        return next((place.id for place in around if place.scope == "name"), scene.place)
    return next((place.id for place in reversed(around) if _SIZES[place.level] <= _SIZES[level]), scene.place)


def itineraries(
    scenes: Sequence[Scene], geography: Geography, level: PlaceLevel = "named"
) -> dict[str, tuple[Stop, ...]]:
    """Each character's stops in text order, by character id. Scenes whose place is unknown are left out."""
    places = [place_at_level(geography, scene, level) for scene in scenes]
    visits, placed = defaultdict(list), defaultdict(list)
    for at, (scene, place) in enumerate(zip(scenes, places, strict=True)):
        for character in scene.present if place else ():
            visits[character].append(at)
    starts = [scene.start for scene in scenes]
    for placement in geography.placements if scenes else ():
        at = bisect_right(starts, placement.place_span[0]) - 1
        if placement.narrative_tense == "ONGOING" and any(
            p.id == places[at] for p in geography.lineage(placement.place)
        ):
            placed[placement.character, at].append(placement)

    def stop(character: str, run: list[int]) -> Stop:
        own = tuple(placement for at in run for placement in placed.get((character, at), ()))
        return Stop(scenes[run[0]].chapter, str(places[run[0]]), tuple(scenes[at] for at in run), own)

    return {
        character: tuple(
            stop(character, list(run)) for _, run in groupby(own, lambda at: (scenes[at].chapter, places[at]))
        )
        for character, own in visits.items()
    }
