"""Where characters and their labels stand in a picture of the network."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from llmnet.network import Weights, tie

Points = NDArray[np.float64]
"""One row of x and y for each thing."""

_STARTS = 6
_ROUNDS = 120
_SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (1, 1), (-1, -1), (-1, 1)], dtype=float)


def weight_matrix(weights: Weights, ids: Sequence[str]) -> Points:
    """The weights between the given characters, in their order."""
    return np.array([[weights.get(tie(a, b), 0) for b in ids] for a in ids], dtype=float)


def positions(weights: Points, communities: Sequence[int], seed: int = 0) -> Points:
    """Points in the unit square for characters with this matrix of weights, close together where their ties are strong.

    This is stress majorisation, the best of a few seeded starts, turned so that its longest axis is x.
    """
    if len(weights) < 3:
        return np.array([(0.5, 0.5)] if len(weights) == 1 else [(0.25, 0.5), (0.75, 0.5)][: len(weights)]).reshape(
            -1, 2
        )
    distances = _distances(weights, np.array(communities))
    random = np.random.default_rng(seed)
    tries = [_majorise(distances, random.normal(size=(len(weights), 2))) for _ in range(_STARTS)]
    points = min(tries, key=lambda found: round(found[0], 6))[1]
    x, y = (points - points.mean(axis=0)).T
    turned = (x + 1j * y) * np.exp(-0.5j * np.arctan2(2 * x @ y, x @ x - y @ y))
    points = np.column_stack([turned.real, turned.imag])
    extent = np.ptp(points, axis=0)
    middle = points.min(axis=0) + extent / 2
    return np.round(0.5 + (points - middle) / np.maximum(extent, extent.max() / 3), 4)


def _distances(weights: Points, communities: NDArray) -> Points:
    """Shortest paths, where a character's strongest tie has length 1, so that minor characters keep their company."""
    from scipy.sparse.csgraph import floyd_warshall

    strongest = weights.max(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        lengths = np.where(weights > 0, (np.minimum.outer(strongest, strongest) / weights) ** 0.4, np.inf)
    lengths *= np.where(communities[:, None] == communities, 1, 1.5)
    lengths = floyd_warshall(lengths)
    joined = np.isfinite(lengths)
    return np.where(joined, lengths, max(0.7 * lengths[joined].max(), 1.5))


def _majorise(distances: Points, points: Points) -> tuple[float, Points]:
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    for _ in range(_ROUNDS):
        apart = points[:, None] - points
        lengths = np.maximum(np.hypot(apart[..., 0], apart[..., 1]), 1e-9)
        wanted = points + apart * (distances / lengths)[..., None]
        points = (weights[..., None] * wanted).sum(axis=1) / weights.sum(axis=1)[:, None]
    return float((weights * (lengths - distances) ** 2).sum()), points


def separate(centres: Points, sizes: Points, width: float) -> Points:
    """Move boxes until none overlaps another. They stay between 0 and `width`, and take the height that they need."""
    centres = centres.copy()
    reach = (sizes[:, None] + sizes) / 2
    order = np.sign(np.subtract.outer(np.arange(len(centres)), np.arange(len(centres))))
    for _ in range(300):
        centres[:, 0] = np.clip(centres[:, 0], sizes[:, 0] / 2, width - sizes[:, 0] / 2)
        apart = centres[:, None] - centres + 1e-3 * order[..., None]
        depth = reach + 1 - np.abs(apart)
        overlap = (depth > 0.5).all(axis=2) & (order != 0)
        if not overlap.any():
            break
        shallowest = depth == depth.min(axis=2, keepdims=True)
        centres += 0.4 * (np.sign(apart) * depth * shallowest * overlap[..., None]).sum(axis=1)
    centres[:, 0] = np.clip(centres[:, 0], sizes[:, 0] / 2, width - sizes[:, 0] / 2)
    # Pushing can jam in a crowd. Stacking from the bottom cannot.
    rising = np.argsort(centres[:, 1], kind="stable")
    for done, box in enumerate(rising):
        below = rising[:done][np.abs(centres[rising[:done], 0] - centres[box, 0]) < reach[box, rising[:done], 0]]
        centres[box, 1] = (centres[below, 1] + reach[box, below, 1]).max(initial=centres[box, 1])
    return centres


def _step_off_ties(points: Points, radii: Points, drop: Points, boxes: Points, ties: Points, width: float) -> Points:
    """Move markers a little where a tie between two others runs under them, and so would seem to end there."""
    spots = points[:, 0] + 1j * points[:, 1]
    first, second = np.nonzero(np.triu(ties))
    heaviest = np.argsort(-ties[first, second], kind="stable")[: 2 * len(points)]
    first, second = first[heaviest], second[heaviest]
    steps = np.concatenate([[0], np.outer([7, 14, 22], np.exp(2j * np.pi * np.arange(8) / 8)).ravel()])
    for marker in [*reversed(range(len(points)))] * 2:
        tried = np.tile(spots, (len(steps), 1))
        tried[:, marker] += steps
        costs = np.abs(steps) / 150
        own = (first == marker) | (second == marker)
        for markers, lines in (([marker], ~own), (np.arange(len(points)), own)):
            start, end = tried[:, first[lines], None], tried[:, second[lines], None]
            seen = (tried[:, None, markers] - start) / (end - start)
            between = (seen.real > 0.01) & (seen.real < 0.99)
            covered = np.maximum(1 - np.abs(seen.imag * (end - start)) / (radii[markers] + 6), 0) * between
            costs += (covered.sum(axis=2) * ties[first[lines], second[lines]] * 3).sum(axis=1)
        centres = np.column_stack([spots.real, spots.imag]) - drop
        moved = centres[marker] + np.column_stack([steps.real, steps.imag])
        touches = (np.abs(moved[:, None] - centres) < (boxes + boxes[marker]) / 2).all(axis=2)
        blocked = np.delete(touches, marker, axis=1).any(axis=1)
        blocked |= np.abs(moved[:, 0] - width / 2) > (width - boxes[marker, 0]) / 2
        spots[marker] += steps[np.where(blocked & (steps != 0), np.inf, costs).argmin()]
    return np.column_stack([spots.real, spots.imag])


def arrange(points: Points, radii: Points, labels: Points, ties: Points, width: float) -> tuple[Points, Points]:
    """The centres of the markers and of their labels, such that no label touches another label or any marker.

    `labels` holds each label's width and height, and `ties` the ink of the line between each two markers. Every label
    first gets room below its marker, and then moves to the free side where it hides the least ink.
    """
    drop = np.column_stack([np.zeros(len(points)), labels[:, 1] / 2])
    boxes = np.column_stack([np.maximum(labels[:, 0], 2 * radii), labels[:, 1] + 2 * radii])
    points = separate(points - drop, boxes + 6, width) + drop
    points = _step_off_ties(points, radii, drop, boxes + 6, ties, width)
    leans = np.where(_SIDES.all(axis=1, keepdims=True), _SIDES * (1, 0.3), _SIDES)
    choices = points[:, None] + leans * radii[:, None, None] + _SIDES * labels[:, None] / 2
    centres = choices[:, 0].copy()
    first, second = np.nonzero(np.triu(ties))
    steps = np.linspace(0, 1, 60)[:, None, None]
    dots = points[first] + steps * (points[second] - points[first])
    ink = ties[first, second] * np.hypot(*(points[second] - points[first]).T) / len(steps)
    sizes = np.vstack([labels, np.column_stack([2 * radii, 2 * radii])])
    for label in [*range(len(points))] * 2:
        here, size = choices[label], labels[label]
        touches = (np.abs(here[:, None] - np.vstack([centres, points])) < (size + sizes) / 2 + 2).all(axis=2)
        touches[:, [label, len(points) + label]] = False
        outside = np.abs(here[:, 0] - width / 2) > (width - size[0]) / 2
        hidden = ((np.abs(here[:, None, None] - dots) < size / 2).all(axis=3) * ink).sum(axis=(1, 2))
        costs = np.where(touches.any(axis=1) | outside, np.inf, hidden + np.arange(len(_SIDES)))
        if np.isfinite(costs.min()):
            centres[label] = here[costs.argmin()]
    return points, centres


def place_labels(points: Points, radii: Points, labels: Points, ink: Points, page: Points) -> Points:
    """The centres of the labels of markers that cannot move, as on a map, or NaN for those that find no room.

    Each label in turn takes the free spot that is nearest its marker and hides the fewest dots of `ink`. One without a
    marker, whose radius is 0, stays near its point.
    """
    centres = np.full_like(points, np.nan)
    turns = np.exp(2j * np.pi * np.arange(16) / 16)
    ways = np.column_stack([turns.real, turns.imag])
    sides = np.clip(ways * 1.5, -1, 1)
    marked = np.flatnonzero(radii)
    for index, (point, radius, size) in enumerate(zip(points, radii, labels, strict=True)):
        gaps = np.repeat([1, 7, 15, 26, 40] if radius else [0, 8, 16, 24, 32], len(ways))
        spots = (
            point + np.tile(ways, (5, 1)) * (radius + gaps[:, None]) + np.tile(sides, (5, 1)) * size / 2 * (radius > 0)
        )
        others, sizes = (
            np.vstack([centres, points[marked]]),
            np.vstack([labels + 2, 2 * radii[marked, None] * (1, 1) + 1]),
        )
        touches = (np.abs(spots[:, None] - others) < (size + sizes) / 2).all(axis=2)
        if radius:
            touches[:, len(centres) + np.searchsorted(marked, index)] = False
        outside = (np.abs(spots - page / 2) > (page - size) / 2 - 2).any(axis=1)
        hidden = (np.abs(spots[:, None] - ink) < size / 2).all(axis=2).sum(axis=1)
        costs = np.where(
            touches.any(axis=1) | outside, np.inf, gaps + 0.8 * hidden + np.tile(np.abs(ways.prod(axis=1)), 5)
        )
        if np.isfinite(costs.min()):
            centres[index] = spots[costs.argmin()]
    return centres
