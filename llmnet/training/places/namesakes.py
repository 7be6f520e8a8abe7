"""Fits the model that chooses among namesakes: `python -m llmnet.training.places.namesakes DATA FOLDER`."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from llmnet.annotations import Annotations
from llmnet.cast.model import Cast
from llmnet.datasets.casts import choose_casts
from llmnet.datasets.places import LabelledName, labelled_places
from llmnet.places.gazetteer import Entry
from llmnet.places.model import Location
from llmnet.places.namesakes import WEIGHTS, choices_of, features_of
from llmnet.places.unify import gather_names, phrases_of
from llmnet.text.document import Document
from llmnet.training.boosting import fit_trees
from llmnet.training.readings import kept_reading
from llmnet.trees import Features, Trees

_RAISING = [
    "prominence", "population", "fame", "usual", "exactly", "listed", "article fits", "after a locative", "letters",
    "belief", "lead", "real names", "fit", "share among namesakes",
    *(f"{company}, {scale}" for company in ("book", "passage") for scale in ("40 km", "400 km", "country")),
]  # fmt: skip
_LOWERING = ["ambiguous", "a word of the book", "a person of the book", "names a house", "share of mentions"]
_MONOTONE = dict.fromkeys(_RAISING, 1) | dict.fromkeys(_LOWERING, -1)


def is_meant(entry: Entry, label: LabelledName) -> bool:
    """Whether a candidate is the labelled place."""
    distance = entry.location.distance(Location(label.latitude, label.longitude))
    kind = "water" if entry.sort in ("river", "water") else "real"
    return label.kind == kind and distance <= max(label.tolerance, min(entry.location.radius, 100))


def rows_of(
    document: Document, annotations: Annotations, labels: Mapping[str, LabelledName]
) -> tuple[Features, np.ndarray]:
    """The features of a novel's labelled choices, and whether each is right."""
    drafts = list(gather_names(document, phrases_of(document, annotations.places), Cast())[0].values())
    choices = choices_of(drafts)
    kept = [row for row, (draft, _) in enumerate(choices) if draft.label in labels]
    features = features_of(document, drafts, choices, annotations.mentions) if kept else {}
    right = [is_meant(candidate.entry, labels[draft.label]) for draft, candidate in map(choices.__getitem__, kept)]
    return {name: column[kept] for name, column in features.items()}, np.array(right, dtype=float)


def fit(novels: Sequence[tuple[Features, np.ndarray]]) -> Trees:
    """Fit to the rows of several novels."""
    novels = [novel for novel in novels if len(novel[1])]
    features = {name: np.concatenate([own[name] for own, _ in novels]) for name in novels[0][0]}
    labels = np.concatenate([right for _, right in novels])
    return fit_trees(features, labels, trees=250, depth=4, monotone=_MONOTONE, min_data_in_leaf=10, lambda_l2=3, seed=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of novels")
    parser.add_argument("folder", type=Path, help="where the weights and the readings go")
    arguments, labelled = parser.parse_args(), labelled_places("train")
    rows = []
    for novel in choose_casts("train", list(labelled)):
        text = novel.read(arguments.data)
        rows.append(rows_of(text, kept_reading(text, arguments.folder / "readings", places=True), labelled[novel.book]))
    fit(rows).save(arguments.folder / WEIGHTS.name)
