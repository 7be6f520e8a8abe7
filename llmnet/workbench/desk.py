"""One book while it is open: its result in memory, kept in step with the `cast.yaml` on disk."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from llmnet.corrections.editing import with_entry, without_entry
from llmnet.corrections.file import parse_cast_file, read_source
from llmnet.corrections.model import Entry
from llmnet.errors import LlmnetError
from llmnet.output.folder import ANNOTATIONS, CAST, RUN, stray_cast_files
from llmnet.output.upgrade import upgrade_notices
from llmnet.pipeline import Opened
from llmnet.result import Result
from llmnet.workbench.history import History, Step, save


class StaleError(LlmnetError):
    """A change was made on a page that no longer showed what `cast.yaml` holds."""

    def __init__(self) -> None:
        super().__init__(
            f"{CAST} was changed elsewhere, so your change was not made. The page is now up to date: please try again."
        )


class Desk:
    """`on_change` is called whenever the output files fall behind. One thread at a time may use a desk.

    While the files on disk have a mistake, `problem` names it and `result` is the last good one.
    """

    def __init__(self, folder: Path, on_change: Callable[[], None]) -> None:
        self.folder, self.history, self._on_change = folder, History(folder), on_change
        self.problem = ""
        self._opened = Opened.read(folder)
        self._stored = self._fingerprint()
        self._source = read_source(folder / CAST)
        self.result = self._apply(self._source)
        self._opened.inferred.prepare()
        written = json.loads((folder / RUN).read_bytes())
        self.notices = upgrade_notices(folder, written.get("llmnet", ""), self.result.cast.characters)
        self.notices += self.result.notices + stray_cast_files(folder)
        if any(written.get(key) != self.result.run[key] for key in ("llmnet", "corrections")):
            on_change()

    @property
    def version(self) -> str:
        """Changes with the text and the corrections, but not with a comment."""
        return _digest([self.result.text_hash, *map(str, self.result.corrections.entries)])

    @property
    def revision(self) -> str:
        """Changes with anything that the page shows."""
        return _digest([self._stored, self._source, self.problem])

    def refresh(self) -> None:
        """Take in what an editor, another server, `build` or `extract` has changed."""
        try:
            stored, source = self._stored, read_source(self.folder / CAST)
            with suppress(FileNotFoundError):  # a build is moving its files into place
                stored = self._fingerprint()
            if (stored, source) != (self._stored, self._source):
                version = self.version
                if stored != self._stored:
                    self._opened = Opened.read(self.folder)
                self.result, self._stored, self._source = self._apply(source), stored, source
                if self.version != version:
                    self._on_change()
            self.problem = ""
        except LlmnetError as error:
            self.problem = str(error)

    def change(self, version: str, label: str, add: Sequence[tuple[str, Any]], remove: Sequence[Entry] = ()) -> Step:
        """Take some entries out of `cast.yaml` and add others, as one step that can be undone."""
        with self._turn():
            source = self._current(version)
            for entry in remove:
                source = without_entry(source, entry)
            for section, data in add:
                source = with_entry(source, section, data, self.result.text_hash)
            step, result = Step(label, self._source, source), self._apply(source)
            if not step.added and not step.removed:
                raise LlmnetError(f"{CAST} says that already.")
            self.history.record(step)
            self._save(source, result)
        return step

    def undo(self, version: str) -> Step:
        """Take back the latest step that still stands."""
        with self._turn():
            source = self._current(version)
            if not (last := self.history.last(source)):
                raise LlmnetError("There is nothing to undo.")
            path, step = last
            source = step.undone_in(source, self.result.text_hash)
            self._save(source, self._apply(source))
            path.unlink()
        return step

    def undoable(self) -> str | None:
        """The label of the step that `undo` would take back."""
        last = self.history.last(self._source)
        return last[1].label if last else None

    def _turn(self) -> FileLock:
        """Servers take turns with `cast.yaml`. A build never rewrites that file, so it need not be waited for."""
        self.history.folder.mkdir(exist_ok=True)
        return FileLock(self.history.folder / "lock")

    def _current(self, version: str) -> str:
        self.refresh()
        if self.problem:
            raise LlmnetError(f"Your change was not made. {self.problem}")
        if version != self.version:
            raise StaleError
        return self._source

    def _save(self, source: str, result: Result) -> None:
        if read_source(self.folder / CAST) != self._source:  # an editor takes no lock
            raise StaleError
        from_windows = bool(self._source) and b"\r" in (self.folder / CAST).read_bytes()
        save(self.folder / CAST, source.replace("\n", "\r\n") if from_windows else source)
        self._source, self.result = source, result
        self._on_change()

    def _apply(self, source: str) -> Result:
        return self._opened.result(parse_cast_file(source, self.folder / CAST))

    def _fingerprint(self) -> str:
        """What the result rests on besides `cast.yaml`. A build writes these files again, with the same content."""
        options = (self.folder / RUN).read_bytes()
        with suppress(ValueError, LookupError, TypeError):  # reading the folder will name the damage
            options = json.dumps(json.loads(options)["options"], sort_keys=True).encode()
        return hashlib.sha256(options + (self.folder / ANNOTATIONS).read_bytes()).hexdigest()


def _digest(parts: list[str]) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
