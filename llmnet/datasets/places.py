"""Model-labelled names of places in whole novels: where each one is, if anywhere."""

import gzip
from collections import defaultdict
from importlib.resources import files
from typing import Literal, NamedTuple


class LabelledName(NamedTuple):
    """A name that is of a `real` place or a real `water`, of an invented place `inside` a real one, or of `none`.

    Coordinates are right within `tolerance` kilometres of the latitude and longitude.
    """

    kind: str
    latitude: float
    longitude: float
    tolerance: float


def labelled_places(split: Literal["train", "test"]) -> dict[str, dict[str, LabelledName]]:
    """The labels by novel and name.

    `train` has every name for which the gazetteer offered a doubtful candidate, and many sure ones. `test` has each
    novel's 11 most used names and 9 others at random, labelled without sight of the gazetteer.
    """
    text = gzip.decompress((files("llmnet.datasets") / "labels" / "places.tsv.gz").read_bytes()).decode()
    labels: dict[str, dict[str, LabelledName]] = defaultdict(dict)
    for own, book, name, kind, *numbers in (line.split("\t") for line in text.splitlines()):
        if own == split:
            labels[book][name] = LabelledName(kind, *(float(number or 0) for number in numbers))
    return dict(labels)
