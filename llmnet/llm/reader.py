"""Each LLM method as one step from a document to annotations."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from llmnet.annotations import Annotations, Gap, Mention, Pair
from llmnet.llm.calls.client import Client
from llmnet.llm.prompts import Template
from llmnet.llm.questions import Task, run
from llmnet.llm.reading.chains import Chains, join_passages
from llmnet.llm.reading.passages import cut
from llmnet.llm.tasks.e2e.question import GraphTask
from llmnet.llm.tasks.hybrid.question import Entry, ReviewTask
from llmnet.llm.tasks.inline.question import InlineTask
from llmnet.llm.tasks.marked.question import marked_tasks
from llmnet.llm.tasks.spatial.question import spatial_tasks
from llmnet.llm.usage import Usage
from llmnet.progress import Progress
from llmnet.text.document import Document

T = TypeVar("T")


@dataclass(frozen=True)
class Reader:
    """An LLM reading one document."""

    document: Document
    client: Client
    progress: Progress

    def coreference(self, template: Template, candidates: Callable[[], Sequence[Mention]]) -> Annotations:
        """LLM-Coref: mentions and chains, by the `marked` or the `inline` template. Only `marked` needs candidates."""
        passages = cut(self.document, self.client.llm.passage_words)
        tasks: Sequence[Task[Chains]]
        if template.name == "marked":
            tasks = marked_tasks(self.client, passages, template, candidates)
        else:
            tasks = [InlineTask(passage, template) for passage in passages]
        outcome = run(self.client, tasks, "coreference", self.progress)
        self.client.count(sum((chains.dropped for chains in outcome.answers), Usage()))
        return Annotations(join_passages(outcome.answers), gaps=tuple(outcome.gaps))

    def graphs(self, template: Template, window: int, unit: str) -> Annotations:
        """LLM-E2E: a graph for each passage."""
        passages = cut(self.document, self.client.llm.passage_words)
        graphs, gaps = self._run([GraphTask(passage, template, window, unit) for passage in passages], "graph")
        return Annotations(graphs=tuple(graphs), gaps=gaps)

    def review(self, template: Template, annotations: Annotations, entries: Sequence[Entry]) -> Annotations:
        """The hybrid method: the annotations with the LLM's decisions about their cast."""
        answers, gaps = self._run([ReviewTask(self.document, entries, template)] if entries else [], "cast review")
        decisions = tuple(decision for answer in answers for decision in answer)
        return replace(annotations, decisions=decisions, gaps=_in_order(annotations.gaps, gaps))

    def places(self, template: Template, annotations: Annotations) -> Annotations:
        """The annotations with their pairs labelled by the LLM. A pair that it did not cover is left out."""
        spans = [(pair.person, pair.place) for pair in annotations.pairs]
        answers, gaps = self._run(
            spatial_tasks(self.document, spans, template, self.client.llm.passage_words), "places"
        )
        labels = {number: label for answer in answers for number, label in answer.items()}
        pairs = tuple(Pair(*spans[number], labels[number]) for number in sorted(labels))
        return replace(annotations, pairs=pairs, gaps=_in_order(annotations.gaps, gaps))

    def _run(self, tasks: Sequence[Task[tuple[T, Usage]]], step: str) -> tuple[list[T], tuple[Gap, ...]]:
        outcome = run(self.client, tasks, step, self.progress)
        self.client.count(sum((dropped for _, dropped in outcome.answers), Usage()))
        return [answer for answer, _ in outcome.answers], tuple(outcome.gaps)


def _in_order(*gaps: Iterable[Gap]) -> tuple[Gap, ...]:
    return tuple(sorted({gap for some in gaps for gap in some}, key=lambda gap: (gap.start, gap.end, gap.step)))
