"""Running one task on one book."""

from dataclasses import replace
from typing import Any

from llmnet.annotations import Annotations
from llmnet.llm.questions import run
from llmnet.llm.tasks.task import Book, Task
from llmnet.llm.template import Template
from llmnet.llm.transcript import Exchange
from llmnet.progress import Progress


def run_task(
    task: Task[Any], template: Template, book: Book, progress: Progress, transcript: list[Exchange]
) -> Annotations:
    """What has been found in the book once the task is done, with any passages that it left uncovered."""
    assert book.client is not None
    outcome = run(book.client, task.questions(book, template), task.step, progress)
    transcript += outcome.exchanges
    annotations, dropped = task.collect(book, outcome.answers)
    book.client.count(dropped)
    gaps = sorted({*book.found.gaps, *outcome.gaps}, key=lambda gap: (gap.start, gap.end, gap.step))
    return replace(annotations, gaps=tuple(gaps))
