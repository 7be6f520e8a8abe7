"""`llmnet train-scenes`: refit the models that find scenes."""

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
    """Refit the models that find scenes, who is in them and where, from the model-labelled novels.

    A rerun reuses the readings. To use the new weights, set LLMNET_SCENE_WEIGHTS to the folder.
    """
    if not find_spec("lightgbm"):
        raise LlmnetError(f"Training needs the extra `train`. {how_to_install('train')}")
    from llmnet.datasets.casts import labelled_casts, novels_folder
    from llmnet.datasets.scenes import labelled_scenes
    from llmnet.pipeline import assemble
    from llmnet.training.readings import kept_reading
    from llmnet.training.scenes.fit import fit_scenes
    from llmnet.training.scenes.novels import Novel, labelled_novel

    folder, casts = novels_folder(data), {cast.book: cast for cast in labelled_casts()}
    out.mkdir(parents=True, exist_ok=True)
    novels: list[Novel] = []
    with progress_bar() as progress:
        books = [(labels, labels.read(folder)) for labels in labelled_scenes() if labels.split == "train"]
        for labels, book in books:
            progress("reading novels", len(novels), len(books))
            result = assemble(book, kept_reading(book, out / "readings", places=True), scenes=False)
            novels.append(labelled_novel(result, labels, casts[labels.book]))
        progress("fitting", 0, 1)
        fit_scenes(novels).save(out)
    console.print(f"Wrote the weights. To use them, set LLMNET_SCENE_WEIGHTS={printable(str(out.resolve()))}")
