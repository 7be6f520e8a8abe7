"""`llmnet figures`."""

import re
import warnings
from pathlib import Path
from typing import Annotated

import typer

from llmnet.cli.build_options import PlaceLevel
from llmnet.cli.terminal import console, printable, warn
from llmnet.errors import UsageError


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An output folder of 'llmnet extract'.")],
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Where to write. [default: DIR/figures]")] = None,
    formats: Annotated[
        list[str] | None, typer.Option("--format", help="svg, pdf or png. May be repeated. [default: all three]")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many characters the network and presence show.")] = 25,
    min_weight: Annotated[
        int | None, typer.Option(min=1, help="The lightest tie to draw. [default: about three ties a character]")
    ] = None,
    chapters: Annotated[str | None, typer.Option(help="Draw only the network, of chapters such as 7 or 1-18.")] = None,
    character: Annotated[
        list[str] | None,
        typer.Option(help="Whose itinerary, line and map to draw. May be repeated. [default: the first few]"),
    ] = None,
    pair: Annotated[
        tuple[str, str] | None, typer.Option(metavar="NAME NAME", help="Also draw these two through the book.")
    ] = None,
    place_level: PlaceLevel = None,
    seed: Annotated[int, typer.Option(min=0, help="Another number may give the network another layout.")] = 0,
    font: Annotated[str | None, typer.Option(help="An installed font, such as one for another script.")] = None,
    dpi: Annotated[int, typer.Option(min=50, max=1200, help="The resolution of PNG files.")] = 300,
) -> None:
    """Draw figures for print.

    They are the network, presence by chapter and, if any scene has a place, itineraries and story lines.
    """
    from llmnet.output.figures import write_figures
    from llmnet.pipeline import load

    span = re.fullmatch("([0-9]{1,9})(?:[-–]([0-9]{1,9}))?", chapters or "")
    if chapters is not None and not span:
        raise UsageError(f"--chapters cannot be {chapters!r}. Write it as 7 or 1-18.")
    result = load(folder, place_level=place_level)
    with warnings.catch_warnings(record=True) as caught:
        paths = write_figures(
            result,
            out or folder / "figures",
            formats=formats or ("svg", "pdf", "png"),
            top=top,
            min_weight=min_weight,
            chapters=(int(span[1]), int(span[2] or span[1])) if span else None,
            characters=character or (),
            pair=pair,
            seed=seed,
            font=font,
            dpi=dpi,
        )
    for path in paths:
        console.print(printable(str(path)))
    if any("Glyph" in str(warning.message) for warning in caught):
        warn("Some letters are missing from the font and show as boxes. Give --font one that has them.")
    for notice in result.notices:
        warn(notice)
