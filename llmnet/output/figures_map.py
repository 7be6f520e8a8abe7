"""Journeys on a map, for print. All lengths here are points."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from math import cos, floor, log10, radians
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Polygon
from matplotlib.patheffects import Normal, Stroke

from llmnet.errors import LlmnetError
from llmnet.output.atlas import CREDIT, KM_PER_DEGREE, Frame, frame_around, outline
from llmnet.output.evidence import chapter_names
from llmnet.output.figures_style import INK, SOFT, WIDTH, Picture, caveat, house_style, label, text_width
from llmnet.output.layout import Points, place_labels
from llmnet.output.lookup import find_character
from llmnet.places.model import Place
from llmnet.result import Result
from llmnet.scenes.journeys import Journey
from llmnet.scenes.model import Scene

_SEA, _LAND, _SHORE, _WATER = "#e6eef3", "#fdfcf8", "#9fb0ba", "#c3d5e0"
_TIME = LinearSegmentedColormap.from_list("time", ["#e8a33d", "#c8432f", "#5b1a57"])
"""From the first chapter to the last. It darkens all the way, so it also reads in grey."""
_PAGE, _GAP, _TITLE, _KEY = WIDTH * 72, 8, 15, 40
_HALO = [Stroke(linewidth=2, foreground=_LAND, alpha=0.9), Normal()]


def travellers(result: Result) -> list[str]:
    """Whom the map shows unless it is told: the first four of the ten main characters who move on it."""
    main = [id for id in list(result.characters)[:10] if id in result.journeys]
    return [id for id in main if len(result.journeys[id].waypoints) > 1][:4]


def draw_map(result: Result, *, characters: Sequence[str] = (), font: str | None = None) -> Picture:
    """A map of each character's journey, by any alias or id. The first is large, unless there are just two."""
    ids = list(dict.fromkeys(find_character(result, name).id for name in characters)) or travellers(result)
    advice = "Give places their coordinates in cast.yaml: see docs/maps.md."
    if not ids:
        raise LlmnetError(f"No main character goes from one place on the map to another. {advice}")
    if missing := [result.characters[id].name for id in ids if id not in result.journeys]:
        raise LlmnetError(f"{missing[0]} has no scene at a place on the map. {advice}")

    rows = [ids] if len(ids) == 2 else [ids[:1], *(ids[at : at + 3] for at in range(1, len(ids), 3))]
    panels, top = [], 0.0
    for row in rows:
        columns = len(row) if row is rows[0] else max(len(rows[1]), 2)
        width = (_PAGE - 1 - _GAP * (columns - 1)) / columns
        shapes = (0.55, 0.8 if rows[1:] else 1.1) if columns == 1 else (1.15, 1.15) if row is ids else (0.85, 0.85)
        for column, id in enumerate(row):
            frame = frame_around(
                [waypoint.location for waypoint in result.journeys[id].waypoints],
                shapes,
                least=9 if columns == 1 else 5,
            )
            height = width * frame.size[1] / frame.size[0]
            panels.append((id, frame, (0.5 + column * (width + _GAP), top + _TITLE + height, width, height)))
        top += _TITLE + height + _GAP / 2
    with house_style(font):
        figure, page = Picture((WIDTH, (top + _KEY) / 72)), np.array([_PAGE, top + _KEY])
        for id, frame, (left, down, width, height) in panels:
            box = np.array([left, page[1] - down, width, height]) / np.tile(page, 2)
            axes = figure.add_axes(tuple(box), xlim=(0, width), ylim=(0, height), xticks=[], yticks=[], fc=_SEA)
            _Panel(axes, frame, width, result).draw(id)
        key = figure.add_axes((0, 0, 1, _KEY / page[1]), xlim=(0, _PAGE), ylim=(0, _KEY))
        _draw_key(key, result)
    return figure


