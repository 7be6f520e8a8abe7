"""Decides whether a new result may replace the one that a folder holds."""

from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

from llmnet.annotations import Annotations
from llmnet.errors import IncompleteError, LlmnetError
from llmnet.output.folder import MANIFEST, holds_result
from llmnet.output.stored import NewerFormatError, Stored, read_stored
from llmnet.output.task_tables import TASK_FILES, task_file
from llmnet.text import Document

LEAST_SHARE = 0.8
"""How much of the old result's text a new one must cover. Editions differ by less, and a lost volume by more."""

_FINDING_PEOPLE = ("coreference", "graph")
_REMEDY = "Give -o a new folder, or add --overwrite."


def earlier_result(folder: Path) -> Stored | None:
    """What a new result would replace. One that is damaged counts for nothing, since no command could use it."""
    if (folder / MANIFEST).exists() and not holds_result(folder):
        raise LlmnetError(f"{folder} holds a corpus. Give -o a new or empty folder.")
    try:
        return read_stored(folder)
    except NewerFormatError:
        raise
    except LlmnetError:
        return None


def with_earlier_tasks(new: Stored, folder: Path | None) -> tuple[Stored, list[Path]]:
    """A new result with the rows of the other tasks that a folder holds, and the files of those for another text.

    Rows are stored by offset, so they fit any reading of the same text. Deleting a task's file lets go of them.
    """
    if not (folder and any(folder.glob(TASK_FILES)) and (earlier := earlier_result(folder))):
        return new, []
    asked = {table.name for table in new.annotations.tasks}
    tables = {t.name: t for t in earlier.annotations.tasks if t.name not in asked and task_file(folder, t).is_file()}
    if not tables or earlier.document.text != new.document.text:
        return new, [task_file(folder, table) for table in tables.values()]
    gaps = sorted([*new.annotations.gaps, *(g for g in earlier.annotations.gaps if g.step in tables)], key=astuple)
    annotations = replace(new.annotations, tasks=(*new.annotations.tasks, *tables.values()), gaps=tuple(gaps))
    prompts = {name: sha256 for name, sha256 in earlier.run.get("prompts", {}).items() if name in tables}
    keys = sorted({*new.run["cache_keys"], *earlier.run.get("cache_keys", ())})
    run = new.run | {"prompts": {**new.run["prompts"], **prompts}, "cache_keys": keys}
    return replace(new, annotations=annotations, run=run), []


def check_text(folder: Path, earlier: Stored, document: Document, file: str | None) -> None:
    """Refuse another book, or a small part of this one. An edited file or another edition passes."""
    if file and file == earlier.run.get("book") and not _has_people(earlier.annotations):
        return  # a failed download may be mended
    before = earlier.document
    if _is_another_book(before, document):
        raise LlmnetError(f"{folder} holds the result of another book, “{before.layout.title}”. {_REMEDY}")
    if len(document.words) < LEAST_SHARE * len(before.words):
        sizes = f"{_words(before):,} words, and this text has only {_words(document):,}"
        raise LlmnetError(f"{folder} holds a result for {sizes}, so it was kept. {_REMEDY}")


def check_coverage(folder: Path, earlier: Stored, document: Document, annotations: Annotations) -> None:
    """Refuse a reading that failed on much of what the earlier one covered, or that found no one where that did."""
    for steps in (_FINDING_PEOPLE, None):
        covered = _covered(document, annotations, steps)
        if annotations.gaps and covered < LEAST_SHARE * _covered(earlier.document, earlier.annotations, steps):
            gap = annotations.gaps[0]
            raise IncompleteError(
                f"This run covered only {covered / len(document.words):.0%} of the book, so the result in {folder} was "
                f"kept. The first failure ({gap.step}): {gap.reason.rstrip('.')}. Run again to ask for the rest, "
                "or add --overwrite."
            )
    if _has_people(earlier.annotations) and not _has_people(annotations):
        raise LlmnetError(f"This run found no characters, so the result in {folder} was kept. {_REMEDY}")


def _covered(document: Document, annotations: Annotations, steps: tuple[str, ...] | None) -> int:
    """The number of tokens on which none of some steps failed, or with `None`, no step at all."""
    covered = np.ones(len(document.words), dtype=bool)
    for gap in annotations.gaps:
        if steps is None or gap.step in steps:
            covered[document.token_at(gap.start) : document.token_after(gap.end)] = False
    return int(covered.sum())


def _has_people(annotations: Annotations) -> bool:
    return bool(annotations.mentions) or any(graph.characters for graph in annotations.graphs or ())


def _words(document: Document) -> int:
    return sum(word[0].isalnum() for word in document.words)


def _is_another_book(first: Document, second: Document) -> bool:
    """Two books share few runs of five words, and two editions most."""
    if first.text == second.text:
        return False
    old, new = _phrases(first), _phrases(second)
    return len(old & new) < min(len(old), len(new)) / 2


def _phrases(document: Document) -> set[int]:
    words = [word.lower() for word in document.words if word.isalpha()]
    return set(map(hash, zip(*(words[skip:] for skip in range(5)), strict=False)))
