"""`--scenes llm`: the LLM cuts each passage into scenes, and says who is present and where."""

from collections.abc import Sequence
from dataclasses import replace

from llmnet.annotations import Annotations, SceneReading
from llmnet.llm.reading.passages import cut
from llmnet.llm.tasks.scenes.question import ScenesQuestion
from llmnet.llm.tasks.task import Book, Stage, Task, unzipped
from llmnet.llm.template import Template, Variables
from llmnet.llm.usage import Usage

PASSAGE_WORDS = 7000
"""Most chapters fit whole, so that the model sees who came in, and where."""


def _questions(book: Book, template: Template) -> list[ScenesQuestion]:
    return [ScenesQuestion(passage, template) for passage in cut(book.document, book.passage_words or PASSAGE_WORDS)]


def _collect(book: Book, answers: Sequence[tuple[list[SceneReading], Usage]]) -> tuple[Annotations, Usage]:
    passages, dropped = unzipped(answers)
    return replace(book.found, scenes=tuple(scene for scenes in passages for scene in scenes)), dropped


TASK = Task(
    name="scenes",
    summary="Scenes: who is present, and where",
    step="scenes",
    stage=Stage.DETAILS,
    variables=Variables(("passage",), ("context",)),
    wanted=lambda choice: "scenes" in choice.details,
    questions=_questions,
    collect=_collect,
    any_language=True,
)
