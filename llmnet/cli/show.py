"""`llmnet show`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from llmnet.cli.terminal import console, printable, warn, without_controls

if TYPE_CHECKING:
    from llmnet.output.evidence import Excerpt

_OPENING = 200


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An output folder of 'llmnet extract'.")],
    name: Annotated[str, typer.Argument(metavar="NAME", help="A character or a place, by any alias or by id.")],
    other: Annotated[str | None, typer.Argument(metavar="[NAME]", help="A second character, or a place.")] = None,
    chapter: Annotated[
        str | None,
        typer.Option(
            metavar="N", help="Count and print only this chapter: a number, a heading such as 'Letter 4', or a range."
        ),
    ] = None,
    limit: Annotated[int, typer.Option(min=0, metavar="N", help="How many passages to print.")] = 20,
    everything: Annotated[bool, typer.Option("--all", help="Print every passage.")] = False,
    offsets: Annotated[bool, typer.Option("--offsets", help="Put its offset before each mention.")] = False,
) -> None:
    """Print the passages behind a character, a tie or a place.

    Give one name for a character or a place, and two for a tie or for a character in a place. Put quotation marks
    around a name with spaces. Write place:NAME for a place that shares its name with a character.
    """
    from llmnet.output.evidence import chapter_names
    from llmnet.pipeline import load, show

    result = load(folder)
    evidence = show(result, name, other, chapter=chapter)
    console.print(printable(evidence.title), style="bold")
    for fact in evidence.facts:
        console.print(printable(fact))
    passages, names = evidence.passages, chapter_names(result.document.layout)
    for passage in passages if everything else passages[:limit]:
        where = f"{names[passage.chapter]}, {passage.start}-{passage.end}"
        console.print("\n" + printable(f"{where} ({passage.note})" if passage.note else where), style="cyan")
        console.print(_marked(passage, offsets) if passage.marks else _opening(passage))
    if not everything and len(passages) > limit:
        console.print(
            f"\nThese are the first {limit:,} of {len(passages):,} passages. Use --all or --chapter for others."
        )
    for notice in result.notices:
        warn(notice)


def _marked(passage: "Excerpt", offsets: bool) -> Text:
    text = Text()
    for piece, start in passage.pieces():
        if offsets and start is not None:
            text.append(f"[{start}]", style="dim")
        text.append(without_controls(piece), style=None if start is None else "bold")
    return text


def _opening(passage: "Excerpt") -> str:
    text = printable(passage.text)
    return text if len(text) <= _OPENING else f"{text[:_OPENING].rsplit(' ', 1)[0]} ..."
