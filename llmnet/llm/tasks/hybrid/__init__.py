"""The hybrid method: the LLM's decisions about the cascade's cast."""

from collections.abc import Sequence
from dataclasses import replace

from llmnet.annotations import Annotations, Decision
from llmnet.annotations import Pair as Pair
from llmnet.annotations import PassageGraph as PassageGraph
from llmnet.llm.reading.chains import Chains as Chains
from llmnet.llm.reading.chains import collect_chains as collect_chains
from llmnet.llm.tasks.hybrid.question import ReviewQuestion, make_entry
from llmnet.llm.tasks.task import Book, Stage, Task, unzipped
from llmnet.llm.template import Template, Variables
from llmnet.llm.usage import Usage


def _questions(book: Book, template: Template) -> list[ReviewQuestion]:
    document, cast = book.document, book.cast
    doubts = {doubt.names[0]: doubt.evidence[0] for doubt in reversed(cast.doubts) if doubt.evidence}
    entries = [make_entry(document, c.aliases, c.gender, c.mentions, c.narrator, doubts) for c in cast.characters]
    return [ReviewQuestion(document, entries, template)] if entries else []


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
