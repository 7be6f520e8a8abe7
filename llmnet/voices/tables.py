"""Sparse tables of beliefs, with a column for each person, and the features that are read from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from llmnet.text.document import Indices
from llmnet.voices.network import is_valid

Feature = Callable[[Indices, Indices], list[np.ndarray]]
"""Gives some columns of numbers, for some items and a row of candidates for each."""

SCALES = (15.0, 80.0, 500.0, 4000.0)
"""The distances in tokens over which a mention fades from the scene."""
_FAINT = 0.02


def table(rows: ArrayLike, columns: ArrayLike, values: ArrayLike, shape: tuple[int, int]) -> csr_array:
    """A sparse table. Values for the same cell add up."""
    rows, columns, values = (array.ravel() for array in np.broadcast_arrays(rows, columns, values))
    kept = values != 0
    return csr_array((values[kept], (rows[kept].astype(np.int64), columns[kept].astype(np.int64))), shape, np.float32)


def listed(cells: Sequence[tuple[int, int, float]], shape: tuple[int, int]) -> csr_array:
    """The table with some rows, columns and values."""
    rows, columns, values = np.array(cells).reshape(-1, 3).T
    return table(rows, columns, values, shape)


def picked(beliefs: csr_array, sources: Indices, weights: ArrayLike = 1.0) -> csr_array:
    """Rows of a table, each with a weight. A row beyond either end is empty."""
    weights = np.multiply(weights, (sources >= 0) & (sources < beliefs.shape[0]))
    return table(np.arange(len(sources)), sources, weights, (len(sources), beliefs.shape[0])) @ beliefs


def pooled(beliefs: csr_array, groups: Indices, weights: ArrayLike, size: int) -> csr_array:
    """The weighted sum of the rows in each of `size` groups. Rows of any other group are left out."""
    weights = np.multiply(weights, (groups >= 0) & (groups < size))
    return table(groups, np.arange(len(groups)), weights, (size, len(groups))) @ beliefs


def weighted(beliefs: csr_array, weights: ArrayLike) -> csr_array:
    """A table with each row multiplied by a weight."""
    return picked(beliefs, np.arange(beliefs.shape[0]), weights)


def elsewhere(beliefs: csr_array, keys: Indices, weights: np.ndarray) -> csr_array:
    """For each row, who is meant by the other rows with its key, as shares that a few such rows cannot fill."""
    _, groups = np.unique(keys, return_inverse=True)
    total = pruned(pooled(beliefs, groups, weights, len(keys)), 5)
    others = (picked(total, groups, weights) - weighted(beliefs, weights)).maximum(0)
    return weighted(others, 1 / (1 + np.bincount(groups, weights)[groups]))


def ranked(scores: csr_array, width: int) -> tuple[Indices, np.ndarray]:
    """The columns and values of each row's largest cells, best first, filled up with zeros."""
    cells = scores.tocoo()
    order = np.argsort(cells.row - cells.data.astype(np.float64) / (2 * cells.data.max(initial=1)), kind="stable")
    rows = cells.row[order]
    rank = np.arange(len(order)) - rows.searchsorted(np.arange(scores.shape[0]))[rows]
    kept = (rank < width) & (cells.data[order] > 0)
    columns, values = np.zeros((scores.shape[0], width), np.int64), np.zeros((scores.shape[0], width), np.float32)
    columns[rows[kept], rank[kept]], values[rows[kept], rank[kept]] = cells.col[order[kept]], cells.data[order[kept]]
    return columns, values


def spread(columns: Indices, values: np.ndarray, width: int, least: float = _FAINT) -> csr_array:
    """The table with some values in some columns of each row, less the faint ones."""
    return table(np.arange(len(columns))[:, None], columns, values * (values > least), (len(columns), width))


def pruned(scores: csr_array, width: int) -> csr_array:
    """A table with only the largest cells of each row."""
    return spread(*ranked(scores, width), scores.shape[1], 0)


