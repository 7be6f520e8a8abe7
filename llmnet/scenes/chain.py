"""A linear-chain conditional random field over the sites. The story stays where it is, unless something moves it.

From one scene to the next it stays, moves within its town, or moves anywhere. State 0 is no site: the place is unknown.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from llmnet.places.model import LEVELS
from llmnet.scenes.sites import Sites
from llmnet.scenes.whereabouts import Setting, Table, Tables
from llmnet.text.document import Indices

KNOWN = 0.15
"""Below this probability for every site, a scene's place is unknown."""
NARROWER = 0.5
"""The share of a site's probability from which one inside it is named instead."""

_WORTH = np.array([{"region": 0.35, "country": 0.2, "other": 0.7}.get(level, 1.0) for level in LEVELS])
"""What it is worth to be right at each level: a county says less than a town."""


class Marginals(NamedTuple):
    """By scene and state, the probability of being there, of moving there within the town, and from anywhere."""

    probability: np.ndarray
    log_partition: float


def forward_backward(scores: np.ndarray, neighbours: np.ndarray) -> Marginals:
    """The marginals of a batch of chains, with the shape of `scores`: (3, scenes, chains, states).

    The scores are those of being in a state, of moving to it from one of its `neighbours`, and of moving to it from
    anywhere. Staying scores 0. `neighbours` has the shape (chains, states, states).
    """
    being, near, far = np.exp(np.clip(scores, -40, 40), dtype=float)
    reached, forward = np.zeros((3, *being.shape)), np.full(being.shape[1:], 1 / being.shape[-1])
    totals = np.zeros((*being.shape[:2], 1))
    for at in range(len(being)):
        reached[1, at], reached[2, at] = (forward[:, None] @ neighbours)[:, 0] * near[at], far[at]
        reached[0, at] = (forward if at else 0) + reached[1, at] + far[at]
        forward = reached[0, at] * being[at]
        totals[at] = forward.sum(axis=1, keepdims=True)
        forward /= totals[at]
    backward = np.ones(being.shape[1:])
    for at in reversed(range(len(being))):
        backward *= being[at] / totals[at]
        reached[:, at] *= backward
        moved = (neighbours @ (backward * near[at])[..., None])[..., 0]
        backward = backward + moved + (backward * far[at]).sum(axis=1, keepdims=True)
    return Marginals(reached, float(np.log(totals).sum()))


def neighbours_of(sites: Sites) -> np.ndarray:
    """For each two states, 1 if they are in one town."""
    near = sites.in_town.astype(np.float32)
    return np.pad(near @ near.T > 0, (1, 0)).astype(float)


@dataclass(frozen=True, eq=False)
class Chain:
    """Three weights for each feature of a site, and for each of a `Setting`'s gates: see `forward_backward`."""

    names: NDArray[np.str_]
    weights: NDArray[np.float32]
    gates: NDArray[np.float32]

    def scores(self, tables: Tables, gates: np.ndarray, sites: int) -> np.ndarray:
        """The scores of one chain."""
        weights = dict(zip(self.names.tolist(), self.weights, strict=True))
        scores = np.repeat((gates @ self.gates).T[..., None], sites + 1, axis=2)
        for name, table in tables:
            for row, weight in zip(scores, weights[name], strict=True):
                row[:, 1:] += weight * table
        return scores

    def save(self, path: Path) -> None:
        """Write the arrays to an `.npz` file."""
        np.savez_compressed(path, **vars(self))


def load_chain(path: Path) -> Chain:
    """The model in a file that `Chain.save` wrote."""
    with np.load(path) as arrays:
        return Chain(**arrays)


def probabilities(scores: np.ndarray, setting: Setting, given: Table | None = None) -> Table:
    """The probability of each site. A scene with a site in `given` is there, or somewhere inside it."""
    sites = setting.sites
    scores[0, :, 1:] -= 15 * ~setting.usable
    if given is not None:
        allowed = np.pad(given @ sites.inside.T, ((0, 0), (1, 0)))
        scores[0] = np.where(
            allowed.any(axis=1, keepdims=True), np.where(allowed > 0, np.maximum(scores[0], -10), -40), scores[0]
        )
    return forward_backward(scores[:, :, None], neighbours_of(sites)[None]).probability[0, :, 0, 1:].astype(np.float32)


def best_sites(sites: Sites, probability: Table) -> Indices:
    """For each scene, the site that is worth most, or the smallest likely one inside it, or else -1."""
    within, rows = probability @ sites.inside, np.arange(len(probability))
    best = (within * _WORTH[sites.level]).argmax(axis=1)
    chance = within[rows, best]
    narrower = sites.inside.T[best] & (within >= NARROWER * chance[:, None])
    best = np.where(narrower, sites.inside.sum(axis=1) + within, 0).argmax(axis=1)
    is_known = (chance >= KNOWN) & (probability.sum(axis=1) >= 0.4)
    if not is_known.any():  # A short story says little of where it is: take a town that has no rival.
        is_town = sites.level[best] == LEVELS.index("town")
        is_known = is_town & (within[rows, best] >= np.maximum(0.75 * probability.sum(axis=1), 0.1))
    return np.where(is_known, best, -1)
