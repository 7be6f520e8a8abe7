"""Seeded 95% bootstrap intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 5000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its interval, and the number of documents behind it."""

    value: float
    low: float
    high: float
    count: int

    def __str__(self) -> str:
        return f"{self.value:.2f}" + (f" [{self.low:.1f}, {self.high:.1f}]" if self.low < self.high else "")

    @property
    def signed(self) -> str:
        """As a difference, with a star if the interval excludes zero."""
        star = "*" if self.low > 0 or self.high < 0 else ""
        return f"{self.value:+.2f}" + (f" [{self.low:+.1f}, {self.high:+.1f}]{star}" if self.low < self.high else "")


@lru_cache(maxsize=8)
def resamples(count: int) -> NDArray[np.float64]:
    """One row for each resample with replacement: how often it drew each of `count` documents."""
    return np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES).astype(float)


def percentile_interval(value: float, resampled: NDArray[np.float64], count: int) -> Estimate:
    """A figure with the middle 95% of its values in the resamples."""
    low, high = np.percentile(resampled, [2.5, 97.5]).round(9).tolist()
    return Estimate(value, low, high, count)


def mean_interval(values: Sequence[float]) -> Estimate:
    """The mean of some documents' values.

    >>> print(mean_interval([40, 60]))
    50.00 [40.0, 60.0]
    """
    count = len(values)
    return percentile_interval(float(np.mean(values)), resamples(count) @ np.array(values) / count, count)


def pooled_shares(
    counts: Mapping[str, Mapping[str, Mapping[str, tuple[int, int]]]],
) -> tuple[dict[str, dict[str, dict[str, float]]], dict[str, dict[str, Estimate]]]:
    """From a part and a whole for each system, document and measure: the percentages, and those of the summed counts.

    >>> pooled_shares({"ours": {"a": {"recall": (1, 1)}, "b": {"recall": (0, 3)}}})[1]["ours"]["recall"].value
    25.0
    """
    scores = {
        system: {
            name: {m: 100 * part / whole for m, (part, whole) in its.items() if whole} for name, its in own.items()
        }
        for system, own in counts.items()
    }
    pooled: dict[str, dict[str, Estimate]] = {system: {} for system in counts}
    for system, own in counts.items():
        for measure in dict.fromkeys(measure for its in scores[system].values() for measure in its):
            table = np.array([its[measure] for its in own.values() if its[measure][1]])
            parts, wholes = (resamples(len(table)) @ table).T
            value = 100 * float(table[:, 0].sum() / table[:, 1].sum())
            pooled[system][measure] = percentile_interval(value, 100 * parts / wholes, len(table))
    return scores, pooled
