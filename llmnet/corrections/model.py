"""The entries of `cast.yaml`, and the one way in which they point at a part of the book."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from llmnet.annotations import Span
from llmnet.corrections.chapters import find_chapters
from llmnet.corrections.yaml_text import one_line
from llmnet.text.document import Document

BY_OFFSET = re.compile(r".*@ ?([0-9]{1,12})")
"""As a name, `Catherine@1204` means whoever has the mention that starts there."""
ANSWERS = ("rename", "gender", "setting", "mentions", "within", "coordinates")
"""The sections that give one answer for each name or offset."""


@dataclass(frozen=True)
class Selector:
    """What an entry is about. Each part that is given narrows it down.

    `names` are aliases or descriptions, and `holder` is the character who has the words now. `at` is one exact
    span, whose end may be left out.
    """

    names: tuple[str, ...] = ()
    holder: str = ""
    chapters: tuple[str, ...] = ()
    within: Span | None = None
    at: tuple[int, int | None] | None = None

    def spans(self, document: Document) -> list[Span]:
        """The stretches of the text that `chapters`, `within` and `at` leave."""
        chapters = document.layout.chapters
        ranges = [find_chapters(document.layout, typed) for typed in self.chapters]
        spans = [(chapters[first - 1].start, chapters[last - 1].end) for first, last in ranges]
        spans = spans or [(0, len(document.text))]
        for low, high in filter(None, (self.within, self.at)):
            spans = [(max(start, low), min(end, high or low + 1)) for start, end in spans]
        return sorted((start, end) for start, end in spans if start < end)


@dataclass(frozen=True)
class Entry:
    """One correction: a group to merge, a name to drop, one assignment. `data` is as the file has it.

    A section under `places` is called `places.merge` and so on. `line` is 0 for an LLM's decision.
    """

    section: str
    data: Any
    selector: Selector = Selector()
    line: int = field(default=0, compare=False)

    @property
    def has_offsets(self) -> bool:
        """Whether it holds for one text only."""
        values = [*self.data, *self.data.values()] if isinstance(self.data, dict) else [self.data]
        names = (name for name in flattened(values) if isinstance(name, str))
        return bool(self.selector.within or self.selector.at) or any(map(BY_OFFSET.fullmatch, names))

    def __str__(self) -> str:
        return self._yaml

    @cached_property
    def _yaml(self) -> str:
        return one_line(nested(self.section, self.data))


def nested(section: str, data: Any) -> dict[str, Any]:
    """The content of a file that has one entry.

    >>> nested("places.drop", "Heaven")
    {'places': {'drop': ['Heaven']}}
    """
    *outer, inner = section.split(".")
    alone = inner in ANSWERS or (inner == "narrator" and not is_record(data))
    content = {inner: data if alone else [data]}
    return {outer[0]: content} if outer else content


def is_record(data: object) -> bool:
    """Whether a `narrator` entry has the long form, with a selector."""
    return isinstance(data, dict) and ("to" in data or "new" in data)


def flattened(group: list[Any]) -> Iterator[str]:
    """The names in a group, whose members may be lists of names."""
    return (name for member in group for name in (flattened(member) if isinstance(member, list) else [member]))


@dataclass(frozen=True)
class Corrections:
    """The content of `cast.yaml`, in its order."""

    entries: tuple[Entry, ...] = ()

    def of(self, *sections: str) -> list[Entry]:
        """The entries of some sections."""
        return [entry for entry in self.entries if entry.section in sections]


@dataclass(frozen=True)
class Change:
    """What an entry did. `text` says so in words, and `faults` are what its writer should look at.

    `unknown` has those of its names that were not found.
    """

    entry: Entry
    text: str
    mentions: int = 0
    speeches: int = 0
    effective: bool = True
    faults: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
