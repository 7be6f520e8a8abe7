"""How communities and genders look, alike in the report and in print: each has a shape as well as a colour."""

from cmath import rect
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from math import pi, sqrt

from llmnet.result import Result

MAIN_CHARACTERS = 25
"""How many characters a picture shows unless it is told otherwise."""

Shape = tuple[tuple[float, float], ...]

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999933")
"""Okabe and Ito's colours for colour-blind readers, with an olive for their yellow, which is lost on white."""

LINE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#3b3b3b", "#56b4e9", "#999933")
"""The same for the lines of characters, in an order that keeps the first few furthest apart."""


def _shape(corners: int, turn: float = 0, radii: tuple[float, ...] = (1,)) -> Shape:
    """A closed polygon with the area of the unit circle. Its first corner is `turn` steps round from the top."""
    points = [rect(radii[i % len(radii)], pi / 2 + 2 * pi * (i + turn) / corners) for i in [*range(corners), 0]]
    scale = sqrt(2 * pi / sum((a.conjugate() * b).imag for a, b in pairwise(points)))
    middle = (max(point.imag for point in points) + min(point.imag for point in points)) / 2
    return tuple((round(point.real * scale, 3), round((point.imag - middle) * scale, 3)) for point in points)


_SHAPES = (
    _shape(48),
    _shape(4, 0.5),
    _shape(3),
    _shape(4),
    _shape(3, 0.5),
    _shape(10, 0, (1, 0.55)),
    _shape(8, 1, (0.5, 1)),
)
"""A circle, a square, a triangle, a diamond, a triangle on its point, a star and a cross."""


@dataclass(frozen=True, slots=True)
class Group:
    """A community or a gender as drawn, or all the small communities together."""

    label: str
    colour: str
    shape: Shape


GENDERS = {
    "female": Group("Women", COLOURS[1], _SHAPES[0]),
    "male": Group("Men", COLOURS[2], _SHAPES[1]),
    "unknown": Group("Gender unknown", "#999999", _SHAPES[3]),
}


def group_characters(result: Result) -> tuple[list[Group], dict[str, int]]:
    """The groups, and the index of each character's. Communities rank by their most mentioned member, and are
    labelled with their first two. The last group holds those without ties and those for whom no colour is left.
    """
    members = defaultdict(list)
    for id in result.characters:
        members[result.communities[id]].append(id)
    communities = [ids for ids in members.values() if len(ids) > 1][: len(COLOURS)]
    groups = [
        Group(", ".join([result.characters[id].name for id in ids[:2]] + ["…"] * (len(ids) > 2)), colour, shape)
        for ids, colour, shape in zip(communities, COLOURS, _SHAPES, strict=False)
    ]
    index = {id: number for number, ids in enumerate(communities) for id in ids}
    return [*groups, Group("Others", "#999999", _shape(6))], {
        id: index.get(id, len(groups)) for id in result.characters
    }