class _Panel:
    """One journey in its frame."""

    def __init__(self, axes: Axes, frame: Frame, width: float, result: Result) -> None:
        self.axes, self.frame, self.result = axes, frame, result
        self.scale, self.is_large = width / frame.size[0], width > _PAGE / 2
        self.chapters = list(chapter_names(result.document.layout).values())
        self.size = frame.size * self.scale

    def draw(self, character: str) -> None:
        journey, name = self.result.journeys[character], self.result.characters[character].name
        self.axes.set_title(label(name, 40 if self.is_large else 22), loc="left", size=8 + 2 * self.is_large, pad=3.5)
        self.axes.set_title(f"{_rounded(journey.distance):,} km", loc="right", size=7.5, color=SOFT, pad=3.5)
        self._draw_ground()
        ink = np.vstack([self._draw_scale(), *self._draw_legs(journey)])
        self._draw_places(journey, ink)

    def _on_page(self, points: Points) -> Points:
        return (points - self.frame[:2]) * self.scale

    def _draw_ground(self) -> None:
        cells = round(self.size.max() * 1.5)
        land, lakes, rivers = (
            [self._on_page(line) for line in outline(self.frame, layer, cells)] for layer in ("land", "lakes", "rivers")
        )
        self.axes.add_collection(PolyCollection(land, fc=_LAND, ec=_SHORE, lw=0.35, joinstyle="round", zorder=0))
        if self.frame.size[0] / self.size[0] < 0.12:
            self.axes.add_collection(LineCollection(rivers, color=_WATER, lw=0.4, zorder=0.1))
        self.axes.add_collection(PolyCollection(lakes, fc=_SEA, ec=_SHORE, lw=0.25, zorder=0.2))

    def _draw_scale(self) -> Points:
        """Draw a bar that holds for the middle latitude, and return dots that cover it."""
        latitude = self.frame.latitude()
        per_km = self.scale / (KM_PER_DEGREE * cos(radians(latitude)))
        most = min(self.size[0] / 4, 70) / per_km
        km = max(length for step in (1, 2, 5) if (length := step * 10 ** floor(log10(most))) <= most)
        words = f"{km:,} km" + (f" at {abs(latitude):.0f}°{'NS'[latitude < 0]}" if self.frame.size[1] > 25 else "")
        self.axes.plot([7, 7, 7 + km * per_km, 7 + km * per_km], [8, 6, 6, 8], color=SOFT, lw=0.6)
        self.axes.text(9, 9, words, size=6.5, color=SOFT, va="bottom", path_effects=_HALO)
        return np.mgrid[5 : 10 + max(km * per_km, text_width(words, 6.5)), 4:18].reshape(2, -1).T

    def _draw_legs(self, journey: Journey) -> list[Points]:
        """Draw each move as an arc that bends to its right, and further each time it is made. Return the arcs."""
        spots = self._on_page(self.frame.project([waypoint.location for waypoint in journey.waypoints])) @ (1, 1j)
        last, made, arcs = len(self.result.document.layout.chapters), Counter[tuple[str, str]](), []
        for (origin, start), (goal, end) in pairwise(zip(journey.waypoints, spots, strict=True)):
            made[origin.place, goal.place] += 1
            if (length := abs(end - start)) < 3:
                continue
            bend = 0.2 + 0.55 * (1 - 0.75 ** (made[origin.place, goal.place] - 1))
            bow = (start + end) / 2 - 1j * (end - start) * bend * min(1, 150 / length)
            t = np.linspace(0, 1, int(length) + 8)
            arc = (1 - t) ** 2 * start + 2 * t * (1 - t) * bow + t**2 * end
            colour = _TIME((goal.scenes[0].chapter - 1) / max(last - 1, 1))
            self.axes.plot(arc.real, arc.imag, color=colour, lw=0.7 + 0.4 * self.is_large, zorder=2)
            if length > 14:
                at = int(len(arc) * 0.58)
                heading = (arc[at + 1] - arc[at]) / abs(arc[at + 1] - arc[at]) * (1 + 0.35 * self.is_large)
                head = arc[at] + heading * np.array([2.4, -2 + 1.5j, -1.2, -2 - 1.5j])
                self.axes.add_patch(Polygon(np.column_stack([head.real, head.imag]), fc=colour, lw=0, zorder=2))
            arcs.append(np.column_stack([arc.real, arc.imag]))
        return arcs

    def _draw_places(self, journey: Journey, ink: Points) -> None:
        """Mark and name the waypoints, the most visited first, and then the countries that they lie in."""
        geography, scenes = self.result.geography, defaultdict[str, list[Scene]](list)
        for waypoint in journey.waypoints:
            scenes[waypoint.place] += waypoint.scenes
        places = [geography.by_id[id] for id in sorted(scenes, key=lambda id: -len(scenes[id]))]
        around = {outer: None for place in places for outer in geography.lineage(place.id)[1:]}
        countries = [p for p in around if p.level == "country" and p.id not in scenes and p.located_by == p.id]
        countries = [p for p in countries if p.location and self.is_large and p.location.radius < 1700]
        spots = self._on_page(self.frame.project([p.location for p in places + countries if p.location]))
        counts = np.array([len(scenes[place.id]) for place in places])
        radii = np.r_[1.5 + (1.2 + 2.3 * self.is_large) * np.sqrt(counts / max(counts.max(), 12)), [0] * len(countries)]

        size = 6.5 + 2 * self.is_large
        names = [label(place.name) for place in places] + [" ".join(label(p.name).upper()) for p in countries]
        notes = [self._note(p, scenes[p.id]) if self.is_large else [] for p in places] + [[]] * len(countries)
        widths = [
            max(text_width(name, size), *(text_width(line, 6.5) for line in [" ", *note]))
            for name, note in zip(names, notes, strict=True)
        ]
        boxes = np.column_stack([widths, [size + 1 + 7.5 * len(note) for note in notes]])
        centres = place_labels(spots, radii, boxes, ink, self.size)
        for index, (place, spot, radius) in enumerate(zip(places + countries, spots, radii, strict=True)):
            if radius:
                self.axes.plot(*spot, ms=2 * radius, zorder=3 + index / 1000, **_marker(_is_point(place)))
            if np.isnan(centres[index]).any():
                continue
            (x, y), half = centres[index], boxes[index] / 2
            edge = np.clip(spot, centres[index] - half, centres[index] + half)
            if radius and np.hypot(*(edge - spot)) > radius + 4:
                self.axes.plot(*np.column_stack([spot, edge]), color=SOFT, lw=0.35, zorder=2.5)
            style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "path_effects": _HALO}
            if not radius:
                self.axes.text(x, y, names[index], size=7, color="#8f8a80", zorder=1, **style)
                continue
            slant = "normal" if _is_point(place) else "italic"
            self.axes.text(x, y + half[1] - size / 2, names[index], size=size, style=slant, zorder=4, **style)
            for line, words in enumerate(notes[index]):
                self.axes.text(x, y + half[1] - size - 4.5 - 7.5 * line, words, size=6.5, color=SOFT, zorder=4, **style)

    def _note(self, place: Place, scenes: Sequence[Scene]) -> list[str]:
        """The lines under a name: the two places inside a region that have most of its scenes, and the chapters."""
        inside = Counter(self.result.geography.by_id[scene.place] for scene in scenes if scene.place)
        named = [
            label(p.name, 20) for p, _ in inside.most_common() if p.scope == "name" and p.located_by == place.id != p.id
        ]
        houses = [", ".join(named[:2])] if named and not _is_point(place) else []
        return [*houses, _chapters((scene.chapter for scene in scenes), self.chapters)]


