"""LitBank's excerpts, by David Bamman and co-authors, or a user's own annotations in the same layout."""

from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Literal

from llmnet.annotations import Span
from llmnet.errors import LlmnetError

Split = Literal["train", "dev", "test"]

# Project Gutenberg numbers. The test excerpts are those with at least ten characters.
TEST_BOOKS = frozenset({
    44, 76, 95, 105, 110, 215, 238, 434, 541, 543, 599, 805, 876, 1206, 1260, 1342, 1400, 145, 2095, 2166, 2489, 2807,
    2891, 3457, 4051, 4217, 4276, 4300, 6053, 9830,
})  # fmt: skip
DEV_BOOKS = frozenset({36, 768, 1023, 2005, 2775, 5348, 15265})


@dataclass(frozen=True, slots=True)
class Labelled:
    """A mention: its offsets, its entity type (`PER`, `FAC`, ...), its form (`PROP`, `NOM`, `PRON`) and its chain."""

    start: int
    end: int
    entity: str
    form: str
    chain: int


@dataclass(frozen=True)
class Excerpt:
    """A labelled text, with one sentence per line and spaces between tokens. All positions are character offsets."""

    id: str
    split: Split
    text: str
    tokens: tuple[Span, ...]
    mentions: tuple[Labelled, ...]
    speakers: tuple[tuple[Span, int], ...]
    """Each quotation with its marks, and its speaker's chain."""


def split_of(name: str) -> Split:
    """The split of an excerpt or a whole novel, from its file's name."""
    number = name.partition("_")[0]
    book = int(number) if number.isdecimal() else None
    return "test" if book in TEST_BOOKS else "dev" if book in DEV_BOOKS else "train"


def load_excerpts(folder: Path, *splits: Split) -> list[Excerpt]:
    """The excerpts of the given splits, from a folder laid out like LitBank's repository."""
    paths = sorted((folder / "coref" / "tsv").glob("*.txt"))
    excerpts = []
    for path in (path for path in paths if split_of(path.stem) in splits):
        try:
            excerpts.append(_read_excerpt(folder, path))
        except (IndexError, ValueError) as error:
            remedy = "Both must be UTF-8, in LitBank's layout, with sentences and tokens counted from 0."
            raise LlmnetError(f"{path.with_suffix('.ann')} does not fit its text. {remedy}") from error
    return excerpts


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8-sig").split("\n")]


def _read_excerpt(folder: Path, path: Path) -> Excerpt:
    text = path.read_text(encoding="utf-8-sig")
    sentences = [line.split(" ") for line in text.rstrip("\n").split("\n")]
    words = [word for sentence in sentences for word in sentence]
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    tokens = tuple((start, start + len(word)) for start, word in zip(starts, words, strict=False))
    firsts = list(accumulate(map(len, sentences), initial=0))

    def span(row: list[str]) -> Span:
        first_sentence, first, last_sentence, last = map(int, row[2:6])
        return tokens[firsts[first_sentence] + first][0], tokens[firsts[last_sentence] + last][1]

    rows = _rows(path.with_suffix(".ann"))
    entities = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    chains: dict[str, int] = {}
    mentions = [
        Labelled(*span(row), row[7], row[8], chains.setdefault(entities.get(row[1], row[1]), len(chains)))
        for row in rows
        if row[0] == "MENTION"
    ]
    quotations = folder / "quotations" / "tsv" / f"{path.stem}.ann"
    rows = _rows(quotations) if quotations.exists() else []
    said_by = {row[1]: chains[row[2]] for row in rows if row[0] == "ATTRIB" and row[2] in chains}
    speakers = sorted((span(row), said_by[row[1]]) for row in rows if row[0] == "QUOTE" and row[1] in said_by)
    mentions.sort(key=lambda mention: (mention.start, mention.end))
    return Excerpt(path.stem.removesuffix("_brat"), split_of(path.stem), text, tokens, tuple(mentions), tuple(speakers))
