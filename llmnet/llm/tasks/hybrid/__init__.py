"""The hybrid method: the LLM's decisions about the cascade's cast."""

from collections.abc import Sequence
from dataclasses import replace

from llmnet.annotations import Annotations, Decision
from llmnet.llm.tasks.hybrid.entries import loose_phrases, make_entries
from llmnet.llm.tasks.hybrid.question import ReviewQuestion
from llmnet.llm.tasks.task import Book, Stage, Task, unzipped
from llmnet.llm.template import Template, Variables
from llmnet.llm.usage import Usage


def _questions(book: Book, template: Template) -> list[ReviewQuestion]:
    document, cast = book.document, book.cast
    entries, loose = make_entries(document, cast), loose_phrases(document, book.found.mentions, cast)
    return [ReviewQuestion(document, entries, loose, template)] if entries else []


def _collect(book: Book, answers: Sequence[tuple[list[Decision], Usage]]) -> tuple[Annotations, Usage]:
    reviews, dropped = unzipped(answers)
    return replace(book.found, decisions=tuple(decision for review in reviews for decision in review)), dropped


TASK = Task(
    name="hybrid",
    summary="Hybrid: review the cast",
    step="cast review",
    stage=Stage.CAST,
    variables=Variables(("cast",), ("narration",)),
    wanted=lambda choice: choice.method == "hybrid" or choice.review,
    questions=_questions,
    collect=_collect,
    any_language=True,
)
