"""What a corpus run found, and what became of each book."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from llmnet.corpus.analyses import Finding
from llmnet.corpus.groups import GroupMean
from llmnet.llm.usage import Usage, counted

Status = Literal["complete", "incomplete", "waiting", "failed"]
"""An `incomplete` book has a result with passages not covered. A `waiting` one has none until its requests are met."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one book. `work` is what this run had to do for it.

    One that failed or is waiting has `kept` its earlier result, if it had one.
    """

    name: str
    file: str
    status: Status
    problem: str = ""
    work: Literal["extracted", "rebuilt", "skipped", "none"] = "none"
    usage: Usage = field(default_factory=Usage)
    notes: tuple[str, ...] = ()
    kept: bool = False

    @property
    def has_result(self) -> bool:
        return self.kept or self.status in ("complete", "incomplete")


@dataclass(frozen=True)
class Corpus:
    """A corpus folder's books, its `findings` within books, and the means of its `groups` of books.

    `notes` tell of files and rows that were left out, and `outstanding` of requests that have no reply yet.
    """

    folder: Path
    books: tuple[Outcome, ...]
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()
    outstanding: str = ""
    groups: tuple[GroupMean, ...] = ()

    @property
    def notices(self) -> list[str]:
        """All that one should know before relying on the tables."""
        lines = [*self.notes, *(f"{book.name}: {note}" for book in self.books for note in book.notes)]
        if unfinished := sum(book.status != "complete" for book in self.books):
            where = f"The column problem in {self.folder / 'books.csv'} says why."
            lines.append(f"Not complete: {unfinished:,} of {counted(len(self.books), 'book')}. {where}")
        return [*lines, *filter(None, [self.outstanding])]

    @property
    def complete(self) -> bool:
        """Whether every book has a full result."""
        return all(book.status == "complete" for book in self.books)

    @property
    def usage(self) -> Usage:
        """What this run's LLM calls used, for the books that have a result."""
        return sum((book.usage for book in self.books), Usage())
