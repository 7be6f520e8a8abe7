"""`llmnet train-cast`: refit the models that decide who is who."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from llmnet.cli.terminal import console, printable, progress_bar
from llmnet.errors import LlmnetError, how_to_install


def command(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where the weights and the readings go.")],
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="The novels' folder. Default: LLMNET_DATA.")] = None,
    read: Annotated[int, typer.Option(min=1, help="How many novels the bundled model reads.")] = 36,
    seed: Annotated[int, typer.Option(min=0, help="The seed of all random choices.")] = 0,
) -> None:
    """Refit the models that decide who is who, from the model-labelled casts. A rerun reuses the readings.

    To use the new weights, set LLMNET_CAST_WEIGHTS to the folder.
    """
    if not find_spec("lightgbm"):
        raise LlmnetError(f"Training needs the extra `train`. {how_to_install('train')}")
    from llmnet.datasets.casts import choose_casts, novels_folder
    from llmnet.training.identity.run import train_cast

    with progress_bar() as progress:
        train_cast(choose_casts("train"), novels_folder(data), out, read=read, seed=seed, progress=progress)
    console.print(f"Wrote the weights. To use them, set LLMNET_CAST_WEIGHTS={printable(str(out.resolve()))}")
