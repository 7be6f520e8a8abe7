"""The Map tab, and what the side panel says of where a place lies."""

from functools import lru_cache
from typing import Any

import numpy as np

from llmnet.output.atlas import CREDIT, LAYERS, WORLD, Frame, Layer, frame_around, outline
from llmnet.result import Result

_DETAIL, _COARSE = 1400, 450
"""The steps across the part of the world where the story is, and across all of it."""


def data(result: Result) -> dict[str, Any]:
    """`places` runs parallel to the book's, and a waypoint is a place's id with the chapter and start of each scene."""
    geography, journeys = result.geography, result.journeys
    located = [place.location for place in geography.places if place.location]
    visited = [waypoint.location for journey in journeys.values() for waypoint in journey.waypoints]
    frames = [(WORLD, _COARSE)] * bool(geography.places)
    if located:
        frame = frame_around(visited or located[:8], (0.6, 1), margin=0.7)
        frames += [(Frame(*np.round(frame, 1).tolist()), _DETAIL)]
    return {
        "places": [[p.level, p.within, p.location, p.located_by, p.scope == "name"] for p in geography.places],
        "journeys": {
            character: [[w.place, [(scene.chapter, scene.start) for scene in w.scenes]] for w in journey.waypoints]
            for character, journey in journeys.items()
        },
        "legs": {character: [round(km) for km in journey.legs] for character, journey in journeys.items()},
        "grounds": [_ground(*frame) for frame in frames],
        "credit": CREDIT,
    }


@lru_cache(maxsize=4)
def _ground(frame: Frame, cells: int) -> dict[str, Any]:
    """SVG paths in whole steps from the frame's top left corner, and a `step` in degrees."""
    step = frame.size.max() / cells / 2

    def path(layer: Layer) -> str:
        lines = (np.round((line - (frame.west, frame.north)) / (step, -step)) for line in outline(frame, layer, cells))
        moves = (np.diff(line, axis=0, prepend=0).astype(int).ravel().tolist() for line in lines)
        return "".join(f"M{x} {y}l{' '.join(map(str, rest))}" for x, y, *rest in moves).replace(" -", "-")

    layers = LAYERS if frame != WORLD else LAYERS[:1]
    return {"frame": frame, "step": step, **{layer: path(layer) for layer in layers}}
