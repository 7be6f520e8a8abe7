"""What `llmnet extract` and `llmnet build` do with a corpus."""

import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from llmnet import Notice
from llmnet.cli.terminal import console, print_table, printable, progress_bar, warn
from llmnet.corpus import Corpus, Outcome, build_corpus, extract_corpus
from llmnet.corpus.analyses import ALL_BOOKS, LABELS
from llmnet.corpus.combine import PAGE
from llmnet.corpus.measures import EQUAL
from llmnet.corpus.page import scale_of
from llmnet.llm.usage import counted

_TOLD_AS = {"extracted": "extracted", "rebuilt": "rebuilt", "skipped": "already done"}


def run(folder: Path, out: Path, **options: Any) -> None:
    """Extract a folder of books."""
    _run(lambda **hooks: extract_corpus(folder, out, **options, **hooks), out, with_usage="model" in options)


def rebuild(out: Path, **options: Any) -> None:
    """Build a corpus folder again."""
    _run(lambda **hooks: build_corpus(out, **options, **hooks), out, with_usage=False)


def _run(work: Callable[..., Corpus], out: Path, *, with_usage: bool) -> None:
    with progress_bar() as progress, warnings.catch_warnings(action="ignore", category=Notice):
        corpus = work(progress=progress, on_book=_tell_problem)
    _print_findings(corpus)
    states = Counter(_TOLD_AS[book.work] if book.status == "complete" else book.status for book in corpus.books)
    tally = ", ".join(f"{count:,} {state}" for state, count in states.most_common())
    console.print(printable(f"{counted(len(corpus.books), 'book')}: {tally}. Open {out / PAGE}"))
    if with_usage:
        console.print(f"{'For the books with a result: ' if corpus.outstanding else ''}{corpus.usage}")
    for notice in corpus.notices:
        warn(notice)
    if not corpus.complete:
        raise typer.Exit(3)


def _tell_problem(book: Outcome) -> None:
    if book.status in ("failed", "incomplete"):
        warn(book.problem if book.problem.startswith(book.file) else f"{book.file}: {book.problem}")


def _print_findings(corpus: Corpus) -> None:
    rows = []
    for f in corpus.findings:
        if f.group == ALL_BOOKS and f.comparison.control == EQUAL and f.has_interval:
            scale = scale_of([f])
            value, low, high = (scale.show(bound, "+") for bound in f.bounds(f.difference))
            sides = f"{LABELS[f.comparison.first]} − {LABELS[f.comparison.second]}"
            measure = f.comparison.measure + (", %" if scale.percent else "")
            rows.append((measure, sides, len(f.differences), f"{value} [{low}, {high}]"))
    if rows:
        print_table(("Equal samples", "Comparison", "Books", "Difference [95%]"), rows)
        console.print()
