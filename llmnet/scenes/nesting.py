"""What the scenes show of which place lies in which."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from llmnet.places.model import Geography
from llmnet.scenes.model import Scene

_VISIT = 15_000
"""The most characters of text that one visit to a house takes, if it is no journey."""
_AGREEMENT = 0.75


def nesting(scenes: Sequence[Scene], geography: Geography) -> dict[str, str]:
    """By id, the place that holds each room or house that the text itself puts nowhere."""
    return _rooms(scenes, geography) | _houses(scenes, geography)


def _rooms(scenes: Sequence[Scene], geography: Geography) -> dict[str, str]:
    """A passing room, such as "the room (ch. 27)", is where its scene is, if someone present is placed at it."""
    starts = [scene.start for scene in scenes]
    within = {}
    for placement in geography.placements if scenes else ():
        place, scene = geography.by_id[placement.place], scenes[bisect_right(starts, placement.place_span[0]) - 1]
        here = place.level == "room" and placement.narrative_tense == "ONGOING" and placement.character in scene.present
        if scene.place and place.scope == "scene" and (here or place.id == scene.room):
            within[place.id] = scene.place
    return within


def _houses(scenes: Sequence[Scene], geography: Geography) -> dict[str, str]:
    """A house is in the town that the story comes from and goes back to, time after time or on one short visit."""

    def town(scene: Scene) -> str | None:
        """The town, or else the region, of a scene. `None` for a house that is in neither."""
        around = geography.lineage(str(scene.place))
        towns = [place.id for place in around if place.level == "town"]
        return towns[-1] if towns else around[-1].id if around[-1].level in ("region", "country") else None

    stays = [(key, list(run)) for key, run in groupby((scene for scene in scenes if scene.place), town)]
    votes: dict[str, Counter[str | None]] = defaultdict(Counter)
    for at, (key, run) in enumerate(stays):
        around = [own for own, _ in stays[max(at - 1, 0) : at] + stays[at + 1 : at + 2]]
        for house in {geography.lineage(str(scene.place))[-1].id for scene in run} if key is None else ():
            votes[house].update(around)
            votes[house][None] += run[-1].end - run[0].start > _VISIT
    return {
        house: best
        for house, own in votes.items()
        for best, count in own.most_common(1)
        if best and count >= max(_AGREEMENT * own.total(), 2) and geography.by_id[best].level == "town"
        if not geography.by_id[house].location
    }
