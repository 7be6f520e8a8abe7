"""Figures along the chapters: who appears when, and who is where when."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from llmnet.errors import LlmnetError
from llmnet.output.figures_style import INK, RULE, SOFT, WIDTH, Picture, caveat, house_style, label, main_characters
from llmnet.output.lookup import named
from llmnet.output.palette import COLOURS, MAIN_CHARACTERS
from llmnet.places.model import Placement
from llmnet.result import Result

_ROW = 0.16
_SHADES = LinearSegmentedColormap.from_list("presence", ["#e3ecf3", "#5f97c0", "#0b2c4d"])
_SETTINGS = {"indoor": ("s", COLOURS[0]), "outdoor": ("o", COLOURS[1]), "unknown": ("D", "white")}
_MARK: dict[str, Any] = {"linestyle": "", "markersize": 3.8, "mec": INK, "mew": 0.4}
_ROUTE: dict[str, Any] = {"color": "#aaaaaa", "linewidth": 0.6}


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
    result: Result, *, top: int = 4, characters: Sequence[str] = (), places: int = 8, font: str | None = None
) -> Picture:
    """Where the `top` characters are by chapter, or the named `characters`, each among their main `places`.

    Only ongoing IN placements count. A line joins them in the order of the text.
    """
    stays = find_stays(result)
    if not stays:
        raise LlmnetError(
            "Nobody is placed anywhere, so there is no itinerary. Extract with --places, and not llm-e2e."
        )
    ids = [_traveller(result, name, stays) for name in characters] or [id for id in result.characters if id in stays]
    ids = main_characters(ids, len(characters) or top)
    rows = [_main_places(stays[id], max(places, 1)) for id in ids]
    known = {place.id: place for place in result.geography.places}
    with house_style(font):
        heights = [len(row) + 0.4 for row in rows]
        figure = Picture(figsize=(WIDTH, 0.6 + 0.45 * len(ids) + _ROW * sum(heights)), layout="constrained")
        panels = figure.subplots(len(ids), squeeze=False, height_ratios=heights)[:, 0]
        for axes, id, row in zip(panels, ids, rows, strict=True):
            route = [p for p in stays[id] if p.place in row]
            x = np.array([_along_chapters(result, p) for p in route])
            y = np.array([row.index(p.place) for p in route])
            axes.plot(x, y, **_ROUTE)
            for setting, (marker, colour) in _SETTINGS.items():
                these = [known[p.place].setting == setting for p in route]
                axes.plot(x[these], y[these], marker=marker, mfc=colour, clip_on=False, in_layout=False, **_MARK)
            _label_axes(axes, [known[place].name for place in row], len(result.document.layout.chapters))
            axes.grid(axis="y", color=RULE, linewidth=0.4)
            axes.set_title(label(result.characters[id].name), loc="left", size=10, style="italic", pad=3)
            visited = len({p.place for p in stays[id]})
            if visited > len(row):
                axes.set_title(f"{len(row)} of {visited:,} places", loc="right", size=7.5, color=SOFT, pad=3)
        panels[-1].set_xlabel("Chapter")
        key = [Line2D([], [], marker=marker, mfc=colour, **_MARK) for marker, colour in _SETTINGS.values()]
        key.append(Line2D([], [], **_ROUTE))
        names = ["Indoor", "Outdoor", "Setting unknown", "Order of the text"]
        figure.legend(key, names, loc="outside lower center", ncols=4, labelcolor=SOFT, handletextpad=0.3)
        return settled(figure, result)


def find_stays(result: Result) -> dict[str, list[Placement]]:
    """The ongoing IN placements of each character who has any."""
    stays = {
        id: [p for stop in stops for p in stop.placements if p.relation == "IN"]
        for id, stops in result.itineraries.items()
    }
    return {id: placements for id, placements in stays.items() if placements}


def _traveller(result: Result, name: str, stays: dict[str, list[Placement]]) -> str:
    found = named(result, name)[0]
    if found.id not in stays:
        raise LlmnetError(f"{found.name} is not a character who is placed anywhere. Choose another.")
    return found.id


def _main_places(stays: Sequence[Placement], top: int) -> list[str]:
    """The places visited in the most chapters, and then most often, in the order of their first visits."""
    totals = Counter(p.place for p in stays)
    chapters = Counter(place for place, _ in {(p.place, p.chapter) for p in stays})
    main = sorted(totals, key=lambda place: (-chapters[place], -totals[place]))[:top]
    return [place for place in totals if place in main]


def _along_chapters(result: Result, placement: Placement) -> float:
    """Where a placement lies on an axis that has the middle of each chapter at its number."""
    chapter = result.document.layout.chapters[placement.chapter - 1]
    return chapter.number - 0.5 + (placement.character_span[0] - chapter.start) / (chapter.end - chapter.start)


def _label_axes(axes: Axes, names: Sequence[str], last: int) -> None:
    axes.set_ylim(len(names) - 0.3, -0.7)
    axes.set_yticks(range(len(names)), [label(name) for name in names], size=8.5)
    chapter_axis(axes, last)


def chapter_axis(axes: Axes, last: int) -> None:
    """Put the chapters along the bottom, and draw no other side."""
    axes.set_xlim(0.5, last + 0.5)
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
