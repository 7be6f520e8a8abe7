"""Figures for print: the network, presence by chapter, itineraries, maps and a pair. This imports matplotlib."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from llmnet.output.figures_chapters import draw_itineraries, draw_presence
from llmnet.output.figures_map import draw_map, travellers
from llmnet.output.figures_network import draw_network
from llmnet.output.figures_pair import draw_pair, find_pair
from llmnet.output.figures_storylines import draw_storylines
from llmnet.output.figures_style import to_bytes
from llmnet.output.lookup import find_character
from llmnet.output.palette import MAIN_CHARACTERS
from llmnet.result import Result

__all__ = [
    "draw_itineraries",
    "draw_map",
    "draw_network",
    "draw_pair",
    "draw_presence",
    "draw_storylines",
    "save_figure",
    "to_bytes",
    "write_figures",
]


def save_figure(figure: Figure, path: str | Path, *, dpi: int = 300) -> None:
    """Write a figure as SVG, PDF or PNG, by the path's suffix. The same figure always gives the same bytes."""
    path = Path(path)
    path.write_bytes(to_bytes(figure, path.suffix.removeprefix(".").lower(), dpi=dpi))


def write_figures(
    result: Result,
    folder: str | Path,
    *,
    formats: Sequence[str] = ("svg", "pdf", "png"),
    top: int = MAIN_CHARACTERS,
    min_weight: int | None = None,
    chapters: tuple[int, int] | None = None,
    characters: Sequence[str] = (),
    pair: tuple[str, str] | None = None,
    seed: int = 0,
    font: str | None = None,
    dpi: int = 300,
) -> list[Path]:
    """Write every figure that the result allows, and return the paths. Nothing is written unless all can be drawn.

    With `chapters`, the network is named after them, as `network-1-18`, and the figures of the whole book stay.
    A `pair` of names adds their course, as `pair-ID-ID`.
    """
    name = "network-{}-{}".format(*chapters) if chapters else "network"
    figures = {name: draw_network(result, top=top, min_weight=min_weight, chapters=chapters, seed=seed, font=font)}
    if not chapters:
        figures["presence"] = draw_presence(result, top=top, font=font)
    if characters or (not chapters and result.itineraries):
        figures["itineraries"] = draw_itineraries(result, characters=characters, font=font)
        figures["storylines"] = draw_storylines(result, characters=characters, font=font)
    mapped = [name for name in characters if find_character(result, name).id in result.journeys]
    if mapped or (not characters and not chapters and travellers(result)):
        figures["map"] = draw_map(result, characters=mapped, font=font)
    if pair:
        one, other = find_pair(result, *pair)
        figures[f"pair-{one.id}-{other.id}"] = draw_pair(result, *pair, font=font)
    files = {
        Path(folder, f"{name}.{format}"): to_bytes(figure, format, dpi=dpi)
        for name, figure in figures.items()
        for format in map(str.lower, formats)
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.write_bytes(content)
    return list(files)
