"""The network for print. All lengths here are points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Polygon
from matplotlib.patheffects import Normal, Stroke

from llmnet.errors import UsageError
from llmnet.network import total
from llmnet.output.figures_style import (
    INK,
    SOFT,
    WIDTH,
    Picture,
    caveat,
    house_style,
    label,
    main_characters,
    text_width,
)
from llmnet.output.layout import Points, arrange, positions, weight_matrix
from llmnet.output.palette import MAIN_CHARACTERS, Group, group_characters
from llmnet.result import Result

_TIES_EACH = 3
_LINE = 11.5


def draw_network(
    result: Result,
    *,
    top: int = MAIN_CHARACTERS,
    min_weight: int | None = None,
    chapters: tuple[int, int] | None = None,
    seed: int = 0,
    font: str | None = None,
) -> Picture:
    """The `top` characters and their ties, in the whole book or in a range of chapters with both ends included.

    Unless `min_weight` is given, light ties are left out until about three remain for each character, so long as
    nobody is cut off. The figure says what it leaves out. Another `seed` may give another layout.
    """
    last = len(result.document.layout.chapters)
    first, final = chapters or (1, last)
    if not 1 <= first <= final <= last:
        raise UsageError(f"There are no chapters {first}-{final}. Give a range within 1-{last}.")
    numbers = range(first, final + 1)
    counts = {id: sum(n for at, n in found.items() if at in numbers) for id, found in result.presence.items()}
    present = sorted(filter(counts.get, counts), key=lambda id: -counts[id]) if chapters else list(counts)
    ids = main_characters(present, top)
    weights = total(result.ties.by_chapter.get(number, {}) for number in numbers)
    ties = weight_matrix(weights, ids)
    least = _usual_threshold(ties) if min_weight is None else max(min_weight, 1)
    groups, group_of = group_characters(result)
    points = positions(ties, [group_of[id] for id in ids], seed)

    scope = (
        "" if len(numbers) == last else f" in chapter {first}" if first == final else f" in chapters {first}–{final}"
    )
    unit = "mentions" if result.has_positions else "passages"
    note = f"{len(ids)} of {len(present):,} characters{scope}, sized by {unit}. "
    note += "All ties among them are shown." if least <= 1 else f"Ties of weight below {least:,} are left out."
    with house_style(font):
        figure = Picture()
        axes = figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[])
        shares = np.sqrt(np.array([counts[id] for id in ids]) / max(counts[ids[0]], 1))
        names = [label(result.characters[id].name) for id in ids]
        shown = [groups[group_of[id]] for id in ids]
        low, high = _draw_graph(axes, points, np.where(ties >= least, ties, 0), shares, names, shown)
        legend = [group for group in groups if group in shown]
        low = _draw_key(axes, low - 16, legend, ties[ties >= least], f"{note} {caveat(result)}".strip())
        axes.set(xlim=(0, WIDTH * 72), ylim=(low, high))
        figure.set_size_inches(WIDTH, (high - low) / 72)
    return figure


def _usual_threshold(ties: Points) -> int:
    """The same rule as the report's: about three ties for each character, and nobody cut off."""
    weights = np.sort(ties[np.triu(ties) > 0])
    if len(weights) <= _TIES_EACH * len(ties):
        return 1
    strongest = ties.max(axis=1)
    return int(min(weights[-_TIES_EACH * len(ties)], strongest[strongest > 0].min()))


def _stroke(weight: float, heaviest: float) -> tuple[float, str]:
    """A tie's width and grey."""
    share = (weight / max(heaviest, 8)) ** 0.5
    return 0.12 + 3.8 * share, f"{0.86 - 0.5 * share**0.8:.3f}"


def _draw_graph(
    axes: Axes, points: Points, ties: Points, shares: Points, names: Sequence[str], groups: Sequence[Group]
) -> tuple[float, float]:
    """Draw ties, markers and labels, and return the lowest and highest y that they need."""
    width, count = WIDTH * 72, len(names)
    radii = 2.2 + min(11, 60 / count**0.5) * shares
    sizes = np.round((8 if count <= 40 else 7) + 3 * shares, 1)
    labels = np.column_stack([list(map(text_width, names, sizes)), sizes * 1.25])
    frame = np.array([min(width - 70, 125 * count**0.5), min(62 * count**0.5, 520)])
    reaches = radii * [np.abs(group.shape).max() for group in groups] + 1
    ink = np.sqrt(ties / max(ties.max(), 1))
    points, centres = arrange((points - 0.5) * frame + [width / 2, 0], reaches, labels, ink, width)

    pairs = sorted(zip(*np.nonzero(np.triu(ties)), strict=True), key=lambda pair: ties[pair])
    strokes = [_stroke(ties[pair], ties.max()) for pair in pairs]
    lines = [points[list(pair)] for pair in pairs]
    axes.add_collection(LineCollection(lines, linewidths=[w for w, _ in strokes], colors=[c for _, c in strokes]))
    halo = [Stroke(linewidth=2.2, foreground="white"), Normal()]
    for point, radius, group, centre, name, size in zip(points, radii, groups, centres, names, sizes, strict=True):
        _draw_marker(axes, point, radius, group)
        axes.text(centre[0], centre[1], name, size=size, ha="center", va="center", path_effects=halo, zorder=4)
    heights = np.concatenate([reaches, labels[:, 1] / 2])
    ys = np.concatenate([points[:, 1], centres[:, 1]])
    return (ys - heights).min(), (ys + heights).max() + 6


def _draw_marker(axes: Axes, centre: Points | tuple[float, float], radius: float, group: Group) -> None:
    corners = np.array(group.shape) * radius + centre
    axes.add_patch(Polygon(corners, facecolor=group.colour, edgecolor=INK, linewidth=0.4, zorder=3))


def _draw_key(axes: Axes, y: float, groups: Sequence[Group], weights: Points, note: str) -> float:
    """Draw the communities, sample ties and the note downwards from `y`, and return where they end."""
    text: dict[str, Any] = {"size": 7.5, "va": "center_baseline", "color": SOFT}
    x = 10.0
    for group in groups:
        words = label(group.label, 60)
        if x + 7 + text_width(words, 7.5) > WIDTH * 72:
            x, y = 10, y - _LINE
        _draw_marker(axes, (x, y), 2.6, group)
        axes.text(x + 7, y, words, **text)
        x += text_width(words, 7.5) + 18
    y -= _LINE + 2
    if len(weights):
        samples = np.unique(np.geomspace(weights.min(), weights.max(), 3).round())
        axes.text(7, y, "Weight", **text)
        for index, weight in enumerate(samples):
            width, grey = _stroke(weight, weights.max())
            axes.plot([36 + 46 * index, 52 + 46 * index], [y, y], linewidth=width, color=grey, solid_capstyle="butt")
            axes.text(55 + 46 * index, y, f"{weight:,.0f}", **text)
        y -= _LINE
    axes.text(7, y, note, **text)
    return y - 9
