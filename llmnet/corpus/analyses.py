"""Comparisons across books: means of each book's own comparison, with intervals that resample whole books."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from llmnet.corpus.measures import Comparison, Means
from llmnet.evaluation.intervals import RESAMPLES, Estimate

MIN_BOOKS = 5
"""With fewer books, resampling says too little for an interval."""
ALL_BOOKS, NO_VALUE = "(all books)", "(blank)"
LABELS = {"protagonist": "protagonists", "others": "others", "female": "women", "male": "men"}


@dataclass(frozen=True)
class Finding:
    """One comparison in one group of books. `differences` holds first minus second, by book."""

    comparison: Comparison
    group: str
    differences: Mapping[str, float]
    first: Estimate | None = None
    second: Estimate | None = None
    difference: Estimate | None = None

    @property
    def has_interval(self) -> bool:
        return len(self.differences) >= MIN_BOOKS

    @property
    def verdict(self) -> str:
        """What the interval of the difference allows one to say."""
        if not self.difference or not self.has_interval:
            return "too few books"
        if self.difference.low <= 0 <= self.difference.high:
            return "no clear difference"
        return f"higher for {LABELS[self.comparison.first if self.difference.low > 0 else self.comparison.second]}"

    def bounds(self, estimate: Estimate | None) -> tuple[float | None, float | None, float | None]:
        """One of the estimates as its value, low and high, each None where there are too few books for it."""
        return bounds(estimate)


def bounds(estimate: Estimate | None) -> tuple[float | None, float | None, float | None]:
    """An estimate's value, low and high, each None where there are too few books for it."""
    if estimate is None:
        return None, None, None
    if estimate.count < MIN_BOOKS:
        return estimate.value, None, None
    return estimate.value, estimate.low, estimate.high


def analyse(measured: Mapping[str, Mapping[Comparison, Means]], groups: Mapping[str, str]) -> tuple[Finding, ...]:
    """Every comparison over all the `measured` books, then within each group. `groups` is empty, or has each book's."""
    sets = book_sets(list(measured), groups)
    return tuple(
        _finding(comparison, group, {book: means for book in books if (means := measured[book][comparison])})
        for comparison in next(iter(measured.values()), ())
        for group, books in sets
    )


def book_sets(books: Sequence[str], groups: Mapping[str, str]) -> list[tuple[str, Sequence[str]]]:
    """All the books, and then those of each group, under its name."""
    members: dict[str, list[str]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for book in books if groups else ():
        members[spellings.setdefault(_same_group(groups[book]), groups[book] or NO_VALUE)].append(book)
    return [(ALL_BOOKS, books), *sorted(members.items(), key=lambda item: _order(item[0]))]


def _same_group(value: str) -> str:
    """`Female` and `female.` are one group, and so are `1850` and `1850.0`."""
    return re.sub(r"(?<=\d)\.0+$|\.$", "", unicodedata.normalize("NFKC", value).casefold())


def _order(group: str) -> tuple[bool, int, str]:
    return group == NO_VALUE, len(group) if group.isdecimal() else 1 << 30, group.casefold()


def _finding(comparison: Comparison, group: str, means: Mapping[str, Sequence[float]]) -> Finding:
    differences = {book: first - second for book, (first, second) in means.items()}
    if not means:
        return Finding(comparison, group, differences)
    return Finding(comparison, group, differences, *estimate_means([(*means[b], differences[b]) for b in means]))


def estimate_means(books: Sequence[Sequence[float]]) -> list[Estimate]:
    """Each column's mean, with a seeded 95% interval from resampling the rows.

    Plain percentiles are too narrow for the handful of books that a group may have, so they are moved outwards to
    where Student's t would put them: the expanded percentile interval.
    """
    from scipy.special import ndtr, stdtrit

    values, count = np.array(books), len(books)
    tail = ndtr(np.sqrt(count / (count - 1)) * stdtrit(count - 1, 0.025)) if count > 1 else 0
    draw = np.random.default_rng(0).integers
    resampled = np.concatenate([values[draw(count, size=(100, count))].mean(axis=1) for _ in range(RESAMPLES // 100)])
    low, high = np.quantile(resampled, [tail, 1 - tail], axis=0).round(9).tolist()
    return [Estimate(*figures, count) for figures in zip(values.mean(axis=0).tolist(), low, high, strict=True)]
