"""What every kind of tie offers: weights by chapter, and the passages behind them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from llmnet.annotations import Span

Tie = tuple[str, str]
"""Two character ids in alphabetical order."""

Weights = dict[Tie, int]

PASSAGE_LENGTH = 500


@dataclass(frozen=True, slots=True)
class Passage:
    """A stretch of text that adds `weight` to a tie. `marks` are the mentions or quotations to highlight."""

    start: int
    end: int
    chapter: int
    weight: int
    marks: tuple[Span, ...] = ()


class Ties(Protocol):
    """The ties of one book."""

    @property
    def by_chapter(self) -> Mapping[int, Weights]:
        """The weights in each chapter that has any."""

    def passages(self, first: str, second: str) -> list[Passage]:
        """The passages behind the tie between two character ids, in text order. Their weights add up to the tie's."""


def tie(first: str, second: str) -> Tie:
    """The key of two character ids in `Weights`."""
    return (first, second) if first < second else (second, first)


def total(parts: Iterable[Weights]) -> Weights:
    """The sum of several sets of weights, the heaviest tie first."""
    weights: Counter[Tie] = Counter()
    for part in parts:
        weights.update(part)
    return dict(sorted(weights.items(), key=lambda item: (-item[1], item[0])))


def joined(passages: Iterable[Passage], gap: int = 0) -> list[Passage]:
    """Passages in text order. Those that overlap are made one, as are those within `gap` while that stays short."""
    runs: list[list[Passage]] = []
    start = end = 0
    for passage in passages:
        near = runs and passage.chapter == runs[-1][0].chapter and passage.start <= end + gap
        if near and (passage.start < end or passage.end - start <= PASSAGE_LENGTH):
            runs[-1].append(passage)
            end = max(end, passage.end)
        else:
            runs.append([passage])
            start, end = passage.start, passage.end
    return [
        run[0]
        if len(run) == 1
        else Passage(
            min(part.start for part in run),
            max(part.end for part in run),
            run[0].chapter,
            sum(part.weight for part in run),
            tuple(sorted({mark for part in run for mark in part.marks})),
        )
        for run in runs
    ]
