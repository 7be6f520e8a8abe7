"""The folder that `llmnet open` was given: one book, or a corpus whose books are opened as they are visited."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock

from llmnet.errors import LlmnetError
from llmnet.output.folder import BOOKS, MANIFEST, corpus_of
from llmnet.workbench.builder import Builder
from llmnet.workbench.desk import Desk

BOOKS_IN_MEMORY = 4


class Shelf:
    """A book of a corpus may also be opened alone, and the corpus's tables are then kept current all the same."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.is_corpus = (folder / MANIFEST).is_file()
        self.builder = Builder(corpus_of(folder) or self.folder)
        self._desks: OrderedDict[Path, Desk] = OrderedDict()
        self._turn = Lock()
        if self.is_corpus:
            self.builder.request()  # it builds only the books whose corrections have changed
        else:
            self._desks[self.folder] = Desk(folder, self.builder.request)

    def notices(self) -> list[str]:
        """What to know before relying on the open books' results."""
        return [notice for desk in self._desks.values() for notice in desk.notices]

    def book_folder(self, name: str | None) -> Path | None:
        """The folder of a corpus's book, or of the one book. It never lies outside the folder that was given."""
        if not self.is_corpus:
            return self.folder if name is None else None
        books = (self.folder / BOOKS).glob("*/")
        return next((book for book in books if book.name == name and book.resolve().is_relative_to(self.folder)), None)

    @contextmanager
    def desk(self, folder: Path) -> Iterator[Desk]:
        """A book, up to date with its files, for this thread alone."""
        with self._turn:
            self._desks[folder] = desk = self._desks.pop(folder, None) or Desk(folder, self.builder.request)
            while len(self._desks) > BOOKS_IN_MEMORY:
                self._desks.popitem(last=False)
            desk.refresh()
            yield desk

    def close(self) -> None:
        """Bring the output files up to date, with any last edit by hand."""
        problems: list[str] = []
        for folder in list(self._desks):
            with suppress(OSError), self.desk(folder) as desk:
                problems += filter(None, [desk.problem])
        self.builder.finish()
        if problem := self.builder.error or next(iter(problems), ""):
            raise LlmnetError(f"Your changes are saved, but the output files are not up to date. {problem}")
