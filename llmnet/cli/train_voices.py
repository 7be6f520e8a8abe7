"""`llmnet train-voices`: refit the models that decide who narrates, speaks and is meant."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from llmnet.cli.terminal import console, printable, progress_bar
from llmnet.errors import LlmnetError, how_to_install


def command(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where the weights and the readings go.")],
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="The novels' folder. Default: LLMNET_DATA.")] = None,
) -> None:
    """Refit the models that decide who narrates, speaks and is meant, from the model-labelled novels.

    To use the new weights, set LLMNET_VOICE_WEIGHTS to the folder.
    """
    if not all(map(find_spec, ("lightgbm", "torch"))):
        raise LlmnetError(f"Training needs the extra `train`. {how_to_install('train')}")
    from llmnet.datasets.casts import choose_casts, novels_folder
    from llmnet.datasets.voices import LabelledVoices, labelled_voices
    from llmnet.training.readings import kept_reading
    from llmnet.training.voices.run import train_voices

    folder, labels = novels_folder(data), labelled_voices()
    out.mkdir(parents=True, exist_ok=True)
    with progress_bar() as progress:
        books = [(c, labels.get(c.book, LabelledVoices(c.book)), c.read(folder)) for c in choose_casts("train")]
        train_voices(books, partial(kept_reading, folder=out / "readings"), out, progress)
    console.print(f"Wrote the weights. To use them, set LLMNET_VOICE_WEIGHTS={printable(str(out.resolve()))}")
