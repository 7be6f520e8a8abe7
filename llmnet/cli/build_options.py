"""The options that `extract` and `build` share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from llmnet import options
from llmnet.errors import UsageError


def for_corpus(help: str, **settings: Any) -> Any:
    """An option for a folder of books."""
    return typer.Option(help=help, rich_help_panel="A folder of books", **settings)


def _for_network(help: str) -> Any:
    return typer.Option(help=help, rich_help_panel="The network")


Window = Annotated[int | None, _for_network("How near two mentions must be. Default: 32 tokens, or 1 other unit.")]
Unit = Annotated[options.Unit | None, _for_network("The window's unit. Default: tokens.")]
WindowRule = Annotated[
    options.WindowRule | None,
    _for_network("Measure between the two mentions (distance, the default), or from any one mention (renard)."),
]
Rules = Annotated[
    options.Rules | None,
    _for_network("How aliases become characters: by llmnet's rules, or by those of Amalvy et al. (2025)."),
]
Ties = Annotated[
    options.TieKind | None,
    _for_network("What a tie counts: mentions near each other (the default), turns of speech, or shared scenes."),
]
PlaceLevel = Annotated[
    options.PlaceLevel | None,
    typer.Option(help="How finely itineraries tell places apart. Default: named, the smallest place with a name."),
]
Metadata = Annotated[Path | None, for_corpus("A table to join, with one row for each book.", metavar="CSV")]
GroupBy = Annotated[str | None, for_corpus("A metadata column to compare groups by.", metavar="COLUMN")]


def refuse_for_one_book(**corpus_options: object) -> None:
    """Raise if an option for a folder of books was given."""
    for name, value in corpus_options.items():
        if value is not None:
            raise UsageError(f"--{name.replace('_', '-')} is for a folder of books. Leave it out for one book.")
