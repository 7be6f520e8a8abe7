"""LLM-Coref with the `inline` prompt."""

from llmnet.llm.reading.chains import Chains, collect_chains
from llmnet.llm.tasks.inline.question import InlineQuestion
from llmnet.llm.tasks.task import Stage, Task
from llmnet.llm.template import Variables

TASK = Task[Chains](
    name="inline",
    summary="LLM-Coref: repeat the passage with its mentions wrapped",
    step="coreference",
    stage=Stage.MENTIONS,
    variables=Variables(("passage",), ("quotations",)),
    wanted=lambda choice: choice.prompt == "inline",
    questions=lambda book, template: [InlineQuestion(passage, template) for passage in book.passages],
    collect=lambda book, answers: collect_chains(answers),
    any_language=True,
)
