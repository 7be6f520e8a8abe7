"""Fits the conditional random fields of where scenes are, by the marginal likelihood of each labelled point."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from llmnet.scenes.chain import Chain, forward_backward, neighbours_of, probabilities
from llmnet.scenes.fitted import Locator
from llmnet.scenes.story import holding
from llmnet.scenes.whereabouts import Setting, Table
from llmnet.training.scenes.novels import Novel

_SCENES, _STATES = 100, 36
"""Novels are cut into chains of this many scenes, each over its likeliest states, so that all run as one batch."""
_DOUBT = 0.03
"""Added to the probability of each label, so that one which the text cannot show costs little."""
_NUDGE = 1e-4
_PENALTY = 16.0
_GATE_SCALE = 4.0
_LASTING = """
    firm_in_book uses_in_book firm_share alone outnumbered house town region country is_home is_real
    is_site
    """.split()
_PRIOR = {
    "arrives": (1, 0, 1),
    "went": (0.7, 0, 0.7),
    "stays": (0.5, 0, 0.5),
    "firm": (0.4, 0, 0.5),
    "firm_and_rare": (1.2, 0, 1.2),
    "country": (0, 0, 0.5),
    "region": (0, 0, 0.5),
    "real_own": (0.3, 0.5, 1),
    "opens": (0.5, 0, 0.5),
    "leaves": (0.5, 0, 0),
    "said_here": (0.3, 0, 0),
    "households": (1.5, 0.5, 0.5),
    "firm_in_book": (0, 0.2, 0.2),
}
"""What the weights are pulled towards, as a reader would guess them. The labels are too few to start from nothing."""
_NO_STAY = ["unreal", "said", "said_own", "planned"]
"""Talk and thoughts of a place can lead there, but keep nobody there."""
_AGAINST = ["leaves_1000_0"]


class _Batch(NamedTuple):
    """The first axes are scenes, chains and states."""

    features: np.ndarray
    gates: np.ndarray
    given: np.ndarray
    """What is known beforehand: the states that exist, and where a chain that starts in mid-book starts."""
    right: np.ndarray
    points: np.ndarray
    """How right each state is in each scene, and how many points say so."""
    neighbours: np.ndarray


def fit_locator(novels: Sequence[Novel], settings: Sequence[Setting]) -> Locator:
    """A chain that reads the text, and one that also reads its answers."""
    tables = [dict(setting.tables()) for setting in settings]
    first = _fit(novels, settings, tables)
    for own, setting in zip(tables, settings, strict=True):
        scores = first.scores(iter(own.items()), setting.gates(), len(setting.sites.ids))
        own.update(setting.later_tables(probabilities(scores, setting)))
    return Locator(first, _fit(novels, settings, tables))


def _fit(novels: Sequence[Novel], settings: Sequence[Setting], tables: Sequence[dict[str, Table]]) -> Chain:
    length = min(_SCENES, max(len(setting.starts) for setting in settings))
    chains = [chain for book in zip(novels, settings, tables, strict=True) for chain in _chains(*book, length)]
    parts = zip(zip(*chains, strict=True), (1, 1, 1, 1, 1, 0), strict=True)
    batch = _Batch(*(np.stack(part, axis=axis) for part, axis in parts))
    table, gates = (own.reshape(-1, own.shape[-1]) for own in (batch.features, batch.gates))
    count, scale = table.shape[1], np.maximum(table.std(axis=0), 0.15)
    table /= scale
    gates = gates * _GATE_SCALE
    start = np.zeros((count + gates.shape[1], 3))
    start[:count] = [_PRIOR.get(name, (0, 0, 0)) for name in tables[0]] * scale[:, None]
    start[count] = np.array([0, -3, -5]) / _GATE_SCALE
    bounds = [_bounds(name, kind) for name in tables[0] for kind in range(3)] + [(None, None)] * 3 * gates.shape[1]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, 3).astype(np.float32)
        scores = (table @ weights[:count]).T.reshape(3, *batch.right.shape).astype(float)
        scores += (gates @ weights[count:]).T.reshape(3, *batch.right.shape[:2], 1)
        scores[0] += batch.given
        free = forward_backward(scores, batch.neighbours).probability
        chance = (free[0] * batch.right).sum(axis=2) + _DOUBT
        # The gradient of a sum of marginals is their change when the scores are nudged by its coefficients.
        scores[0] += _NUDGE * batch.right * (batch.points / chance)[..., None]
        errors = ((free - forward_backward(scores, batch.neighbours).probability) / _NUDGE).astype(np.float32)
        gradient = np.hstack([errors.reshape(3, -1) @ table, errors.sum(axis=3).reshape(3, -1) @ gates]).T
        pull = (flat.reshape(-1, 3) - start) * np.where(np.arange(len(start)) < count, 4, 1)[:, None] * _PENALTY
        penalty = pull.ravel() @ (flat - start.ravel()) / 2
        return penalty - float((batch.points * np.log(chance)).sum()), (gradient + pull).ravel()

    fitted = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 40}).x
    weights = fitted.reshape(-1, 3).astype(np.float32)
    return Chain(np.array(list(tables[0])), weights[:count] / scale[:, None], weights[count:] * _GATE_SCALE)


def _bounds(name: str, kind: int) -> tuple[float | None, float | None]:
    """Evidence never counts against a site. What holds throughout the book weighs on a move, and not on a stay."""
    if name in _LASTING:
        return (0, 0) if kind == 0 and name != "is_site" else (None, None)
    if name == "households":
        return 0.15, None
    if name in _NO_STAY and kind == 0:
        return 0, 0
    return (None, 0) if name in _AGAINST else (0, None)


def _chains(novel: Novel, setting: Setting, tables: dict[str, Table], length: int) -> list[_Batch]:
    scenes, sites = len(setting.starts), len(setting.sites.ids)
    labels = np.zeros((scenes, sites + 1), np.float32)
    np.add.at(labels, holding(setting.starts, novel.points), novel.there)
    points = np.bincount(holding(setting.starts, novel.points), minlength=scenes)
    labels /= np.maximum(points, 1)[:, None]
    gates, neighbours, chains = setting.gates(), neighbours_of(setting.sites), []
    for start in np.linspace(0, max(scenes - length, 0), -(-scenes // length)).astype(int).tolist():
        rows = slice(start, start + length)
        hope = (tables["firm"] + tables["real"] / 2 + tables["at_home"] / 4)[rows].sum(axis=0) + tables["firm_in_book"]
        columns = np.argsort(-hope, kind="stable")
        columns = columns[setting.usable[columns]][: _STATES - 1]
        states = np.append(0, columns + 1)
        own = np.stack([np.broadcast_to(t, (scenes, sites))[rows][:, columns] for t in tables.values()], 2, dtype="f")
        given, known = np.zeros(own.shape[:1] + states.shape, np.float32), labels[rows][:, states]
        if start and len(earlier := np.flatnonzero(labels[: start + 1].any(axis=1))):
            given[0] = 5 * (labels[earlier[-1], states] - 1)
        short, few = (0, length - len(own)), (0, _STATES - len(states))
        chain = _Batch(
            np.pad(own, (short, (1, few[1]), (0, 0))),
            np.pad(gates[rows], (short, (0, 0)), "edge"),
            np.pad(np.pad(given, (short, (0, 0))), ((0, 0), few), constant_values=-30),
            np.pad(known, (short, few)),
            np.pad(points[rows], short),
            np.pad(neighbours[np.ix_(states, states)], few),
        )
        chains.append(chain)
    return chains
