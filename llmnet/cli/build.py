"""`llmnet build`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from llmnet.cli import build_options as shared


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An output folder of 'llmnet extract'.")],
    window: shared.Window = None,
    unit: shared.Unit = None,
    window_rule: shared.WindowRule = None,
    rules: shared.Rules = None,
    ties: shared.Ties = None,
    place_level: shared.PlaceLevel = None,
    metadata: shared.Metadata = None,
    group_by: shared.GroupBy = None,
) -> None:
    """Apply cast.yaml or new options to an output folder.

    All its files are made again from the stored annotations, with no model. An option that you do not give stays as
    it last was in this folder.
    """
    options: dict[str, Any] = {"window": window, "unit": unit, "window_rule": window_rule, "rules": rules, "ties": ties}
    options["place_level"] = place_level
    options = {name: value for name, value in options.items() if value is not None}
    if (folder / "corpus.json").exists():
        from llmnet.cli import corpus

        corpus.rebuild(folder, metadata=metadata, group_by=group_by, **options)
        return
    shared.refuse_for_one_book(metadata=metadata, group_by=group_by)

    from llmnet.cli.summary import conclude
    from llmnet.cli.terminal import progress_bar
    from llmnet.pipeline import build

    with progress_bar() as progress:
        result = build(folder, progress=progress, **options)
    conclude(result, folder)
