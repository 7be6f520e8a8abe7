"""Where each character is, scene after scene."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from llmnet.places.model import Geography
from llmnet.scenes.model import Scene


@dataclass(frozen=True, slots=True)
class Stop:
    """A run of one character's scenes at one place within a chapter."""

    chapter: int
    place: str
    scenes: tuple[Scene, ...]


def itineraries(scenes: Sequence[Scene], geography: Geography) -> dict[str, tuple[Stop, ...]]:
    """Each character's stops in text order, by character id. Scenes whose place is unknown are left out."""
    visits = defaultdict(list)
    for scene in scenes:
        for character in scene.present if scene.place else ():
            visits[character].append(scene)
    return {
        character: tuple(Stop(*key, tuple(run)) for key, run in groupby(own, lambda s: (s.chapter, str(s.place))))
        for character, own in visits.items()
    }
