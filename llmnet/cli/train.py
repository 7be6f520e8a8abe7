"""`llmnet train`: rebuild the bundled model."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from llmnet.cli.terminal import console, printable, progress_bar
from llmnet.errors import LlmnetError, UsageError, how_to_install
from llmnet.training.recipe import Recipe

if TYPE_CHECKING:
    from llmnet.text.document import Document


def _books(folder: Path, out: Path) -> list["Document"]:
    from llmnet.corpus.shelf import find_books
    from llmnet.text import read_book

    if not (names := find_books(folder, out)[0] if folder.is_dir() else []):
        raise UsageError(f"--texts needs a folder of books, and {folder} is none or holds none.")
    return [read_book(folder / name) for name in names]


def command(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where the weights and the checkpoint go.")],
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The data sets. Default: LLMNET_DATA, or else a download.")
    ] = None,
    annotations: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Labels to add: files laid out like LitBank's, or an LLM's output folders."),
    ] = None,
    only_mine: Annotated[bool, typer.Option("--only-mine", help="Train on --annotations alone.")] = False,
    encoder: Annotated[str, typer.Option(metavar="NAME", help="A BERT, by hub name or folder.")] = Recipe.encoder,
    layers: Annotated[int, typer.Option(min=1, help="How many of the encoder's layers to keep.")] = Recipe.layers,
    epochs: Annotated[
        int, typer.Option(min=1, help="Passes over people's labels, each with a share of the model-labelled ones.")
    ] = Recipe.epochs,
    keep: Annotated[
        float,
        typer.Option(
            min=0.05, max=1, metavar="SHARE", help="How much of the encoder pruning leaves. 1 prunes nothing."
        ),
    ] = Recipe.keep,
    texts: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Books, which need no labels, for distillation. Default: the labelled texts."),
    ] = None,
    novels: Annotated[
        bool, typer.Option("--novels", help="Distil on the model-labelled novels in --data, and learn their labels.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="The seed of all random choices.")] = Recipe.seed,
) -> None:
    """Rebuild the bundled model. Run the same command again to continue after a stop.

    To use the new weights, set LLMNET_WEIGHTS to the folder.
    """
    if only_mine and not annotations:
        raise UsageError("--only-mine needs --annotations DIR.")
    if (texts or novels) and keep == 1:
        raise UsageError(f"{'--texts' if texts else '--novels'} is for distillation, which needs --keep below 1.")
    if not all(map(find_spec, ("torch", "transformers", "onnx", "pytorch_optimizer"))):
        raise LlmnetError(f"Training needs the extra `train`. {how_to_install('train')}")
    from llmnet.datasets.casts import novels_folder
    from llmnet.datasets.sources import LITBANK, MOBILITY, find_data
    from llmnet.training.lessons import Text, labelled_novels
    from llmnet.training.run import own_examples, public_examples, train

    with progress_bar() as progress:
        books = list(map(Text, _books(texts, out))) if texts else []
        books += labelled_novels(novels_folder(data), out / "readings", progress) if novels else []
        examples = own_examples(annotations) if annotations else []
        if not only_mine:
            litbank, mobility = (find_data(source, data, progress=progress) for source in (LITBANK, MOBILITY))
            examples += public_examples(litbank, mobility)
        train(examples, out, Recipe(encoder, layers, epochs, seed, keep), progress, books)
    console.print(f"Wrote the weights. To use them, set LLMNET_WEIGHTS={printable(str(out.resolve()))}")
