"""`--places llm`: the LLM labels the pairs of a person and a place."""

from collections.abc import Sequence
from dataclasses import replace

from llmnet.annotations import Annotations
from llmnet.llm.tasks.spatial.question import Labelled, SpatialQuestion, spatial_questions
from llmnet.llm.tasks.task import Book, Stage, Task, unzipped
from llmnet.llm.template import Template, Variables
from llmnet.llm.usage import Usage


def _questions(book: Book, template: Template) -> list[SpatialQuestion]:
    pairs = [(pair.person, pair.place) for pair in book.found.pairs]
    return spatial_questions(book.document, pairs, template, book.passage_words)


def _collect(book: Book, answers: Sequence[tuple[Labelled, Usage]]) -> tuple[Annotations, Usage]:
    """A pair that the LLM did not cover is left out."""
    passages, dropped = unzipped(answers)
    labels = {number: label for passage in passages for number, label in passage.items()}
    pairs = tuple(replace(book.found.pairs[number], labels=labels[number]) for number in sorted(labels))
    return replace(book.found, pairs=pairs), dropped


TASK = Task(
    name="spatial",
    summary="Places: label pairs of a person and a place",
    step="places",
    stage=Stage.DETAILS,
    variables=Variables(("passage", "pairs")),
    wanted=lambda choice: choice.places == "llm",
    questions=_questions,
    collect=_collect,
)
