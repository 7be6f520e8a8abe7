"""Labelling the pairs of short texts that belong to no book, as a benchmark has them."""

from collections.abc import Sequence

from llmnet.annotations import PairLabels
from llmnet.llm.calls.client import Client
from llmnet.llm.prompts import load_template
from llmnet.llm.questions import run
from llmnet.llm.reading.passages import inert
from llmnet.llm.session import Session
from llmnet.llm.settings import LLMSettings
from llmnet.llm.tasks.spatial.question import SpanPair, SpatialQuestion
from llmnet.llm.transcript import Exchange
from llmnet.llm.usage import Usage
from llmnet.progress import Progress, silent


def label_pairs(
    items: Sequence[tuple[str, Sequence[SpanPair]]],
    llm: LLMSettings,
    progress: Progress = silent,
    transcript: list[Exchange] | None = None,
) -> tuple[list[list[PairLabels | None]], Usage]:
    """Label the pairs of some short texts, with one request for each text. `None` stands for a pair not covered."""
    template = load_template("spatial", llm.prompts)
    numbered: list[dict[int, SpanPair]] = []
    total = 0
    for _, pairs in items:
        numbered.append(dict(enumerate(pairs, total)))
        total += len(pairs)
    questions = [
        SpatialQuestion(inert(text), own, template, (0, len(text)))
        for (text, _), own in zip(items, numbered, strict=True)
        if own
    ]
    with Session(None) as session, Client(session.join(llm)) as client:
        outcome = run(client, questions, "places", progress)
    answers = outcome.answers
    if transcript is not None:
        transcript += outcome.exchanges
    labels = {number: label for labelled, _ in answers for number, label in labelled.items()}
    return [[labels.get(number) for number in own] for own in numbered], sum((d for _, d in answers), client.usage)
