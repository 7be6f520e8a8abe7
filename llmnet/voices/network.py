"""The small network that scores candidates, and the chain of turns above it.

Training runs these same functions on torch's tensors, with `xp` set to torch.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

Array = Any
"""An array of numpy or a tensor of torch."""
Weights = Mapping[str, Array]

MOVES = ("goes on", "answers", "same speaker", "hearer speaks", "speaker hears", "same hearer", "new pair")
"""How the speaker and addressee of an utterance can follow from those of the one before."""
NEIGHBOURS = (-3, -2, -1, 1, 2, 3)
_REVERSED = [0, 1, 2, 4, 3, 5, 6]


def is_valid(candidates: Array, xp: Any = np) -> Array:
    """Whether each candidate is not a filler."""
    return (candidates > 0) | (xp.arange(candidates.shape[-1]) == 0)


def _from_neighbours(notes: Array, candidates: Array, xp: Any) -> Array:
    """For each candidate, a share of the notes on the same person in each of the `NEIGHBOURS` along the first axis."""
    size, parts = notes.shape[-1] // len(NEIGHBOURS), []
    places = xp.arange(len(notes))
    for number, step in enumerate(NEIGHBOURS):
        others = (places + step).clip(min=0, max=len(notes) - 1)
        same = candidates[..., :, None] == candidates[others][..., None, :]
        same[others != places + step] = False
        parts.append(xp.asarray(same, dtype=notes.dtype) @ notes[others, ..., number * size : (number + 1) * size])
    return xp.concatenate(parts, axis=-1)


def scores(
    weights: Weights,
    shared: Array,
    own: Array,
    candidates: Array,
    xp: Any = np,
    drop: Callable[[Array], Array] = lambda values: values,
) -> Array:
    """The logits of each candidate. The second layer also sees the sum of all the item's candidates (a deep set).

    The items are a sequence along the first axis, and it sees the same person in the neighbouring items too.
    """

    def times(values: Array, name: str) -> Array:
        return (values.reshape(-1, values.shape[-1]) @ weights[name]).reshape(*values.shape[:-1], -1)

    valid = is_valid(candidates, xp)
    first = times(own, "own") + (times(shared, "shared") + weights["bias"])[..., None, :]
    first = drop(first.clip(min=0)) * valid[..., None]
    second = times(first, "second") + (times(first.mean(-2), "context") + weights["second bias"])[..., None, :]
    second = second + times(_from_neighbours(times(first, "notes"), candidates, xp), "neighbours")
    return times(drop(second.clip(min=0)), "out") + times(own, "direct")


def softmax(logits: Array, valid: Array, xp: Any = np) -> Array:
    """Probabilities along the last axis."""
    logits = xp.where(valid, logits, -1e4)
    odds = xp.exp(logits - xp.amax(logits, -1)[..., None])
    return odds / odds.sum(-1)[..., None]


def move_odds(weights: Weights, shared: Array, xp: Any = np) -> Array:
    """The odds of each of the `MOVES` into each utterance."""
    hidden = (shared @ weights["move"] + weights["move bias"]).clip(min=0)
    return xp.exp((hidden @ weights["move out"] + weights["move prior"]).clip(min=-12, max=12))


def _advance(pairs: Array, same: Array, odds: Array) -> Array:
    """Carry the probabilities of (speaker, addressee) pairs over to the candidates of a neighbouring utterance."""
    kept = same.mT @ pairs @ same
    spoke, heard = pairs.sum(-1)[:, None] @ same, pairs.sum(-2)[:, None] @ same
    speakers, hearers = odds[2] * spoke + odds[3] * heard, odds[4] * spoke + odds[5] * heard + odds[6]
    return odds[0] * kept + odds[1] * kept.mT + speakers.mT + hearers


def _normalised(pairs: Array) -> Array:
    return pairs / pairs.sum((-1, -2))[..., None, None]


def take_turns(speakers: Array, addressees: Array, candidates: Array, odds: Array, xp: Any = np) -> tuple[Array, Array]:
    """Each utterance's speaker and addressee given all the others, by the forward-backward algorithm.

    This is a linear-chain conditional random field whose states are pairs of candidates. The first two axes of every
    array are the utterance and the chain; candidate 0, who is no character, alone can be both members of a pair.
    """
    length, width = len(candidates), candidates.shape[-1]
    first = xp.arange(width) == 0
    valid = is_valid(candidates, xp)
    allowed = (xp.eye(width) == 0) | first
    own = (speakers[..., :, None] + 1e-9) * (addressees[..., None, :] + 1e-9)
    own = own * (allowed & valid[..., :, None] & valid[..., None, :])
    same = (candidates[:-1, :, :, None] == candidates[1:, :, None, :]) & valid[:-1, :, :, None] & valid[1:, :, None, :]
    same = list(xp.asarray(same, dtype=own.dtype))
    odds = odds.mT[..., None, None]
    into, out_of, each = list(odds), list(odds[:, _REVERSED]), list(own)
    forward, backward = [_normalised(each[0])], [xp.ones_like(each[0])]
    for step in range(1, length):
        forward.append(_normalised(_advance(forward[-1], same[step - 1], into[step]) * each[step]))
        back = length - step
        backward.append(_advance(_normalised(backward[-1] * each[back]), same[back - 1].mT, out_of[back]))
    pairs = _normalised(xp.stack(forward) * xp.stack(backward[::-1]))
    return pairs.sum(-1), pairs.sum(-2)
