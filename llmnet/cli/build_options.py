"""The options that `extract` and `build` share."""

from pathlib import Path
from typing import Annotated

import typer

from llmnet import options
from llmnet.errors import UsageError

Window = Annotated[
    int | None, typer.Option(help="How near two mentions must be. Default: 32 tokens, or 1 sentence or paragraph.")
]
Unit = Annotated[options.Unit | None, typer.Option(help="The window's unit. Default: tokens.")]
WindowRule = Annotated[
    options.WindowRule | None,
    typer.Option(help="Measure between the two mentions (distance, the default), or from any third one (renard)."),
]
Rules = Annotated[
    options.Rules | None,
    typer.Option(help="How aliases become characters: llmnet's rules (default), or those of Amalvy et al. (2025)."),
]
Ties = Annotated[
    options.TieKind | None,
    typer.Option(help="What a tie counts: mentions near each other (cooccurrence, the default), or turns of speech."),
]
Metadata = Annotated[
    Path | None, typer.Option(metavar="CSV", help="For a folder of books: a table to join, one row for each book.")
]
GroupBy = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="For a folder of books: a metadata column to compare groups by.")
]


def refuse_for_one_book(**corpus_options: object) -> None:
    """Raise if an option for a folder of books was given."""
    for name, value in corpus_options.items():
        if value is not None:
            raise UsageError(f"--{name.replace('_', '-')} is for a folder of books. Leave it out for one book.")
