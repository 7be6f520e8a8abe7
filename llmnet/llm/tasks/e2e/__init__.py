"""LLM-E2E: a graph for each passage."""

from collections.abc import Sequence

from llmnet.annotations import Annotations, PassageGraph
from llmnet.llm.tasks.e2e.question import GraphQuestion
from llmnet.llm.tasks.task import Book, Stage, Task, unzipped
from llmnet.llm.template import Template, Variables
from llmnet.llm.usage import Usage


def _questions(book: Book, template: Template) -> list[GraphQuestion]:
    return [GraphQuestion(passage, template, book.options.window, book.options.unit) for passage in book.passages]


def _collect(book: Book, answers: Sequence[tuple[PassageGraph, Usage]]) -> tuple[Annotations, Usage]:
    graphs, dropped = unzipped(answers)
    return Annotations(graphs=tuple(graphs)), dropped


TASK = Task(
    name="e2e",
    summary="LLM-E2E: give the passage's graph",
    step="graph",
    stage=Stage.GRAPHS,
    variables=Variables(("passage",), ("context", "window", "unit")),
    wanted=lambda choice: choice.method == "llm-e2e",
    questions=_questions,
    collect=_collect,
    any_language=True,
)
