"""LLM-Coref with the `inline` prompt."""

from llmnet.annotations import Annotations as Annotations
from llmnet.annotations import Decision as Decision
from llmnet.annotations import Pair as Pair
from llmnet.annotations import PassageGraph as PassageGraph
from llmnet.llm.reading.chains import Chains, collect_chains
from llmnet.llm.tasks.inline.question import InlineQuestion
from llmnet.llm.tasks.task import Book as Book
from llmnet.llm.tasks.task import Stage, Task
from llmnet.llm.tasks.task import unzipped as unzipped
from llmnet.llm.template import Template as Template
from llmnet.llm.template import Variables
from llmnet.llm.usage import Usage as Usage

TASK = Task[Chains](
    name="inline",
    summary="LLM-Coref: repeat the passage with its mentions wrapped",
    step="coreference",
    stage=Stage.MENTIONS,
    variables=Variables(("passage",)),
    wanted=lambda choice: choice.prompt == "inline",
    questions=lambda book, template: [InlineQuestion(passage, template) for passage in book.passages],
    collect=lambda book, answers: collect_chains(answers),
    any_language=True,
)
