"""Fits the choice of each letter's writer and addressee."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from llmnet.training.voices.novels import Novel
from llmnet.voices.book import Book
from llmnet.voices.mentions import NOBODY
from llmnet.voices.network import Weights
from llmnet.voices.pronouns import inherited
from llmnet.voices.writers import ROUNDS, Letters, Tables, answer

PENALTY = 1.5
PRIORS = {
    "signs": (6, -2), "is greeted": (-3, 5), "named first": (3, 0), "named inside": (-1.5, -1),
    "is that relative": (3, 0), "is greeted as that relative": (0, 2), "closing agrees": (1.5, 0),
    "greeting agrees": (0, 1.5), "nobody, and an unknown signature": (2, 0), "is absent": (-5, -5),
    "nobody, and an unknown greeting": (0, 1.5),
    "from, just before": (2, -1), "from, before": (3, -1), "owner, just before": (2, 0), "owner, before": (2, 0),
    "writer, just before": (3, -1), "writer, before": (1, 0), "sender, after": (1, 0),
    "to, just before": (-2, 2), "reader, just before": (-1, 2), "reader, before": (-1, 1),
    "actor, just before, in writing": (2, -1), "actor, just before": (-1, 1),
    "writer of another piece": (3, -1), "addressee of another piece": (-1, 3),
    "addressee of the last letter": (1, 0), "writer of the last letter": (0, 1),
    "addressee": (-1, 0), "writer": (0, -1),
}  # fmt: skip
"""The weights, for the writer and the addressee, that the penalty draws towards. Labelled letters are few, and most of
their novels are read by names alone, so that they show nothing of "her mother's letter".
"""
_UNLABELLED = -1


class Written(NamedTuple):
    """A novel's letters as they were found, their first features, and the rows of their writers and addressees."""

    letters: Letters
    tables: Tables
    truth: np.ndarray


def written_in(novel: Novel, book: Book) -> Iterator[Written]:
    """The letters of a novel, if any were found. Someone whom the reader never found counts as nobody."""
    if book.outer.is_letter.any():
        letters = Letters(book)
        truth = np.full((2, len(letters.rows)), _UNLABELLED)
        for (start, end), inset in novel.insets:
            held = np.flatnonzero((letters.starts < end) & (letters.ends > start))[:2]
            for role, person in enumerate((inset.voice, inset.addressee)):
                truth[role, held] = _UNLABELLED if person == "unsure" else book.mentions.row.get(person, NOBODY)
        yield Written(letters, letters.first_tables(inherited(book)), truth)


def _fit_logit(
    values: Sequence[np.ndarray], truths: Sequence[np.ndarray], prior: np.ndarray, penalty: float
) -> np.ndarray:
    """The weights of a conditional logit with a ridge penalty. `values` go by letter, person and feature."""
    choices = [
        (own, right)
        for novel, truth in zip(values, truths, strict=True)
        for own, right in zip(novel, truth, strict=True)
        if right != _UNLABELLED
    ]
    if not choices:
        return prior
    rows, sizes = csr_array(np.concatenate([own for own, _ in choices])), [len(own) for own, _ in choices]
    firsts = np.cumsum([0, *sizes[:-1]])
    chosen = firsts + [right for _, right in choices]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = rows @ weights
        totals = np.logaddexp.reduceat(scores, firsts)
        errors = np.exp(scores - np.repeat(totals, sizes))
        errors[chosen] -= 1
        off = weights - prior
        return (totals - scores[chosen]).sum() + penalty * off @ off / 2, errors @ rows + penalty * off

    return minimize(loss, prior, jac=True, method="L-BFGS-B", options={"ftol": 1e-5}).x


def fit_writers(novels: Sequence[Written], penalty: float = PENALTY) -> Weights:
    """The weights of both rounds. The second learns from the answers of the first."""
    weights: dict[str, np.ndarray] = {}
    tables = [novel.tables for novel in novels]
    for round_ in ROUNDS:
        if weights:
            tables = [n.letters.second_tables(n.tables, answer(weights, ROUNDS[0], n.tables)) for n in novels]
        values = [np.stack(list(own.values()), axis=-1, dtype=np.float32) for own in tables]
        priors = np.array([PRIORS.get(name, (0, 0)) for name in tables[0]], dtype=float).T
        roles = [_fit_logit(values, [novel.truth[role] for novel in novels], priors[role], penalty) for role in (0, 1)]
        weights |= {round_: np.stack(roles, axis=1, dtype=np.float32), f"{round_} features": np.array(list(tables[0]))}
    return weights
