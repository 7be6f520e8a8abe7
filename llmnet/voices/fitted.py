"""The fitted models, which `llmnet train-voices` makes."""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from llmnet.errors import LlmnetError
from llmnet.trees import Trees, load_trees
from llmnet.voices.network import Weights


class Finders(NamedTuple):
    """Boosted trees: where letters open and close, what is a tale, and what a name says of narrators and genders."""

    openings: Trees
    closings: Trees
    tales: Trees
    narrators: Trees
    genders: Trees


class Networks(NamedTuple):
    """The networks in the order in which they run. Each reads the answers of those before it."""

    writers: Weights
    first_speakers: Weights
    first_references: Weights
    speakers: Weights
    references: Weights


def load_models() -> tuple[Finders, Networks]:
    """The bundled models, or those in the folder that `LLMNET_VOICE_WEIGHTS` names."""
    return _load(Path(os.environ.get("LLMNET_VOICE_WEIGHTS") or Path(__file__).parent / "weights"))


@cache
def _load(folder: Path) -> tuple[Finders, Networks]:
    for name in (*Finders._fields, *Networks._fields):
        if not (folder / f"{name}.npz").is_file():
            raise LlmnetError(
                f"{folder} lacks {name}.npz. Set LLMNET_VOICE_WEIGHTS to a folder that `llmnet train-voices` wrote."
            )
    networks = []
    for name in Networks._fields:
        with np.load(folder / f"{name}.npz") as arrays:
            networks.append(dict(arrays))
    return Finders(*(load_trees(folder / f"{name}.npz") for name in Finders._fields)), Networks(*networks)
