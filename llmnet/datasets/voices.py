"""Model-labelled voices in the novels of `casts`: speakers, addressees, references, letters and tales.

A person is an index into the novel's labelled cast, or `None` for anyone else. A place in the text is a `fingerprint`.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Literal, TypeVar

from pydantic import TypeAdapter

from llmnet.annotations import Span
from llmnet.datasets.casts import fingerprint
from llmnet.text import Document


@dataclass(frozen=True)
class Stretch:
    """Whole paragraphs, and about how many characters they have."""

    start: str
    end: str
    length: int


@dataclass(frozen=True)
class LabelledInset(Stretch):
    """A letter, a tale or another long speech. `voice` is its writer or teller."""

    kind: Literal["letter", "tale", "speech"]
    voice: int | Literal["unsure"] | None = "unsure"
    addressee: int | Literal["unsure"] | None = "unsure"


@dataclass(frozen=True)
class LabelledVoices:
    """`speakers` and `addressees` go by a quotation's start, and `mentions` by `mention_key`.

    The `unseen` stretches may hold insets that are not labelled, or doubtful ones. The rest probably holds none.
    """

    book: str
    speakers: Mapping[str, int | None] = field(default_factory=dict)
    addressees: Mapping[str, int | None] = field(default_factory=dict)
    mentions: Mapping[str, int | None] = field(default_factory=dict)
    insets: tuple[LabelledInset, ...] = ()
    unseen: tuple[Stretch, ...] = ()


S = TypeVar("S", bound=Stretch)


def mention_key(text: str, start: int, end: int) -> str:
    """What a mention's label is filed under."""
    return fingerprint(text, start)[:4] + fingerprint(text, end)


def find_stretches(document: Document, stretches: Sequence[S]) -> list[tuple[Span, S]]:
    """The token spans of those stretches that a document holds."""
    edges = [*document.paragraphs.tolist(), len(document.words)] if stretches else []
    starts, ends = defaultdict(list), defaultdict(list)
    for start, end in pairwise(edges):
        first, last = document.offsets(start, end)
        starts[fingerprint(document.text, first)].append((start, first))
        ends[fingerprint(document.text, last)].append((end, last))
    found = []
    for stretch in stretches:
        pairs = [(abs(b - a - stretch.length), (i, j)) for i, a in starts[stretch.start] for j, b in ends[stretch.end]]
        if pairs and min(pairs)[0] < 0.2 * stretch.length:
            found.append((min(pairs)[1], stretch))
    return found


@cache
def labelled_voices() -> dict[str, LabelledVoices]:
    """The labels of each novel that has any."""
    lines = gzip.decompress((files("llmnet.datasets") / "labels" / "voices.jsonl.gz").read_bytes()).splitlines()
    novels = TypeAdapter(list[LabelledVoices]).validate_python([json.loads(line) for line in lines])
    return {novel.book: novel for novel in novels}
