"""From the labelled novels to the four files of weights."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from llmnet.datasets.casts import LabelledCast
from llmnet.identity.survey import Survey
from llmnet.progress import Progress, silent
from llmnet.training.examples import model_labels
from llmnet.training.identity.books import examples_of, listed_names, surveys_of
from llmnet.training.identity.fit import fit_models, fit_passages, passage_rows
from llmnet.training.readings import kept_reading

LONGEST_READ = 125_000
"""The most tokens of a novel that the bundled model is asked to read."""


def _labelled_passages() -> dict[str, list[dict[str, Any]]]:
    passages = defaultdict(list)
    for record in model_labels("passages.jsonl.gz"):
        passages[record["book"]].append(record)
    return passages


def train_cast(
    casts: Sequence[LabelledCast], data: Path, out: Path, *, read: int, seed: int = 0, progress: Progress = silent
) -> None:
    """Fit the models and write them to `out`.

    The bundled model reads the first `read` short novels from outside LitBank, which it was trained on. In the others,
    the labels give the names and LLM-Coref's passages the chains.
    """
    (out / "readings").mkdir(parents=True, exist_ok=True)
    random, chained = np.random.default_rng(seed), _labelled_passages()
    books: list[tuple[LabelledCast, list[Survey]]] = []
    for cast in casts:
        progress("reading novels", len(books), len(casts))
        document, own = cast.read(data), chained.get(cast.book, [])
        if read and cast.source != "litbank" and len(document.words) < LONGEST_READ:
            annotations, read = kept_reading(document, out / "readings"), read - 1
        else:
            annotations = listed_names(document, cast, random, own)
        books.append((cast, list(surveys_of(document, annotations, random, [passage["start"] for passage in own]))))
    progress("fitting", 0, 1)
    passages = fit_passages([passage_rows(surveys[0], cast, random) for cast, surveys in books], seed)
    examples = [one for cast, surveys in books for one in examples_of(surveys, cast, passages, random)]
    models = fit_models(examples, passages, seed)
    for name, trees in models._asdict().items():
        trees.save(out / f"{name}.npz")
