"""The ground under a map, alike in the report and in print: the projection, and the land that a frame shows."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import numpy as np

from llmnet.output.layout import Points
from llmnet.places.model import Location

Layer = Literal["land", "lakes", "rivers"]
LAYERS: tuple[Layer, ...] = ("land", "lakes", "rivers")
CREDIT = "Outline: Natural Earth. Towns: GeoNames (CC BY 4.0)."
KM_PER_DEGREE = 111.2

_POLAR = 82


def northing(latitude: Points | float) -> Points:
    """Mercator's y, in degrees of longitude."""
    return np.degrees(np.arcsinh(np.tan(np.radians(np.clip(latitude, -_POLAR, _POLAR)))))


class Frame(NamedTuple):
    """A view in Mercator's projection. Where it spans the date line, `east` exceeds 180."""

    west: float
    south: float
    east: float
    north: float

    @property
    def size(self) -> Points:
        return np.array([self.east - self.west, self.north - self.south])

    def project(self, locations: Sequence[Location]) -> Points:
        """The x and y of each location."""
        latitude, longitude, _ = np.array(locations, dtype=float).reshape(-1, 3).T
        edge = (self.west + self.east) / 2 - 180
        return np.column_stack([(longitude - edge) % 360 + edge, northing(latitude)])

    def latitude(self) -> float:
        """That of the middle."""
        return float(np.degrees(np.arctan(np.sinh(np.radians((self.south + self.north) / 2)))))


WORLD = Frame(-180, -80, 180, 140)


def frame_around(
    locations: Sequence[Location], shapes: tuple[float, float], margin: float = 0.16, least: float = 9
) -> Frame:
    """The closest view of some locations whose height, over its width, lies between the two `shapes`.

    It is at `least` so many degrees wide, so that it shows some coast to know the country by.
    """
    latitude, longitude, _ = np.array(locations, dtype=float).T
    ring = np.sort(longitude)
    gaps = np.diff(ring, append=ring[0] + 360)
    west, span = ring[(gaps.argmax() + 1) % len(ring)], 360 - gaps.max()
    low, high = float(northing(latitude.min())), float(northing(latitude.max()))
    width, height = max(span * (1 + 2.5 * margin), least), (high - low) * (1 + 2 * margin)
    width = max(width, height / shapes[1])
    height = max(height, width * shapes[0])
    x, y = west + span / 2, (low + high) / 2
    return Frame(*map(float, (x - width / 2, y - height / 2, x + width / 2, y + height / 2)))


@cache
def _layer(name: Layer) -> tuple[Points, np.ndarray, Points, Points]:
    """A layer's projected points, where each line starts, and each line's lowest and highest corner."""
    with (files("llmnet.places") / "data" / "outline.npz").open("rb") as file, np.load(file) as arrays:
        longitude, latitude = arrays[name].cumsum(axis=1, dtype=np.int16) / np.float32(100)
        starts = np.r_[0, arrays[f"{name}_sizes"].cumsum()]
    points = np.column_stack([longitude, northing(latitude)])
    return points, starts, np.minimum.reduceat(points, starts[:-1]), np.maximum.reduceat(points, starts[:-1])


def outline(frame: Frame, name: Layer, cells: int) -> Iterator[Points]:
    """The lines of a layer that a frame shows, with a point to each of about `cells` steps across it.

    What lies outside is pressed against a box just beyond the frame, which leaves shapes whole for filling.
    """
    points, starts, lows, highs = _layer(name)
    step = frame.size.max() / cells
    low, high = np.array(frame[:2]) - 10 * step, np.array(frame[2:]) + 10 * step
    least = {"land": 2, "lakes": 5, "rivers": 25}[name] * step
    for turn in np.array([(-360, 0), (0, 0), (360, 0)]):
        seen = ((lows + turn < high) & (highs + turn > low)).all(axis=1) & ((highs - lows).max(axis=1) > least)
        for index in np.flatnonzero(seen).tolist():
            line = np.clip(points[starts[index] : starts[index + 1]] + turn, low, high)
            squares, pressed = np.floor(line / step), (line == low) * 1 + (line == high) * 2
            moves = (squares[1:] != squares[:-1]).any(axis=1)[:-1]
            sides = (pressed[1:] != pressed[:-1]).any(axis=1)
            kept = np.r_[True, (moves & ~pressed[1:-1].any(axis=1)) | sides[:-1] | sides[1:], True]
            if kept.sum() > 3:
                yield line[kept]
