"""LLM-Coref with the `marked` prompt."""

from llmnet.llm.reading.chains import Chains, collect_chains
from llmnet.llm.tasks.marked.question import marked_questions
from llmnet.llm.tasks.task import Stage, Task
from llmnet.llm.template import Variables

TASK = Task[Chains](
    name="marked",
    summary="LLM-Coref: group the numbered mentions by character",
    step="coreference",
    stage=Stage.MENTIONS,
    variables=Variables(("passage",), ("quotations",)),
    wanted=lambda choice: choice.prompt == "marked",
    questions=lambda book, template: marked_questions(book.client, book.passages, template, book.candidates),
    collect=lambda book, answers: collect_chains(answers),
)
