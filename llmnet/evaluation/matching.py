"""One-to-one matchings of the highest total gain."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import networkx as nx
import numpy as np

Gains = Mapping[tuple[int, int], float]
"""What each (row, column) pair earns, always above zero. Other pairs cannot be matched."""

_TOLERANCE = 1e-13


def best_matching(gains: Gains) -> dict[int, int]:
    """A column for each row that gets one, for the highest total gain.

    >>> best_matching({(0, 0): 3, (0, 1): 2, (1, 0): 2})
    {0: 1, 1: 0}
    """
    return {row: column for part in independent_parts(gains) for row, column in _solve(part).items()}


def best_total(gains: Gains) -> float:
    """The total gain of a best matching."""
    return sum(gains[pair] for pair in best_matching(gains).items())


def independent_parts(gains: Gains) -> list[Gains]:
    """The gains in groups that share no row and no column, so that memory follows the pairs and not their square."""
    joined = nx.utils.UnionFind()
    for row, column in gains:
        joined.union(row, ~column)
    parts: dict[int, dict[tuple[int, int], float]] = defaultdict(dict)
    for pair in sorted(gains):
        parts[joined[pair[0]]][pair] = gains[pair]
    return list(parts.values())


def tied_matchings(gains: Gains) -> Iterator[dict[int, int]]:
    """Every best matching, starting with the one that gives the lowest rows the lowest columns."""
    target = best_total(gains) * (1 - _TOLERANCE)

    def next_steps(chosen: dict[int, int], free: Gains) -> Iterator[tuple[dict[int, int], Gains]]:
        row = min(free)[0]
        for column in [*sorted(c for r, c in free if r == row), None]:
            rest = {(r, c): gain for (r, c), gain in free.items() if r != row and c != column}
            extended = chosen if column is None else chosen | {row: column}
            if sum(gains[pair] for pair in extended.items()) + best_total(rest) >= target:
                yield extended, rest

    stack = [next_steps({}, gains)]
    while stack:
        if (step := next(stack[-1], None)) is None:
            stack.pop()
        elif step[1]:
            stack.append(next_steps(*step))
        else:
            yield step[0]


def _solve(gains: Gains) -> dict[int, int]:
    from scipy.optimize import linear_sum_assignment

    if len(gains) == 1:
        return dict(list(gains))
    rows, row_of = np.unique([row for row, _ in gains], return_inverse=True)
    columns, column_of = np.unique([column for _, column in gains], return_inverse=True)
    table = np.zeros((len(rows), len(columns)))
    table[row_of, column_of] = list(gains.values())
    chosen = zip(*linear_sum_assignment(table, maximize=True), strict=True)
    return {int(rows[r]): int(columns[c]) for r, c in chosen if table[r, c] > 0}
