"""`llmnet train`: rebuild the bundled model."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from llmnet.cli.terminal import console, printable, progress_bar
from llmnet.errors import LlmnetError, UsageError, how_to_install
from llmnet.training.recipe import Recipe


def command(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where the weights and the checkpoint go.")],
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The data sets. Default: LLMNET_DATA, or else a download.")
    ] = None,
    annotations: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Your own annotations, laid out like LitBank's, to add.")
    ] = None,
    only_mine: Annotated[bool, typer.Option("--only-mine", help="Train on --annotations alone.")] = False,
    encoder: Annotated[str, typer.Option(metavar="NAME", help="A BERT, by hub name or folder.")] = Recipe.encoder,
    layers: Annotated[int, typer.Option(min=1, help="How many of the encoder's layers to keep.")] = Recipe.layers,
    epochs: Annotated[
        int, typer.Option(min=1, help="Passes over people's labels, each with a share of the model-labelled ones.")
    ] = Recipe.epochs,
    seed: Annotated[int, typer.Option(min=0, help="The seed of all random choices.")] = Recipe.seed,
) -> None:
    """Rebuild the bundled model. Run the same command again to continue after a stop.

    To use the new weights, set LLMNET_WEIGHTS to the folder.
    """
    if only_mine and not annotations:
        raise UsageError("--only-mine needs --annotations DIR.")
    if not all(map(find_spec, ("torch", "transformers", "onnx"))):
        raise LlmnetError(f"Training needs the extra `train`. {how_to_install('train')}")
    from llmnet.datasets.sources import LITBANK, MOBILITY, find_data
    from llmnet.training.run import own_examples, public_examples, train

    with progress_bar() as progress:
        examples = own_examples(annotations) if annotations else []
        if not only_mine:
            litbank, mobility = (find_data(source, data, progress=progress) for source in (LITBANK, MOBILITY))
            examples += public_examples(litbank, mobility)
        train(examples, out, Recipe(encoder, layers, epochs, seed), progress)
    console.print(f"Wrote the weights. To use them, set LLMNET_WEIGHTS={printable(str(out.resolve()))}")
