"""What the way two names are used says about whether they are one person's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from llmnet.cast.uses import Use
from llmnet.text.document import Indices

NEAR = 150
"""Tokens within which two uses belong to one scene."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """Of the rarer name's uses: those `near` the other, those `linked` to it by a chain, and those in one clause.

    One person's two names rarely stand `together` in a clause, while those of two people in a scene often do.
    """

    near: int
    linked: int
    together: int

    @property
    def odds(self) -> float:
        """The log of the odds for one person, roughly."""
        chains = 0.7 * self.linked - 0.3 * (self.near - self.linked)
        clauses = 0.15 * (self.near - self.together) - 1.3 * self.together
        return (chains + clauses) / max(1.0, self.near / 12) ** 0.7


class Usage:
    """The uses of all names as arrays. A set of uses is a sorted array of their indices."""

    def __init__(self, uses: Sequence[Use]) -> None:
        self.tokens = np.array([use.token for use in uses], dtype=np.int64)
        self._clauses = np.array([use.clause for use in uses])
        self._chains = np.array([np.nan if use.chain is None else use.chain for use in uses])

    def _neighbours(self, some: Indices, others: Indices) -> Indices:
        return others[np.clip(np.searchsorted(others, some)[:, None] + np.arange(-2, 2), 0, len(others) - 1)]

    def distances(self, some: Indices, others: Indices) -> np.ndarray:
        """The tokens from each of `some` to the nearest of `others`. One that follows it counts as farther."""
        neighbours = self._neighbours(some, others)
        offsets = self.tokens[some, None] - self.tokens[neighbours]
        distances = np.where(offsets >= 0, offsets, -3 * offsets) + 1
        return np.where(self._chains[some, None] == self._chains[neighbours], distances / 4, distances).min(axis=1)

    def compare(self, one: Indices, other: Indices) -> Evidence:
        """The evidence on two sets of uses."""
        some, others = sorted((one, other), key=len)
        neighbours = self._neighbours(some, others)
        linked = (self._chains[some, None] == self._chains[neighbours]).any(axis=1)
        near = (np.abs(self.tokens[some, None] - self.tokens[neighbours]) <= NEAR).any(axis=1)
        together = (self._clauses[some, None] == self._clauses[neighbours]).any(axis=1)
        return Evidence(int((near | linked).sum()), int(linked.sum()), int((together & ~linked).sum()))
