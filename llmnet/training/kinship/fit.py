"""Fits the two kinship models to the labelled families."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from llmnet.cast.model import Cast
from llmnet.datasets.families import LabelledFamily
from llmnet.evaluation.families import identify, true_facts
from llmnet.relations.features import Tables
from llmnet.relations.kinship import Candidates
from llmnet.relations.model import MUTUAL
from llmnet.relations.people import People
from llmnet.text.document import Document
from llmnet.training.boosting import fit_trees, stack
from llmnet.trees import Trees

COVERED = 8
"""The uses of a person's names from which the labels cover their kin."""
FOLDS = 4
_RISING = """name apposed stated called married guessed explicit linked certain plural share near lift surname mutual
    belief implied lead wedding patronymic margin courted among listed unowned""".split()
_FALLING = ("other", "rival")


@dataclass(frozen=True)
class Example:
    """A book's candidates, with 1 for each true one, 0 for each false one, and -1 where the labels do not say."""

    candidates: Candidates
    labels: np.ndarray


def example(document: Document, cast: Cast, family: LabelledFamily) -> Example:
    candidates, who, facts = Candidates(People(document, cast)), identify(document, cast, family), true_facts(family)
    facts |= {(target, role, source) for source, role, target in facts if role in MUTUAL}
    people = [who.people.get(character.id, -1) for character in candidates.people.characters]

    def label(one: int, role: str, other: int) -> int:
        covered = min(who.uses[one], who.uses[other]) >= COVERED and family.is_scored(one, other)
        return int((one, role, other) in facts) if covered else -1

    cells = candidates.cells.items()
    return Example(
        candidates, np.array([label(people[a], r, people[b]) for r, ab in cells for a, b in np.transpose(ab)])
    )


def _direction(feature: str) -> int:
    """More evidence can only raise a fact's odds, and more for a rival can only lower them."""
    if feature.startswith(_FALLING):
        return -1
    words = feature.removesuffix(", back").split()
    return int(not feature.startswith(("has", "is", "by")) and (words[-1] in _RISING or words[0] in _RISING[10:]))


def _fit(tables: Sequence[Tables], examples: Sequence[Example], seed: int) -> Trees:
    labels = np.concatenate([example.labels for example in examples])
    features = {name: column[labels >= 0] for name, column in stack(tables).items()}
    monotone = {name: _direction(name) for name in features}
    return fit_trees(
        features, labels[labels >= 0], trees=200, depth=5, monotone=monotone, seed=seed, learning_rate=0.06
    )


def fit_models(examples: Sequence[Example], seed: int = 0) -> list[Trees]:
    """The second model learns from what a first one believes of books that it has not seen."""

    def first(some: Sequence[Example]) -> Trees:
        return _fit([example.candidates.features() for example in some], some, seed)

    held_out = [first([e for n, e in enumerate(examples) if n % FOLDS != fold]) for fold in range(FOLDS)]
    tables = [e.candidates.features(e.candidates.beliefs([held_out[n % FOLDS]])) for n, e in enumerate(examples)]
    return [first(examples), _fit(tables, examples, seed)]
