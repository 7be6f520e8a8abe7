"""Reads Natural Earth's shapefiles, and makes from them the outline on which maps are drawn."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapefile

_STEP = 0.02
"""The outline keeps about one point in this many degrees."""
_LEAST_RANK = 7
"""Natural Earth ranks lakes and rivers from 0, the greatest."""


def read_layer(shapes: Path, name: str) -> Iterator[tuple[dict[str, Any], list[np.ndarray]]]:
    """Each feature's fields, and its rings or lines in longitude and latitude."""
    with shapefile.Reader(next(shapes.rglob(f"ne_10m_{name}.shp"))) as reader:
        for feature in reader:
            record = {key.lower(): value for key, value in feature.record.as_dict().items()}
            parts = np.split(np.array(feature.shape.points), list(feature.shape.parts)[1:])
            yield record, [part for part in parts if len(part)]


def centre_and_radius(rings: Sequence[np.ndarray]) -> tuple[float, float, float]:
    """The latitude and longitude of the centroid of an area's main parts, and the radius of a circle as large."""
    sizes, centres = [], []
    for ring in rings:
        following = np.roll(ring, -1, axis=0)
        cross = ring[:, 0] * following[:, 1] - following[:, 0] * ring[:, 1]
        centres.append(cross @ (ring + following) / (3 * cross.sum()) if cross.sum() else ring[0])
        sizes.append(abs(cross.sum()) / 2 * np.cos(np.radians(centres[-1][1])) * 111**2 + 1e-9)
    near = np.hypot(*(np.array(centres) - centres[np.argmax(sizes)]).T) < 20  # not a colony, or past the date line
    longitude, latitude = np.average(centres, axis=0, weights=near * sizes)
    return latitude, longitude, max(np.sqrt(sum(sizes) / np.pi), 1)


def _thinned(line: np.ndarray) -> np.ndarray:
    """A line with one point for each cell of a grid that it passes, in hundredths of a degree."""
    cells = np.floor(line / (2 * _STEP))
    kept = np.r_[True, (cells[1:] != cells[:-1]).any(axis=1)]
    kept[-1] = True
    return np.round(line[kept] * 100).astype(np.int16)


def write_outline(shapes: Path, path: Path) -> None:
    """Store the land, lakes and rivers: each layer as the steps from point to point, and the sizes of its lines."""
    arrays: dict[str, Any] = {}
    for name, layer in {"land": "land", "lakes": "lakes", "rivers": "rivers_lake_centerlines"}.items():
        lines = [
            thinned
            for record, parts in read_layer(shapes, layer)
            if name == "land" or (record["scalerank"] <= _LEAST_RANK and record["featurecla"] != "Reservoir")
            for thinned in map(_thinned, parts)
            if len(thinned) > 4
        ]
        arrays[name] = np.diff(np.concatenate(lines), axis=0, prepend=np.zeros((1, 2), np.int16)).T.copy()
        arrays[f"{name}_sizes"] = np.array([len(line) for line in lines], dtype=np.int32)
    np.savez_compressed(path, **arrays)
