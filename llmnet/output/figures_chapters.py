"""Figures along the chapters: who appears when, and who is where when."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.ticker import MaxNLocator

from llmnet.errors import LlmnetError
from llmnet.options import PlaceLevel
from llmnet.output.figures_style import RULE, SOFT, WIDTH, Picture, caveat, house_style, label, main_characters
from llmnet.output.lookup import named
from llmnet.output.palette import COLOURS, MAIN_CHARACTERS
from llmnet.result import Result
from llmnet.scenes import Stop, itineraries
from llmnet.scenes.storylines import along_chapters

_ROW = 0.16
_SHADES = LinearSegmentedColormap.from_list("presence", ["#e3ecf3", "#5f97c0", "#0b2c4d"])


def draw_presence(result: Result, *, top: int = MAIN_CHARACTERS, font: str | None = None) -> Picture:
    """The `top` characters by chapter, darker where they are mentioned more, and white where they are absent."""
    ids = main_characters(list(result.characters), top)
    last = len(result.document.layout.chapters)
    counts = np.array([[result.presence[id][chapter] for chapter in range(1, last + 1)] for id in ids])
    most = max(int(counts.max()), 2)
    with house_style(font):
        figure = Picture(figsize=(min(WIDTH, 2.8 + 0.4 * last), 0.7 + _ROW * max(len(ids), 4)), layout="constrained")
        axes = figure.add_subplot()
        cells = axes.pcolormesh(
            np.arange(last + 1) + 0.5,
            np.arange(len(ids) + 1) - 0.5,
            np.ma.masked_equal(counts, 0),
            cmap=_SHADES,
            norm=PowerNorm(0.5, 1, most),
        )
        axes.hlines(np.arange(len(ids) + 1) - 0.5, 0.5, last + 0.5, color="white", linewidth=1.2)
        _label_axes(axes, [result.characters[id].name for id in ids], last)
        axes.set_xlabel("Chapter")
        ticks = sorted({1, most, *(int(float(f"{most * share:.1g}")) for share in (0.15, 0.5))} - {0})
        bar = figure.colorbar(cells, ticks=ticks, fraction=0.05, shrink=min(1, 10 / len(ids)), aspect=14, pad=0.02)
        bar.set_label("Mentions" if result.has_positions else "Passages")
        bar.ax.set_frame_on(False)
        return settled(figure, result)


def draw_itineraries(
    result: Result,
    *,
    top: int = 4,
    characters: Sequence[str] = (),
    places: int = 8,
    level: PlaceLevel | None = None,
    font: str | None = None,
) -> Picture:
    """Where the `top` characters are by chapter, or the named `characters`, each among their main `places`.

    A bar is a scene in which they are present. A line joins the scenes in the order of the text.
    """
    ids, chapters = placed_characters(result, characters, top), result.document.layout.chapters
    stops = itineraries(result.scenes, result.geography, result.options.changed(place_level=level).place_level)
    rows = [_main_places(stops[id], max(places, 1)) for id in ids]
    with house_style(font):
        heights = [len(row) + 0.4 for row in rows]
        figure = Picture(figsize=(WIDTH, 0.4 + 0.45 * len(ids) + _ROW * sum(heights)), layout="constrained")
        panels = figure.subplots(len(ids), squeeze=False, height_ratios=heights)[:, 0]
        for axes, id, row in zip(panels, ids, rows, strict=True):
            route = [(s, row.index(stop.place)) for stop in stops[id] if stop.place in row for s in stop.scenes]
            x = np.array([[along_chapters(chapters[s.chapter - 1], at) for at in (s.start, s.end)] for s, _ in route])
            y = np.array([height for _, height in route])
            axes.plot(x.ravel(), y.repeat(2), color="#bbbbbb", linewidth=0.4)
            axes.hlines(y, *x.T, color=COLOURS[0], linewidth=4.5, zorder=3)
            _label_axes(axes, [result.geography.by_id[place].name for place in row], len(chapters))
            axes.grid(axis="y", color=RULE, linewidth=0.4)
            axes.set_title(label(result.characters[id].name), loc="left", size=10, style="italic", pad=3)
            visited = len({stop.place for stop in stops[id]})
            if visited > len(row):
                axes.set_title(f"{len(row)} of {visited:,} places", loc="right", size=7.5, color=SOFT, pad=3)
        panels[-1].set_xlabel("Chapter")
        return settled(figure, result)


def placed_characters(result: Result, names: Sequence[str], top: int) -> list[str]:
    """The ids of the named characters, or else of the first `top` who are in a scene whose place is known."""
    placed = {id for scene in result.scenes if scene.place for id in scene.present}
    if not placed:
        raise LlmnetError(
            "Nobody is placed anywhere, so there is no itinerary. Extract with --places, and not llm-e2e, "
            "or give the scenes a place in cast.yaml."
        )
    found = [named(result, name)[0] for name in names]
    if lost := [one.name for one in found if one.id not in placed]:
        raise LlmnetError(f"{lost[0]} is not a character who is placed anywhere. Choose another.")
    ids = list(dict.fromkeys(one.id for one in found)) or [id for id in result.characters if id in placed]
    return main_characters(ids, len(names) or top)


def _main_places(stops: Sequence[Stop], top: int) -> list[str]:
    """The places where most of the text is spent, in the order of their first visits."""
    spent: Counter[str] = Counter()
    for stop in stops:
        spent[stop.place] += sum(scene.end - scene.start for scene in stop.scenes)
    main = dict(spent.most_common(top))
    return [place for place in spent if place in main]


def _label_axes(axes: Axes, names: Sequence[str], last: int) -> None:
    axes.set(ylim=(len(names) - 0.3, -0.7))
    axes.set_yticks(range(len(names)), [label(name) for name in names], size=8.5)
    chapter_axis(axes, last)


def chapter_axis(axes: Axes, last: int) -> None:
    """Run the chapters up to the `last` along the bottom."""
    axes.set(xlim=(0.5, last + 0.5))
    ticks = MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]).tick_values(0, last)
    axes.set_xticks(sorted({1, *(int(tick) for tick in ticks if 1 <= tick <= last)}))
    axes.tick_params(axis="x", labelsize=8)
    axes.spines[["left", "top", "right"]].set_visible(False)


def settled(figure: Picture, result: Result) -> Picture:
    """Say if the result is incomplete, and fix the layout, which would otherwise shift a little with every save."""
    if caveat(result):
        figure.suptitle(caveat(result), size=7.5, color=SOFT)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    return figure