def on_scene(beliefs: csr_array, tokens: Indices, places: Indices, width: int) -> csr_array:
    """For each of some places, how much the people most mentioned around it are so, by nearness."""
    scene = csr_array((len(places), beliefs.shape[1]), dtype=np.float32)
    for length, weight in ((60, 1.0), (400, 0.15), (4000, 0.004)):
        size = int(max(tokens.max(initial=0), places.max(initial=0))) // length + 1
        own, bins = pooled(beliefs, tokens // length, weight, size), np.arange(size)
        around = pruned(own + picked(own, bins - 1, 0.8) + picked(own, bins + 1, 0.4), width)
        scene += picked(around.sqrt(), places // length)
    return scene


def cell(beliefs: csr_array, *, sharp: bool = False) -> Feature:
    """Each candidate's value in the item's row and, if `sharp`, its logarithm too."""

    def read(items: Indices, candidates: Indices) -> list[np.ndarray]:
        values = beliefs[np.repeat(items, candidates.shape[1]), candidates.ravel()].reshape(candidates.shape)
        return [np.minimum(values, 2), np.log1p(50 * values) / 4] if sharp else [np.minimum(values, 2)]

    return read


def trait(of_person: np.ndarray, of_item: np.ndarray | None = None) -> Feature:
    """A number for each person, multiplied by one for each item."""
    return lambda items, candidates: [of_person[candidates] * (1 if of_item is None else of_item[items, None])]


def presence(beliefs: csr_array, tokens: Indices, starts: Indices, ends: Indices) -> Feature:
    """Each candidate's mentions before an item's start and from its end on, fading at each of the `SCALES`."""
    cells = beliefs.tocoo()
    # All people lie on one line, so far apart that nothing carries over from one to the next.
    apart = max(tokens.max(initial=0), ends.max(initial=0)) + 30 * SCALES[-1]
    kept = cells.data > _FAINT
    places = cells.col[kept] * apart + tokens[cells.row[kept]]
    order = np.argsort(places, kind="stable")
    line = np.concatenate([[-apart], places[order], [(beliefs.shape[1] + 1) * apart]])
    weights = np.log(np.concatenate([[1], cells.data[kept][order], [1]]))
    sums = [
        (
            (np.logaddexp.accumulate(weights + line / scale) - line / scale).astype(np.float32),
            (np.logaddexp.accumulate((weights - line / scale)[::-1])[::-1] + line / scale).astype(np.float32),
        )
        for scale in SCALES
    ]

    def read(items: Indices, candidates: Indices) -> list[np.ndarray]:
        start, end = candidates * apart + starts[items, None], candidates * apart + ends[items, None]
        last, following = line.searchsorted(start) - 1, line.searchsorted(end)
        since, until = (start - line[last]).astype(np.float32), (line[following] - end).astype(np.float32)
        return [
            np.log1p(3 * np.exp(np.maximum(total[event] - gap / scale, -20))) / 2
            for scale, (before, after) in zip(SCALES, sums, strict=True)
            for total, event, gap in ((before, last, since), (after, following, until))
        ]

    return read


@dataclass(frozen=True, eq=False)
class Question:
    """Which of some people each of some items means. The first candidate, and any filler, is the roster's first row.

    `shared` describes the items, and `own` each candidate for an item.
    """

    candidates: Indices
    shared: Mapping[str, np.ndarray]
    own: Mapping[str, Feature]

    @property
    def valid(self) -> np.ndarray:
        """Whether each candidate is not a filler."""
        return is_valid(self.candidates)

    def arrays(self, items: Indices) -> tuple[np.ndarray, np.ndarray]:
        """For some items, the features by item and those by item and candidate."""
        candidates = self.candidates[items]
        own = np.stack([c for feature in self.own.values() for c in feature(items, candidates)], dtype=np.float32)
        shared = np.stack([column[items] for column in self.shared.values()], axis=1, dtype=np.float32)
        return shared, np.moveaxis(own, 0, -1)


def shortlist(scores: csr_array, width: int) -> Indices:
    """For each row, the roster's first row and then the people with the best scores."""
    people, values = ranked(scores[:, 1:], width - 1)
    return np.pad((people + 1) * (values > 0), ((0, 0), (1, 0)))
