"""From the labelled novels to the files of weights."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from llmnet.annotations import Annotations
from llmnet.datasets.casts import LabelledCast
from llmnet.datasets.voices import LabelledVoices
from llmnet.progress import Progress, silent
from llmnet.text.document import Document
from llmnet.training.voices.finders import examples_of, fit_finders
from llmnet.training.voices.networks import fit_networks
from llmnet.training.voices.novels import names_only, prepare

Labelled = tuple[LabelledCast, LabelledVoices, Document]


def train_voices(
    books: list[Labelled], read: Callable[[Document], Annotations], out: Path, progress: Progress = silent
) -> None:
    """Fit the models and write them to `out`. Only the novels with labelled speakers are `read`."""
    examples, novels, unread = [], [], []
    for done, (cast, labels, document) in enumerate(books):
        progress("reading novels", done, len(books))
        rough = prepare(cast, labels, document, names_only(cast, document))
        examples.append(examples_of(rough, labels))
        if labels.speakers:
            novels.append(prepare(cast, labels, document, read(document)))
        elif any(inset.kind == "letter" for inset in labels.insets):
            unread.append(rough)
    progress("fitting", 0, 1)
    finders = fit_finders(examples)
    networks = fit_networks(novels, unread, finders)
    out.mkdir(parents=True, exist_ok=True)
    for name, trees in finders._asdict().items():
        trees.save(out / f"{name}.npz")
    for name, weights in networks._asdict().items():
        np.savez_compressed(out / f"{name}.npz", allow_pickle=False, **weights)
    progress("fitting", 1, 1)
