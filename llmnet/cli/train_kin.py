"""`llmnet train-kin`: refit the models that find kinship."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from llmnet.cli.terminal import console, printable, progress_bar
from llmnet.errors import LlmnetError, how_to_install


def command(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where the weights and the readings go.")],
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="The novels' folder. Default: LLMNET_DATA.")] = None,
    read: Annotated[int, typer.Option(min=0, help="How many novels the bundled model reads.")] = 35,
) -> None:
    """Refit the models that find kinship, from the model-labelled families. A rerun reuses the readings.

    To use the new weights, set LLMNET_KIN_WEIGHTS to the folder.
    """
    if not find_spec("lightgbm"):
        raise LlmnetError(f"Training needs the extra `train`. {how_to_install('train')}")
    from llmnet.datasets.casts import novels_folder
    from llmnet.datasets.families import labelled_families
    from llmnet.training.kinship.run import train_kin

    families = [family for family in labelled_families() if family.split == "train"]
    with progress_bar() as progress:
        train_kin(families, novels_folder(data), out, read=read, progress=progress)
    console.print(f"Wrote the weights. To use them, set LLMNET_KIN_WEIGHTS={printable(str(out.resolve()))}")
