"""What all figures for print share: their page, their type and how they are saved."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, get_font_names
from matplotlib.textpath import text_to_path

from llmnet.errors import LlmnetError, UsageError
from llmnet.result import Result

WIDTH = 6.5
"""Inches: the width of a journal page's text."""

INK, SOFT, RULE = "#1a1a1a", "#666666", "#dddddd"
MOST_CHARACTERS = 150
_LONGEST_NAME = 30
_FONTS = ["STIXGeneral", "DejaVu Serif", "DejaVu Sans"]  # they come with matplotlib, so every machine has them
_SETTINGS = {
    "font.size": 9,
    "text.color": INK,
    "text.hinting": "no_hinting",
    "text.parse_math": False,
    "axes.edgecolor": SOFT,
    "axes.linewidth": 0.5,
    "xtick.major.width": 0.5,
    "xtick.major.size": 2.5,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "pdf.fonttype": 42,
    "svg.hashsalt": "llmnet",
}
_NO_DATE: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


class Picture(Figure):
    """A figure that a notebook can show without pyplot."""

    def _repr_png_(self) -> bytes:
        return to_bytes(self, "png", dpi=130)


@contextmanager
def house_style(font: str | None = None) -> Iterator[None]:
    """Draw in llmnet's style, whatever the user's matplotlib settings are."""
    if font and font.lower() not in map(str.lower, get_font_names()):
        raise UsageError(f"matplotlib knows no font named {font!r}. Give the family name of an installed font.")
    with matplotlib.style.context(["default", _SETTINGS | {"font.family": [font, *_FONTS] if font else _FONTS}]):
        yield


def to_bytes(figure: Figure, format: str, *, dpi: int = 300) -> bytes:
    """A figure as `svg`, `pdf` or `png`, the same bytes every time."""
    if format not in _NO_DATE:
        raise UsageError(f"Figures cannot be saved as {format!r}. Choose svg, pdf or png.")
    file = BytesIO()
    with house_style():
        figure.savefig(file, format=format, dpi=dpi, metadata=_NO_DATE[format])
    return file.getvalue()


def label(name: str, longest: int = _LONGEST_NAME) -> str:
    """A name on one line, without control characters, and cut short if it is very long."""
    name = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", name).split())
    return name if len(name) <= longest else f"{name[: longest - 1].rstrip()}…"


def text_width(words: str, size: float) -> float:
    """The room that some words need, with a little over, since formats space letters differently."""
    return text_to_path.get_text_width_height_descent(words, FontProperties(size=size), False)[0] * 1.04 + 2


def caveat(result: Result) -> str:
    """What a figure says of passages not covered, since it travels without the report."""
    return f"Passages not covered: {len(gaps):,}." if (gaps := result.annotations.gaps) else ""


def main_characters(ids: Sequence[str], top: int) -> list[str]:
    """The first `top` ids, of which there must be some."""
    if not 1 <= top <= MOST_CHARACTERS:
        raise UsageError(f"A figure holds 1 to {MOST_CHARACTERS} characters, not {top}. For more, use Gephi.")
    if not ids:
        raise LlmnetError("There are no characters to draw. Check the book, or the range of chapters.")
    return list(ids[:top])
