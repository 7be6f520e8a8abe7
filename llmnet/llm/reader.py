"""Running one task on one book."""

from dataclasses import replace
from typing import Any

from llmnet.annotations import Annotations
from llmnet.llm.calls.request import digest
from llmnet.llm.questions import Keyed, run
from llmnet.llm.tasks.task import Book, Stage, Task
from llmnet.llm.template import Template
from llmnet.llm.transcript import Exchange
from llmnet.progress import Progress


def run_task(
    task: Task[Any], template: Template, book: Book, progress: Progress, transcript: list[Exchange]
) -> Annotations:
    """What has been found in the book once the task is done, with any passages that it left uncovered."""
    assert book.client is not None
    questions = task.questions(book, template)
    if task.stage == Stage.CAST:
        # The cast that is shown moves with the bundled models, but what a reply says of the book's names stays true.
        document = book.document
        chapters = document.token_at([chapter.start for chapter in document.layout.chapters]).tolist()
        about = digest(template.sha256, document.words, chapters, book.options.rules, sorted(book.client.keys))
        questions = [Keyed(question, digest(about, number)) for number, question in enumerate(questions)]
    outcome = run(book.client, questions, task.step, progress)
    transcript += outcome.exchanges
    annotations, dropped = task.collect(book, outcome.answers)
    book.client.count(dropped)
    gaps = sorted({*book.found.gaps, *outcome.gaps}, key=lambda gap: (gap.start, gap.end, gap.step))
    return replace(annotations, gaps=tuple(gaps))
