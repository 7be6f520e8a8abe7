"""`llmnet train-voices`: refit the models that decide who narrates, speaks and is meant."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from llmnet.cli.terminal import console, printable, progress_bar
from llmnet.errors import LlmnetError, how_to_install


def command(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR", help="Where the weights go.")],
    data: Annotated[Path, typer.Option(metavar="DIR", envvar="LLMNET_DATA", help="The novels' folder.")],
) -> None:
    """Refit the models that decide who narrates, speaks and is meant, from the model-labelled novels.

    To use the new weights, set LLMNET_VOICE_WEIGHTS to the folder.
    """
    if not all(map(find_spec, ("lightgbm", "torch"))):
        raise LlmnetError(f"Training needs the extra `train`. {how_to_install('train')}")
    from llmnet.cascade.annotator import annotate
    from llmnet.datasets.casts import labelled_casts
    from llmnet.datasets.voices import LabelledVoices, labelled_voices
    from llmnet.training.voices.run import train_voices

    out.mkdir(parents=True, exist_ok=True)
    with progress_bar() as progress:
        casts = [cast for cast in labelled_casts() if cast.split == "train"]
        books = [(c, labelled_voices().get(c.book, LabelledVoices(c.book)), c.read(data)) for c in casts]
        train_voices(books, partial(annotate, places=False), out, progress)
    console.print(f"Wrote the weights. To use them, set LLMNET_VOICE_WEIGHTS={printable(str(out.resolve()))}")
