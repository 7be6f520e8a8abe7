"""The story for print, as lines of characters who come together and part."""

from collections.abc import Sequence
from itertools import cycle, pairwise

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from llmnet.errors import LlmnetError
from llmnet.options import PlaceLevel
from llmnet.output.figures_chapters import chapter_axis, placed_characters, settled
from llmnet.output.figures_style import INK, SOFT, WIDTH, Picture, house_style, label
from llmnet.output.palette import LINE_COLOURS
from llmnet.result import Result
from llmnet.scenes.storylines import Run, storylines

_LANE = 0.062
"""Inches between two lines."""


def draw_storylines(
    result: Result,
    *,
    top: int = 6,
    characters: Sequence[str] = (),
    places: int = 10,
    level: PlaceLevel | None = None,
    font: str | None = None,
) -> Picture:
    """The `top` characters, or the named `characters`, through their main `places` at a `level`.

    A line is thick while its character is on stage, and thin until they are next seen.
    """
    if not 1 <= places <= 30:
        raise LlmnetError(f"The figure holds 1 to 30 places, not {places}.")
    ids, chapters = placed_characters(result, characters, top), result.document.layout.chapters
    level = result.options.changed(place_level=level).place_level
    layout = storylines(result.scenes, chapters, result.geography, ids, level, places)
    known, height = result.geography.by_id, layout.bands[-1].bottom
    with house_style(font):
        rows = (len(ids) + 4) // 4
        figure = Picture(figsize=(WIDTH, 0.6 + 0.17 * rows + max(_LANE * height, 0.9)), layout="constrained")
        axes = figure.add_subplot()
        for band in layout.bands:
            axes.axhspan(band.top + 0.25, band.bottom - 0.25, color="#f1f0ec", linewidth=0, zorder=0)
        names = [label(known[band.place].name, 24) if band.place else "Elsewhere" for band in layout.bands]
        axes.set_yticks([(band.top + band.bottom) / 2 for band in layout.bands], names, size=8.5)
        axes.set(ylim=(height + 0.3, 0), xlabel="Chapter")
        chapter_axis(axes, len(chapters))
        colours = dict(zip(layout.lines, cycle(LINE_COLOURS)))
        for character, runs in layout.lines.items():
            _draw_line(axes, runs, colours[character])
        key = [Line2D([], [], color=colour, linewidth=2.4) for colour in colours.values()]
        key.append(Line2D([], [], color=SOFT, linewidth=0.55))
        names = [*(label(result.characters[id].name, 24) for id in colours), "Off stage, or moving"]
        figure.legend(key, names, loc="outside lower center", ncols=4, labelcolor=INK, handlelength=1.6)
        return settled(figure, result)


def _draw_line(axes: Axes, runs: Sequence[Run], colour: str) -> None:
    _, starts, ends, lanes = zip(*runs, strict=True)
    axes.hlines(lanes, starts, ends, color=colour, linewidth=2.6, capstyle="round", zorder=3)
    points, codes = [(runs[0].start, runs[0].lane)], [Path.MOVETO]
    for before, run in pairwise(runs):
        middle = (run.turn + run.start) / 2
        points += [(run.turn, before.lane), (middle, before.lane), (middle, run.lane), (run.start, run.lane)]
        codes += [Path.LINETO, *[Path.CURVE4] * 3]
    line = PathPatch(Path(points, codes), fill=False, edgecolor=colour, linewidth=0.55, alpha=0.75, in_layout=False)
    axes.add_artist(line)
