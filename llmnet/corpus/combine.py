"""Writes the files that cover a whole corpus."""

import json
from collections.abc import Sequence
from pathlib import Path

from llmnet.corpus.analyses import analyse
from llmnet.corpus.manifest import BOOKS, Manifest
from llmnet.corpus.measures import measure_book
from llmnet.corpus.metadata import Metadata
from llmnet.corpus.model import Corpus, Outcome
from llmnet.corpus.page import write_page
from llmnet.corpus.tables import COMBINED, count_book, read_tables, write_findings, write_tables
from llmnet.llm.usage import counted
from llmnet.output.folder import RUN, replacing

PAGE = "corpus.html"
FILES = (PAGE, *(f"{name}.csv" for name in (*COMBINED, "books", "analyses", "analyses_by_book")))


def combine(out: Path, manifest: Manifest, outcomes: Sequence[Outcome], metadata: Metadata) -> Corpus:
    """Write the combined tables, the analyses and the page, all or none. Books without a result are only listed."""
    folders = {book.name: out / BOOKS / book.name for book in outcomes if book.has_result}
    books: dict[str, dict[str, object]] = {
        book.name: {"file": book.file, "status": book.status, "problem": book.problem} for book in outcomes
    }
    measured = {}
    for name, folder in folders.items():
        tables = read_tables(folder)
        run = json.loads((folder / RUN).read_bytes())
        books[name] |= count_book(folder, tables) | {"method": run["method"], "model": run["model"]}
        measured[name] = measure_book(tables)
    groups = {}
    if manifest.group_by:
        column = metadata.column(manifest.group_by)
        groups = {name: metadata.cells(name)[column] for name in folders}
    empty = [name for name in folders if not books[name]["characters"]]
    corpus = Corpus(out, tuple(outcomes), analyse(measured, groups), _notes(manifest, metadata, empty))
    with replacing(out) as draft:
        write_tables(draft, folders, books, measured, metadata)
        write_findings(draft / "analyses.csv", corpus.findings)
        write_page(draft / PAGE, corpus, books, manifest)
    return corpus


def _notes(manifest: Manifest, metadata: Metadata, empty: Sequence[str]) -> tuple[str, ...]:
    """Lines about rows without a book, books without a row or a character, and files that are no books."""
    notes = list(metadata.unmatched)
    if missing := [file for file, name in manifest.books.items() if manifest.metadata and name not in metadata.books]:
        notes.append(f"No row of the metadata matches {counted(len(missing), 'book')}: {_some(missing)}.")
    if others := manifest.other_files:
        notes.append(f"Left out {counted(len(others), 'file')} that llmnet does not take for a book: {_some(others)}.")
    if empty:
        notes.append(f"No characters were found in {counted(len(empty), 'book')}: {_some(empty)}.")
    return tuple(notes)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if len(names) > 10 else "")
