"""The person-place pairs labelled by Soni, Sihra, Evans, Wilkens and Bamman (2023)."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from llmnet.annotations import Span
from llmnet.datasets.litbank import Split
from llmnet.pairs import STAGES

COLUMNS = dict(zip(STAGES, ("valid_relation", "spatial_relation", "temporal_span", "narrative_tense"), strict=True))
"""The column of the label files for each stage."""

_TAG = re.compile(r"(<(?:char|place)> | </(?:char|place)>)")


@dataclass(frozen=True)
class LabelledPair:
    """A person and a place in up to 100 tokens of context either side, with the stages that have a label."""

    id: str
    book: str
    text: str
    person: Span
    place: Span
    labels: dict[str, str]


def read_table(path: Path) -> list[dict[str, str]]:
    """The rows of one of the data set's files."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def load_pairs(folder: Path, split: Split) -> list[LabelledPair]:
    """The labelled pairs of a split, from a folder laid out like the data set's repository."""
    annotations = folder / "data" / "annotations"
    labels = {row["ID"]: row for row in read_table(annotations / f"{split}.labels.tsv")}
    return [_pair(row, labels[row["ID"]]) for row in read_table(annotations / f"{split}.tsv") if row["ID"] in labels]


def _pair(row: dict[str, str], labels: dict[str, str]) -> LabelledPair:
    text, tags = "", {}
    for number, part in enumerate(_TAG.split(row["context_100"])):
        if number % 2:
            tags[part.strip()] = len(text)
        else:
            text += part
    person, place = (tags["<char>"], tags["</char>"]), (tags["<place>"], tags["</place>"])
    given = {stage: labels[column] for stage, column in COLUMNS.items() if labels[column]}
    return LabelledPair(row["ID"], row["book_id"], text, person, place, given)
