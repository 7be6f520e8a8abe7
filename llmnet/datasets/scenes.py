"""Model-labelled scenes: who is present in excerpts of novels, and where main characters are at points in them.

A place in the text is a `fingerprint`, so a label is found again in another edition.
"""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from llmnet.datasets.casts import fingerprint, labelled_casts
from llmnet.datasets.litbank import Split
from llmnet.datasets.pdnc import load_novel
from llmnet.text import Document, parse_text


@dataclass(frozen=True)
class LabelledScene:
    """From one sentence's start to another's. `present` are indices into the novel's labelled cast."""

    start: str
    end: str
    present: tuple[int, ...]


@dataclass(frozen=True)
class Mark:
    """A mention of a character, by its first `word`."""

    at: str
    word: str


@dataclass(frozen=True)
class Sighting(Mark):
    """A name in narration, chosen because its scene leaves it in doubt whether its bearer is `present`."""

    present: bool


@dataclass(frozen=True)
class Point(Mark):
    """A main character, with the names of the house, town and region that they are in.

    Each may go by several names, or by none. Outside any town, `town` is the smallest district that the book names.
    A point with neither house nor town is in no place that has a name, and is not scored.
    """

    house: tuple[str, ...] = ()
    town: tuple[str, ...] = ()
    region: tuple[str, ...] = ()


@dataclass(frozen=True)
class LabelledScenes:
    """One novel's labels. Only those of the split `train` are fitted on."""

    book: str
    split: Split
    scenes: tuple[LabelledScene, ...] = ()
    sightings: tuple[Sighting, ...] = ()
    points: tuple[Point, ...] = ()

    def read(self, data: Path) -> Document:
        """The novel, from the folder of data sets."""
        cast = next((cast for cast in labelled_casts() if cast.book == self.book), None)
        return cast.read(data) if cast else parse_text(load_novel(data / "pdnc", self.book).text)

    def scenes_in(self, document: Document) -> list[tuple[int, int, tuple[int, ...]]]:
        """The token span and the people of each scene that the document holds."""
        found = _found(document, document.sentences.tolist() if self.scenes else ())
        spans = ((found.get(scene.start), found.get(scene.end), scene.present) for scene in self.scenes)
        return [(start, end, present) for start, end, present in spans if start is not None and end and start < end]


M = TypeVar("M", bound=Mark)


def find_marks(document: Document, marks: Sequence[M]) -> list[tuple[int, M]]:
    """The token of each mark that the document holds."""
    words = {mark.word for mark in marks}
    found = _found(document, (token for token, word in enumerate(document.words) if word in words))
    return [(found[mark.at], mark) for mark in marks if mark.at in found]


def _found(document: Document, tokens: Iterable[int]) -> dict[str, int]:
    """Those of some tokens whose fingerprint is theirs alone."""
    prints = [(fingerprint(document.text, int(document.starts[token])), token) for token in tokens]
    counts = Counter(own for own, _ in prints)
    return {own: token for own, token in prints if counts[own] == 1}


@cache
def labelled_scenes() -> tuple[LabelledScenes, ...]:
    """All the labelled novels."""
    lines = gzip.decompress((files("llmnet.datasets") / "labels" / "scenes.jsonl.gz").read_bytes()).splitlines()
    return TypeAdapter(tuple[LabelledScenes, ...]).validate_python([json.loads(line) for line in lines])
