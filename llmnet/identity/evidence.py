"""What the way two names are used says about whether they are one person's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from llmnet.identity.uses import Use
from llmnet.text.document import Indices

NEAR = 150
"""Tokens within which two uses belong to one scene."""
CLAUSE = 30
"""Tokens beyond which two uses in one long sentence no longer stand together."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """Counts of how two names, or sets of names, are used."""

    near: int
    """The rarer name's uses that are in a scene with the other."""
    linked: int
    """Those of them that share a chain with the other."""
    together: int
    """Those that share a clause with it, as two people's names often do and one person's two names rarely."""
    answered: int
    """How often one name is called and the other's bearer answers."""
    spoken: int
    """How often the bearer of one name says the other, or talks with its bearer."""

    @property
    def against(self) -> int:
        return self.together + self.spoken

    @property
    def odds(self) -> float:
        """The log of the odds for one person, roughly. Scenes are not independent, so many count for less."""
        scenes = 0.25 * self.linked + 0.12 * (self.near - self.together)
        total = scenes + 0.9 * self.answered - 1.6 * self.together - 1.3 * self.spoken
        return total / max(1.0, self.near / 12) ** 0.7


class Usage:
    """The uses of all names as arrays. A set of uses is a sorted array of their indices."""

    def __init__(self, uses: Sequence[Use]) -> None:
        self.tokens = np.array([use.token for use in uses], dtype=np.int64)
        self._clauses = np.array([use.clause for use in uses])
        self._chains = np.array([np.nan if use.chain is None else use.chain for use in uses])
        self._speakers = np.array([use.speaker for use in uses])
        self._spoken = np.array([use.spoken for use in uses])
        self._partners = np.array([use.partner for use in uses])
        self._hearers = np.array([use.hearer for use in uses])

    def _neighbours(self, some: Indices, others: Indices) -> Indices:
        return others[np.clip(np.searchsorted(others, some)[:, None] + np.arange(-2, 2), 0, len(others) - 1)]

    def spoken_share(self, some: Indices) -> float:
        """The share of the uses that stand in quotations."""
        return float(self._spoken[some].mean())

    def untold(self, some: Indices) -> bool:
        """Whether a name is often spoken but hardly ever narrated, as a narrator's own names are."""
        return len(some) >= 10 and self.spoken_share(some) > 0.9

    def distances(self, some: Indices, others: Indices) -> np.ndarray:
        """The tokens from each of `some` to the nearest of `others`. One that follows it counts as farther."""
        neighbours = self._neighbours(some, others)
        offsets = self.tokens[some, None] - self.tokens[neighbours]
        distances = np.where(offsets >= 0, offsets, -3 * offsets) + 1
        distances = np.where(self._chains[some, None] == self._chains[neighbours], distances / 4, distances).min(axis=1)
        return np.select(
            [_among(self._hearers[some], others), _among(self._speakers[some], others)], [1, 1e9], distances
        )

    def compare(self, one: Indices, other: Indices) -> Evidence:
        """The evidence on two sets of uses."""
        some, others = sorted((one, other), key=len)
        neighbours = self._neighbours(some, others)
        linked = (self._chains[some, None] == self._chains[neighbours]).any(axis=1)
        distances = np.abs(self.tokens[some, None] - self.tokens[neighbours])
        near = (distances <= NEAR).any(axis=1)
        together = ((self._clauses[some, None] == self._clauses[neighbours]) & (distances <= CLAUSE)).any(axis=1)
        answered, said, exchanged = (
            int(_among(voices[one], other).sum() + _among(voices[other], one).sum())
            for voices in (self._hearers, self._speakers, self._partners)
        )
        return Evidence(
            int((near | linked).sum()), int(linked.sum()), int((together & ~linked).sum()), answered, said + exchanged
        )


def _among(values: Indices, members: Indices) -> np.ndarray:
    return members[np.minimum(np.searchsorted(members, values), len(members) - 1)] == values
