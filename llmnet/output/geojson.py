"""Places and journeys as GeoJSON (RFC 7946), for QGIS and web maps."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from llmnet.places.model import Location
from llmnet.result import Result

Feature = tuple[Mapping[str, Any], Mapping[str, Any]]
"""A geometry and its properties."""


def write_geojson(result: Result, folder: Path) -> None:
    """Write `places.geojson` and `journeys.geojson`, which are empty where nothing is on the map."""
    _write(folder / "places.geojson", _places(result))
    _write(folder / "journeys.geojson", _legs(result))


def _write(path: Path, features: Iterable[Feature]) -> None:
    lines = ",\n".join(
        json.dumps({"type": "Feature", "geometry": geometry, "properties": properties}, ensure_ascii=False)
        for geometry, properties in features
    )
    path.write_bytes(f'{{"type": "FeatureCollection", "features": [\n{lines}\n]}}\n'.encode())


def _places(result: Result) -> Iterator[Feature]:
    for place in result.geography.places:
        if place.location and (place.scope == "name" or place.located_by == place.id):
            latitude, longitude, radius = place.location
            names = {key: getattr(place, key) for key in ("id", "name", "level", "within", "located_by")}
            point = {"type": "Point", "coordinates": [longitude, latitude]}
            yield point, names | {"radius_km": radius, "mentions": len(place.mentions)}


def _legs(result: Result) -> Iterator[Feature]:
    for character in result.cast.characters:
        journey = result.journeys.get(character.id)
        for step, (origin, goal) in enumerate(pairwise(journey.waypoints if journey else ()), 1):
            properties = {
                "character": character.id,
                "name": character.name,
                "step": step,
                "from": origin.place,
                "to": goal.place,
                "chapter": goal.scenes[0].chapter,
                "scene": goal.scenes[0].number,
                "distance_km": round(origin.location.distance(goal.location), 1),
            }
            yield _line(origin.location, goal.location), properties


def _line(origin: Location, goal: Location) -> dict[str, Any]:
    """A straight line, cut in two where it crosses the date line, as the standard asks.

    >>> _line(Location(0, 170), Location(10, -170))["coordinates"]
    [[[170, 0], [180, 5.0]], [[-180, 5.0], [-170, 10]]]
    """
    start, end = [origin.longitude, origin.latitude], [goal.longitude, goal.latitude]
    if (span := abs(start[0] - end[0])) <= 180:
        return {"type": "LineString", "coordinates": [start, end]}
    edge = 180 if start[0] > 0 else -180
    crossing = round(start[1] + (end[1] - start[1]) * abs(edge - start[0]) / ((360 - span) or 1), 2)
    return {"type": "MultiLineString", "coordinates": [[start, [edge, crossing]], [[-edge, crossing], end]]}