def _is_point(place: Place) -> bool:
    return place.level not in ("region", "country")


def _marker(is_point: bool) -> dict[str, Any]:
    return {
        "marker": "o",
        "ls": "",
        "mfc": INK if is_point else "white",
        "mec": "white" if is_point else INK,
        "mew": 0.6,
    }


def _rounded(kilometres: float) -> int:
    """To two digits, which is all that straight lines between the middles of places can give."""
    return int(float(f"{kilometres:.2g}"))


def _chapters(numbers: Iterable[int], names: Sequence[str]) -> str:
    """Chapters as ranges, in short if there are many. They have the book's own `names` where all those are brief.

    >>> names = ["Letter 1", *(f"Chapter {n}" for n in range(1, 10))]
    >>> _chapters([2, 3, 3, 4, 8], names), _chapters([2, 4, 6, 8, 10], names), _chapters([1], names)
    ('ch. 1–3, 7', 'ch. 1 … 9', 'Letter 1')
    """
    short = [re.sub(r"(?i)^chapter ", "", name).rstrip(".") for name in names]
    if len(set(short)) < len(short) or max(map(len, short)) > 10:
        names, short = (), [str(number) for number in range(1, len(short) + 1)]
    ordered = sorted(set(numbers))
    runs = [[short[n - 1] for _, n in run] for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else run[0] for run in runs)
    prefix = "" if names and not names[ordered[0] - 1].lower().startswith("chapter") else "ch. "
    return label(prefix + (f"{runs[0][0]} … {runs[-1][-1]}" if len(listed) > 22 or len(runs) > 4 else listed))


def _draw_key(axes: Axes, result: Result) -> None:
    axes.axis("off")
    text: dict[str, Any] = {"size": 7.5, "va": "center_baseline", "color": SOFT}
    y, x = _KEY - 8, np.linspace(42, 112, 36)
    axes.text(1, y, "Beginning", **text)
    axes.add_collection(
        LineCollection([[(a, y), (b + 0.3, y)] for a, b in pairwise(x)], colors=_TIME(x[:-1] / 70 - 0.6), lw=2)
    )
    axes.text(116, y, "End", **text)
    for left, is_point, words in (150, True, "A town or site"), (222, False, "Somewhere in a region or country"):
        axes.plot(left, y, ms=4.5, **_marker(is_point))
        axes.text(left + 6, y, words, **text)
    axes.text(_PAGE - 1, y, "Larger marks hold more scenes.", ha="right", **text)
    axes.text(1, y - 13, "Lines join a character’s scenes in the order of telling, and are not routes.", **text)
    axes.text(1, y - 24, f"Mercator’s projection. {CREDIT} {caveat(result)}".strip(), **text)
