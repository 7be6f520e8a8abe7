"""Writes the files that cover a whole corpus."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from llmnet.corpus.analyses import analyse
from llmnet.corpus.groups import compare_groups
from llmnet.corpus.manifest import Manifest
from llmnet.corpus.measures import BookTables, measure_book
from llmnet.corpus.metadata import Metadata
from llmnet.corpus.model import Corpus, Outcome
from llmnet.corpus.page import write_page
from llmnet.corpus.tables import (
    COMBINED,
    OPTIONAL,
    count_book,
    read_profile,
    read_tables,
    write_findings,
    write_groups,
    write_tables,
)
from llmnet.llm.usage import counted
from llmnet.options import BuildOptions
from llmnet.output.folder import BOOKS, RUN, replacing

PAGE = "corpus.html"
FILES = (
    PAGE,
    *(f"{name}.csv" for name in (*COMBINED, *OPTIONAL, "books", "analyses", "analyses_by_group", "analyses_by_book")),
)
_LEADS = 5


def combine(out: Path, manifest: Manifest, outcomes: Sequence[Outcome], metadata: Metadata) -> Corpus:
    """Write the combined tables, the analyses and the page, all or none. Books without a result are only listed."""
    folders = {book.name: out / BOOKS / book.name for book in outcomes if book.has_result}
    books: dict[str, dict[str, object]] = {
        book.name: {"file": book.file, "status": book.status, "problem": book.problem} for book in outcomes
    }
    measured, profiles = {}, {}
    networks = set()
    by_text: dict[str, str] = {}
    by_leads: dict[object, list[str]] = {}
    # Of several copies, one with metadata counts. Counting all would narrow the intervals.
    for name in sorted(folders, key=lambda name: name not in metadata.books):
        folder = folders[name]
        tables = read_tables(folder)
        run = json.loads((folder / RUN).read_bytes())
        profiles[name] = read_profile(folder) | {"characters": len(tables.characters)}
        books[name] |= count_book(folder, tables) | profiles[name] | {"method": run["method"], "model": run["model"]}
        books[name]["title"] = metadata.cell(name, "title") or run.get("title") or name
        networks.add(
            tuple(run["options"].get(option) for option in BuildOptions.model_fields if option != "place_level")
        )
        if (original := by_text.setdefault(run["text_sha256"], name)) != name:
            books[name]["copy_of"] = original
        else:
            measured[name] = measure_book(tables)
            by_leads.setdefault(_leads(tables) or name, []).append(name)
    measured = {name: measured[name] for name in folders if name in measured}
    groups = {}
    if manifest.group_by:
        column = metadata.column(manifest.group_by)
        groups = {name: metadata.cells(name)[column] for name in folders}
        for name, group in groups.items():
            books[name]["group"] = group
    notes = _input_notes(manifest, metadata) + _result_notes({n: books[n] for n in folders}, list(by_leads.values()))
    if len(networks) > 1:
        notes.append("The books' networks were built with different options. Run `llmnet build` on the corpus.")
    means = compare_groups({name: profiles[name] for name in measured}, groups)
    corpus = Corpus(out, tuple(outcomes), analyse(measured, groups), tuple(notes), groups=means)
    with replacing(out) as draft:
        write_tables(draft, folders, books, measured, metadata)
        write_findings(draft / "analyses.csv", corpus.findings)
        write_groups(draft / "analyses_by_group.csv", corpus.groups)
        write_page(draft / PAGE, corpus, books, manifest)
    return corpus


def _leads(book: BookTables) -> frozenset[str] | None:
    """The names of the main characters, which two editions of a novel share."""
    return frozenset(row["name"] for row in book.characters[:_LEADS]) if len(book.characters) > _LEADS else None


def _input_notes(manifest: Manifest, metadata: Metadata) -> list[str]:
    """Lines about rows without a book, books without a row, and files that are no books."""
    notes = list(metadata.unmatched)
    if missing := [file for file, name in manifest.books.items() if manifest.metadata and name not in metadata.books]:
        notes.append(f"No row of the metadata matches {counted(len(missing), 'book')}: {_some(missing)}.")
    if others := manifest.other_files:
        notes.append(f"Left out {counted(len(others), 'file')} that llmnet does not take for a book: {_some(others)}.")
    return notes


def _result_notes(books: Mapping[str, Mapping[str, object]], namesakes: Sequence[Sequence[str]]) -> list[str]:
    """Lines about books without a character, and about what would distort the comparisons."""
    notes = []
    if empty := [name for name, row in books.items() if not row["characters"]]:
        notes.append(f"No characters were found in {counted(len(empty), 'book')}: {_some(empty)}.")
    if copies := [f"{name} (as {row['copy_of']})" for name, row in books.items() if "copy_of" in row]:
        notes.append(f"The comparisons leave out {counted(len(copies), 'book')} with another's text: {_some(copies)}.")
    if alike := [" = ".join(names) for names in namesakes if len(names) > 1]:
        notes.append(f"These have the same main characters; if they are one book, remove the others: {_some(alike)}.")
    if len({(row["method"], row["model"]) for row in books.values()}) > 1:
        notes.append("The books were extracted by different methods or models. books.csv says which.")
    return notes


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if len(names) > 10 else "")
