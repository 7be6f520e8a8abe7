"""`llmnet chapters`: how a book will be read."""

from collections import Counter
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import typer

from llmnet.cli.terminal import console, printable, warn
from llmnet.llm.usage import counted

_RULE_HELP = (
    "Use your own headings: a regular expression that matches the start of each heading's line, "
    "a file with one heading per line, or 'none' for a single chapter."
)
_MINOR = ("heading", "ornament", "note mark")
_RECURRING = ("page head", "navigation")
_PREVIEW = 50


def command(
    book: Annotated[
        Path, typer.Argument(metavar="BOOK", help="A book in plain text, Markdown, HTML, EPUB, TEI or DOCX.")
    ],
    chapters: Annotated[str | None, typer.Option(metavar="RULE", help=_RULE_HELP)] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a file that is not UTF-8, UTF-16 or Windows-1252.")
    ] = None,
    one_book: Annotated[bool, typer.Option("--one-book", help="BOOK is a folder whose files are chapters.")] = False,
) -> None:
    """Preview the chapters found and the matter skipped, one line each.

    Start and end are character offsets into the text. 'llmnet extract' takes the same options.
    """
    from llmnet.text import read_book, reading_doubts

    document = read_book(book, encoding=encoding, chapters=chapters, one_book=one_book)
    layout, text = document.layout, document.text
    words = list(accumulate((word[0].isalnum() and word != "n't" for word in document.words), initial=0))
    rows = []
    for chapter in layout.chapters:
        first, last = document.token_at([chapter.start, chapter.end])
        title = chapter.title or f"(no heading) {_preview(text, int(document.starts[first]), chapter.end)}"
        title = f"story {chapter.story + 1}: {title}" if layout.chapters[-1].story else title
        rows.append((chapter.start, chapter.end, str(chapter.number), f"{words[last] - words[first]:,}", title))
    counts = Counter(each.reason for each in layout.skipped)
    seen = set(_MINOR)
    for each in layout.skipped:
        if each.reason not in seen:
            more = counts[each.reason] - 1 if each.reason in _RECURRING else 0
            shown = f"{each.reason}: {_preview(text, each.start, each.end)}{f' (and {more:,} more)' * bool(more)}"
            rows.append((each.start, each.end, "skipped", "", shown))
            seen |= {each.reason} & set(_RECURRING)
    rows.sort(key=lambda row: row[0])
    for start, end, number, count, title in [("start", "end", "chapter", "words", "title"), *rows]:
        console.print(f"{number:>7}  {start:>8}  {end:>8}  {count:>7}  {printable(title)}")
    total = len(layout.chapters)
    console.print(f"{printable(layout.title)}: {counted(total, 'chapter')}, {counted(words[-1], 'word')}")
    doubts = reading_doubts(document, own_chapters=chapters is not None)
    for doubt in doubts:
        warn(doubt)
    if total == 1 and chapters is None and not doubts:
        console.print("If the book has more chapters, name their headings with --chapters.")


def _preview(text: str, start: int, end: int) -> str:
    shown = printable(text[start : min(end, start + 10 * _PREVIEW)])
    return shown if len(shown) <= _PREVIEW else shown[:_PREVIEW].rstrip() + "..."
