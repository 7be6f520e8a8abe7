"""Changes to `cast.yaml` that can be undone, also after a restart.

A step is a file with the text before and after it, written before `cast.yaml` is. Whether it still stands is read from
`cast.yaml` itself, so neither a kill between the two writes nor an edit by hand can put them at odds.
"""

import json
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from llmnet.corrections.editing import with_entry, without_entry
from llmnet.corrections.file import parse_cast_file
from llmnet.corrections.model import Entry
from llmnet.errors import LlmnetError

HISTORY = ".llmnet-history"
FORMAT = 1


@dataclass(frozen=True)
class Step:
    """One change: what the user called it, and the text of `cast.yaml` on either side."""

    label: str
    before: str
    after: str

    @property
    def added(self) -> list[Entry]:
        return _only_in(self.after, self.before)

    @property
    def removed(self) -> list[Entry]:
        return _only_in(self.before, self.after)

    def stands_in(self, source: str) -> bool:
        """Whether a text has all that this step added, and nothing that it removed."""
        if source in (self.after, self.before):
            return source == self.after
        now, after, before = map(_lines, (source, self.after, self.before))
        return all(now[line] >= after[line] for line in after - before) and all(
            now[line] <= after[line] for line in before - after
        )

    def undone_in(self, source: str, text_hash: str) -> str:
        """A text without this step, and with whatever else has been changed since."""
        if source == self.after:
            return self.before
        for entry in self.added:
            source = without_entry(source, entry)
        for entry in self.removed:
            source = with_entry(source, entry.section, entry.data, text_hash)
        return source


class History:
    """The steps of one output folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / HISTORY

    def record(self, step: Step) -> Path:
        """Add a step, and return its file."""
        self.folder.mkdir(exist_ok=True)
        path = self.folder / f"{max((int(path.stem) for path in self._files()), default=0) + 1:06}.json"
        save(path, json.dumps({"format": FORMAT, **vars(step)}))
        return path

    def last(self, source: str) -> tuple[Path, Step] | None:
        """The latest step that stands in this text of `cast.yaml`, with its file."""
        return next(((path, step) for path, step in self._steps() if step.stands_in(source)), None)

    def _files(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]" * 6 + ".json"), reverse=True)

    def _steps(self) -> Iterator[tuple[Path, Step]]:
        for path in self._files():
            with suppress(OSError, ValueError, KeyError, TypeError, LlmnetError):  # a damaged step costs only its undo
                data = json.loads(path.read_bytes())
                step = Step(data["label"], data["before"], data["after"])
                if step.added or step.removed:
                    yield path, step


def save(path: Path, text: str) -> None:
    """Replace a file in one step, once its new text is on the disk. A link and the file's permissions stay."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.saving")
    draft.unlink(missing_ok=True)
    with draft.open("xb") as file:
        file.write(text.encode("utf-8"))
        file.flush()
        os.fsync(file.fileno())
    with suppress(FileNotFoundError):
        shutil.copymode(path, draft)
    draft.replace(path)


@lru_cache(maxsize=8)
def _entries(source: str) -> tuple[Entry, ...]:
    return parse_cast_file(source).corrections.entries


def _lines(source: str) -> Counter[str]:
    return Counter(map(str, _entries(source)))


def _only_in(source: str, other: str) -> list[Entry]:
    spare, entries = _lines(other), []
    for entry in _entries(source):
        spare[str(entry)] -= 1
        if spare[str(entry)] < 0:
            entries.append(entry)
    return entries
