"""Figures for print: the network, presence by chapter, and itineraries. Importing this imports matplotlib."""

from pathlib import Path

from matplotlib.figure import Figure

from llmnet.output.figures_chapters import draw_itineraries, draw_presence
from llmnet.output.figures_network import draw_network
from llmnet.output.figures_style import to_bytes

__all__ = ["draw_itineraries", "draw_network", "draw_presence", "save_figure", "to_bytes"]


def save_figure(figure: Figure, path: str | Path, *, dpi: int = 300) -> None:
    """Write a figure as SVG, PDF or PNG, by the path's suffix. The same figure always gives the same bytes."""
    path = Path(path)
    path.write_bytes(to_bytes(figure, path.suffix.removeprefix(".").lower(), dpi=dpi))
