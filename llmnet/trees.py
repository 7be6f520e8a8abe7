"""Gradient-boosted trees as plain arrays, so that a fitted model runs with numpy alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Features = Mapping[str, np.ndarray]
"""A column of finite numbers for each feature, by its name."""

_ROWS_AT_ONCE = 256


class Classifier(Protocol):
    """Anything that gives each row of features a probability."""

    def predict(self, features: Features) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Trees:
    """A binary classifier. Each tree is complete and stored level by level: node `n` has children `2n` and `2n + 1`.

    `feature` and `threshold` have a column for each inner node, counted from 1, and `value` one for each leaf. A row
    goes to the second child if its feature exceeds the threshold.
    """

    names: NDArray[np.str_]
    feature: NDArray[np.int16]
    threshold: NDArray[np.float32]
    value: NDArray[np.float32]

    def log_odds(self, features: Features) -> np.ndarray:
        """The sum of the trees for each row."""
        table = np.stack([features[name] for name in self.names], axis=1, dtype=np.float32)
        parts = [self._sum(table[at : at + _ROWS_AT_ONCE]) for at in range(0, len(table), _ROWS_AT_ONCE)]
        return np.concatenate([np.zeros(0), *parts])

    def predict(self, features: Features) -> np.ndarray:
        """The probability of each row."""
        return expit(self.log_odds(features))

    def _sum(self, table: np.ndarray) -> np.ndarray:
        count, leaves = self.value.shape
        trees, rows = np.arange(count) * leaves, np.arange(len(table))[:, None] * table.shape[1]
        node = np.ones((len(table), count), dtype=np.intp)
        for _ in range(leaves.bit_length() - 1):
            at = trees + node
            node = 2 * node + (table.take(rows + self.feature.take(at)) > self.threshold.take(at))
        return self.value.take(trees + node - leaves).sum(axis=1, dtype=np.float64)

    def save(self, path: Path) -> None:
        """Write the arrays to an `.npz` file."""
        np.savez_compressed(path, **vars(self))


@cache
def load_trees(path: Path) -> Trees:
    """The model in a file that `Trees.save` wrote."""
    with np.load(path) as arrays:
        return Trees(**arrays)
