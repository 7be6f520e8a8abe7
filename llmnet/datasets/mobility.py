"""The person-place pairs labelled by Soni, Sihra, Evans, Wilkens and Bamman (2023)."""

import re
from dataclasses import dataclass
from pathlib import Path

from llmnet.annotations import Span
from llmnet.datasets.litbank import Split
from llmnet.pairs import STAGES

COLUMNS = dict(zip(STAGES, ("valid_relation", "spatial_relation", "temporal_span", "narrative_tense"), strict=True))
"""The column of the label files for each stage."""

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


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
    """The rows of one of the data set's files. A few cells hold a stray `"`, which would derail `csv`."""
    lines = filter(None, path.read_text(encoding="utf-8").split("\n"))
    header, *rows = ([_unquoted(cell) for cell in line.split("\t")] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


def _unquoted(cell: str) -> str:
    return quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell


def load_pairs(folder: Path, split: Split) -> list[LabelledPair]:
    """The labelled pairs of a split, from a folder laid out like the data set's repository."""
    annotations = folder / "data" / "annotations"
    labels = {row["ID"]: row for row in read_table(annotations / f"{split}.labels.tsv")}
    return [_pair(row, labels[row["ID"]]) for row in read_table(annotations / f"{split}.tsv") if row["ID"] in labels]


def _pair(row: dict[str, str], labels: dict[str, str]) -> LabelledPair:
    text, tags = "", {}
    for word in row["context_100"].split(" "):
        if word in ("<char>", "<place>"):
            tags[word] = len(text)
        elif word in ("</char>", "</place>"):
            tags[word] = len(text) - 1
        else:
            text += f"{word} "
    person, place = (tags["<char>"], tags["</char>"]), (tags["<place>"], tags["</place>"])
    given = {stage: labels[column] for stage, column in COLUMNS.items() if labels[column]}
    return LabelledPair(row["ID"], row["book_id"], text.rstrip(), person, place, given)
