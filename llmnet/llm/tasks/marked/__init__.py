"""LLM-Coref with the `marked` prompt."""

from llmnet.annotations import Annotations as Annotations
from llmnet.annotations import Decision as Decision
from llmnet.annotations import Pair as Pair
from llmnet.annotations import PassageGraph as PassageGraph
from llmnet.llm.reading.chains import Chains, collect_chains
from llmnet.llm.tasks.marked.question import marked_questions
from llmnet.llm.tasks.task import Book as Book
from llmnet.llm.tasks.task import Stage, Task
from llmnet.llm.tasks.task import unzipped as unzipped
from llmnet.llm.template import Template as Template
from llmnet.llm.template import Variables
from llmnet.llm.usage import Usage as Usage

TASK = Task[Chains](
    name="marked",
    summary="LLM-Coref: group the numbered mentions by character",
    step="coreference",
    stage=Stage.MENTIONS,
    variables=Variables(("passage",)),
    wanted=lambda choice: choice.prompt == "marked",
    questions=lambda book, template: marked_questions(book.client, book.passages, template, book.candidates),
    collect=lambda book, answers: collect_chains(answers),
)
