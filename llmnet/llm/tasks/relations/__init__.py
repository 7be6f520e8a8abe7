"""`--relations llm`: the LLM says what people are to each other, and how they feel, chapter by chapter."""

from collections.abc import Sequence
from dataclasses import replace

from llmnet.annotations import Annotations, Claim
from llmnet.llm.reading.passages import cut
from llmnet.llm.tasks.relations.question import RelationsQuestion
from llmnet.llm.tasks.task import Book, Stage, Task, unzipped
from llmnet.llm.template import Template, Variables
from llmnet.llm.usage import Usage

PASSAGE_WORDS = 7000
"""Most chapters fit whole. The reply's length does not grow with the passage's, as it does for coreference."""


def _questions(book: Book, template: Template) -> list[RelationsQuestion]:
    return [RelationsQuestion(passage, template) for passage in cut(book.document, book.passage_words or PASSAGE_WORDS)]


def _collect(book: Book, answers: Sequence[tuple[list[Claim], Usage]]) -> tuple[Annotations, Usage]:
    passages, dropped = unzipped(answers)
    claims = sorted(dict.fromkeys(claim for claims in passages for claim in claims), key=lambda claim: claim.quote)
    return replace(book.found, claims=tuple(claims)), dropped


TASK = Task(
    name="relations",
    summary="Relations: what people are to each other, and how they feel",
    step="relations",
    stage=Stage.DETAILS,
    variables=Variables(("passage",), ("context",)),
    wanted=lambda choice: "relations" in choice.details,
    questions=_questions,
    collect=_collect,
    any_language=True,
)
