"""What every benchmark ends in: scores by system and document, with what each system cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from llmnet.evaluation.differences import Mistake
from llmnet.evaluation.intervals import Estimate, mean_interval
from llmnet.llm.transcript import Exchange
from llmnet.llm.usage import Usage

RENAMED = ", renamed"
"""Ends the name of a system that ran with every name replaced."""

Scores = dict[str, dict[str, dict[str, float]]]
"""A percentage for each system, document and measure."""

Mistakes = dict[str, dict[str, list[Mistake]]]
"""The errors of each system in each document."""


@dataclass(frozen=True)
class Effort:
    """What a system took, what made its answers, and why it has none for some documents. Those score 0."""

    seconds: float | None = None
    usage: Usage = field(default_factory=Usage)
    failures: Mapping[str, str] = field(default_factory=dict)
    failed_passages: int = 0
    provenance: Mapping[str, Any] = field(default_factory=dict)
    transcripts: Mapping[str, Sequence[Exchange]] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """Rows for people to read, or the content of a CSV file."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Comparison:
    """A benchmark's result.

    `groups` arranges the measures in tables, the headline ones first. Each of `pairs` is a system and the one it is
    compared with, which may be in `earlier`, the scores of a past run. `pooled` holds figures that are not means over
    documents, `files` further CSV files by name, and `usage` what this run asked of LLMs.
    """

    benchmark: str
    settings: Mapping[str, Any]
    unit: str
    groups: Mapping[str, Sequence[str]]
    scores: Scores
    efforts: Mapping[str, Effort] = field(default_factory=dict)
    pairs: Sequence[tuple[str, str]] = ()
    mistakes: Mistakes = field(default_factory=dict)
    earlier: Scores = field(default_factory=dict)
    earlier_mistakes: Mistakes = field(default_factory=dict)
    pooled: Mapping[str, Mapping[str, Estimate]] = field(default_factory=dict)
    details: Sequence[Table] = ()
    files: Mapping[str, Table] = field(default_factory=dict)
    usage: Usage | None = None

    @property
    def headline(self) -> Sequence[str]:
        return next(iter(self.groups.values()))

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(document for scored in self.scores.values() for document in scored))

    @cached_property
    def estimates(self) -> dict[str, dict[str, Estimate]]:
        """Each system's mean over the documents, by measure."""
        return {name: _means(list(s.values())) | dict(self.pooled.get(name, {})) for name, s in self.scores.items()}

    @cached_property
    def differences(self) -> dict[tuple[str, str], dict[str, Estimate]]:
        """For each pair, the mean of the system's score less the other's, over the documents that both have."""
        scores = self.earlier | self.scores
        return {(system, other): _means(_gaps(scores[system], scores[other])) for system, other in self.pairs}


def _means(documents: Sequence[Mapping[str, float]]) -> dict[str, Estimate]:
    measures = dict.fromkeys(measure for scores in documents for measure in scores)
    return {m: mean_interval([scores[m] for scores in documents if m in scores]) for m in measures}


def _gaps(ours: Mapping[str, Mapping[str, float]], theirs: Mapping[str, Mapping[str, float]]) -> list[dict[str, float]]:
    shared = ((scores, theirs[document]) for document, scores in ours.items() if document in theirs)
    return [{measure: one[measure] - other[measure] for measure in one if measure in other} for one, other in shared]
