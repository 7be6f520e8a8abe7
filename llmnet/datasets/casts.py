"""The model-labelled casts of whole novels: who is who, and who bears single uses of a shared name."""

import gzip
import json
import os
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from llmnet.annotations import Gender
from llmnet.datasets.litbank import Split
from llmnet.errors import LlmnetError, UsageError
from llmnet.lang import slug
from llmnet.lang.en.titles import title_of
from llmnet.sites import find_phrases
from llmnet.text import Document, read_book

_PATHS = {"litbank": "litbank/original/{}.txt", "standard-ebooks": "standard-ebooks/{}.epub", "eltec": "eltec/{}.xml"}
_CONTEXT = 60


@dataclass(frozen=True, slots=True)
class Person:
    """An individual, with their names and the descriptions, such as "the doctor", that nearly always mean them."""

    name: str
    gender: Gender = "unknown"
    aliases: tuple[str, ...] = ()
    descriptions: tuple[str, ...] = ()
    narrator: bool = False


class Match(NamedTuple):
    """A labelled phrase at a token span, and the index of the person whom it means there, if that is known."""

    start: int
    end: int
    phrase: str
    person: int | None


@dataclass(frozen=True)
class LabelledCast:
    """A novel's people. `unsure` phrases name someone unknown, and `others` no individual.

    `uses` gives the bearer of single uses of shared names, by `fingerprint`. `modern` marks a translation or a novel
    of the twentieth century.
    """

    book: str
    source: str
    split: Split
    people: tuple[Person, ...]
    modern: bool = False
    unsure: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    uses: Mapping[str, int] = field(default_factory=dict)

    @cached_property
    def bearers(self) -> dict[str, list[int]]:
        """The people who go by each alias or description."""
        bearers = defaultdict(list)
        for number, person in enumerate(self.people):
            for phrase in (*person.aliases, *person.descriptions):
                bearers[phrase].append(number)
        return dict(bearers)

    def bearer(self, document: Document, phrase: str, end: int) -> int | None:
        """Who is meant by the phrase that ends at an offset, if the labels say."""
        bearers = self.bearers.get(phrase, [])
        return self.uses.get(fingerprint(document.text, end)) if bearers[1:] else next(iter(bearers), None)

    def matches(self, document: Document) -> list[Match]:
        """Every use of a person's phrase, but for those after a title or before another capitalised word."""
        words = document.words
        return [
            Match(start, end, phrase, self.bearer(document, phrase, int(document.ends[end - 1])))
            for start, end, phrase in find_phrases(words, [*self.bearers, *self.unsure])
            if not (start and words[start - 1][0].isupper() and title_of(words[start - 1]))
            and not (end < len(words) and words[end][0].isupper() and words[end] != "I")
        ]

    def read(self, data: Path) -> Document:
        """The novel, from the folder of data sets."""
        path = data / _PATHS[self.source].format(self.book)
        if not path.is_file():
            raise LlmnetError(f"{path} is missing. docs/benchmarks.md says where to get it.")
        return read_book(path)


def fingerprint(text: str, end: int) -> str:
    """A hash of the letters around an offset, which finds a use again however the text was laid out."""
    before, after = (
        "".join(filter(str.isalpha, part)) for part in (text[max(end - _CONTEXT, 0) : end], text[end : end + _CONTEXT])
    )
    return f"{zlib.crc32((before[-24:] + after[:8]).encode()):08x}"


@cache
def labelled_casts() -> tuple[LabelledCast, ...]:
    """All the labelled novels."""
    lines = gzip.decompress((files("llmnet.datasets") / "labels" / "casts.jsonl.gz").read_bytes()).splitlines()
    return TypeAdapter(tuple[LabelledCast, ...]).validate_python([json.loads(line) for line in lines])


def choose_casts(split: Split, names: Sequence[str] = ()) -> list[LabelledCast]:
    """The novels whose file names hold the given words, or else those of a split."""
    chosen = {}
    for name in names:
        fitting = [cast for cast in labelled_casts() if slug(name) in slug(cast.book)]
        if len(fitting) != 1:
            choice = ", ".join(cast.book for cast in fitting or labelled_casts())
            raise UsageError(f"{'Several novels fit' if fitting else 'No novel fits'} {name}. Choose from {choice}.")
        chosen[fitting[0].book] = fitting[0]
    return list(chosen.values()) or [cast for cast in labelled_casts() if cast.split == split]


def novels_folder(data: Path | None) -> Path:
    """The folder that holds the novels. They come from many repositories, so llmnet does not download them."""
    if not (given := data or os.environ.get("LLMNET_DATA")):
        raise UsageError("Name the folder of novels with --data or LLMNET_DATA. docs/benchmarks.md gives its layout.")
    return Path(given)
