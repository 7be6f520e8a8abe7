"""Fits the models that decide who is who, to the model-labelled casts of whole novels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from llmnet.datasets.casts import LabelledCast
from llmnet.identity.clustering import Round, cluster
from llmnet.identity.dialogue import find_turns
from llmnet.identity.evidence import Evidence, gather_evidence, membership
from llmnet.identity.features import Clusters, Table
from llmnet.identity.forms import find_forms
from llmnet.identity.neighbours import find_neighbours
from llmnet.identity.resolver import Models, character_features
from llmnet.identity.sharing import find_choices
from llmnet.identity.survey import Survey
from llmnet.lang import alias_key
from llmnet.training.boosting import fit_trees, stack
from llmnet.trees import Classifier, Features, Trees

_RAISING = (
    "trusted chains", "linked by trusted chain", "genders agree", "log odds from passages",
    "standard score from passages",
)  # fmt: skip
_LOWERING = ("parted by trusted chains", "signs of two", "signs of two, per scene", "signs of two, per use")
MONOTONE = dict.fromkeys(_RAISING, 1) | dict.fromkeys(_LOWERING, -1)
"""Features that can speak only for one person, or only against."""


class Rows(NamedTuple):
    """Training examples."""

    features: Table
    labels: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True, eq=False)
class Example:
    """A book, or a part of one, with its labels.

    `people` has a row for each form and a column for each person: how many of its uses are theirs. The last column is
    for no individual, and a form without labels has none. `bearers` holds each use's person, or -1 where unknown.
    """

    cast: LabelledCast
    evidence: Evidence
    people: np.ndarray
    bearers: np.ndarray


def _key(phrase: str, described: bool) -> str:
    return f"{alias_key(phrase)}." if described else alias_key(phrase).removeprefix("the ")


def true_bearers(survey: Survey, cast: LabelledCast) -> np.ndarray:
    document, nobody = survey.document, len(cast.people)
    phrases = {_key(phrase, phrase.islower()): phrase for phrase in (*cast.others, *cast.unsure, *cast.bearers)}
    others, bearers = set(cast.others), np.full(len(survey.uses), -1)
    for index, use in enumerate(survey.uses):
        phrase = use.alias if use.alias in cast.bearers else phrases.get(_key(use.alias, use.described), "")
        bearer = nobody if phrase in others else cast.bearer(document, phrase, int(document.ends[use.end - 1]))
        bearers[index] = -1 if bearer is None else bearer
    return bearers


def passage_rows(survey: Survey, cast: LabelledCast, random: np.random.Generator) -> Rows:
    """A sample of a book's neighbouring uses. A man and a woman are left out, since other evidence tells them apart."""
    pairs, features = find_neighbours(survey, find_forms(survey), find_turns(survey))
    genders = np.array([*(person.gender for person in cast.people), "none", "none"])
    one, other = true_bearers(survey, cast)[pairs].T
    rows = np.flatnonzero((genders[one] == genders[other]) & (genders[one] != "none"))
    rows = np.concatenate(
        [random.permutation(rows[(one == other)[rows] == same])[:most] for same, most in ((True, 500), (False, 700))]
    )
    return Rows({name: values[rows] for name, values in features.items()}, (one == other)[rows], np.ones(len(rows)))


def fit_passages(rows: Sequence[Rows], seed: int = 0) -> Trees:
    """Fit the model of passages. The two classes weigh the same, so its log odds are the passage's evidence alone."""
    share = np.concatenate([part.labels for part in rows]).mean()
    balanced = [part._replace(weights=np.where(part.labels, 1 - share, share)) for part in rows]
    return _fit(balanced, trees=100, learning_rate=0.15, feature_fraction=0.6, min_data_in_leaf=200, seed=seed)


def label(survey: Survey, bearers: np.ndarray, cast: LabelledCast, passages: Trees) -> Example:
    """A survey with its evidence and its labels."""
    evidence = gather_evidence(survey, passages)
    people = np.zeros((len(evidence.forms.forms), len(cast.people) + 1))
    np.add.at(people, (evidence.forms.of_use[bearers >= 0], bearers[bearers >= 0]), 1)
    people *= (evidence.forms.counts / np.maximum(people.sum(axis=1), 1))[:, None]
    return Example(cast, evidence, people, bearers)


def _people_of(example: Example, clusters: Clusters) -> np.ndarray:
    """The person who has most of each cluster's labelled uses, or -1."""
    people = membership(clusters.labels, clusters.size) @ example.people
    return np.where(people.sum(axis=1) > 0.3 * clusters.uses, people.argmax(axis=1), -1)


def _same(example: Example, clusters: Clusters, lesser: np.ndarray, greater: np.ndarray) -> np.ndarray:
    """1 for one person, 0 for two, and NaN where the labels do not say."""
    people, nobody = _people_of(example, clusters), len(example.cast.people)
    one, other = people[lesser], people[greater]
    return np.where((np.minimum(one, other) < 0) | (np.minimum(one, other) == nobody), np.nan, one == other)


def _pair_rows(example: Example, rounds: Iterable[Round], random: np.random.Generator) -> Iterator[Rows]:
    """A sample of the pairs that a clustering met, rich in the close calls, and weighted to stand for them all."""
    seen = np.zeros(0)
    for state in rounds:
        uses = state.clusters.uses
        same = _same(example, state.clusters, state.lesser, state.greater)
        keys = (state.lesser * len(uses) + state.greater) + 1j * (uses[state.lesser] + uses[state.greater])
        times = np.where(np.isin(keys, seen), 0.0, np.where(np.isin(keys.real, seen.real), 0.35, 1))
        times = np.maximum(times, 1.0 * (not state.joined))
        seen = np.r_[seen, keys[times > 0]]
        stake = np.minimum(uses[state.lesser], 60) ** 0.5
        chance = times * np.clip(np.where(same == 1, 0.4 * stake, 0.015 * stake + 10 * state.probabilities), 0, 1)
        rows = np.flatnonzero(~np.isnan(same) & (random.random(len(same)) < chance))
        yield Rows(
            {name: values[rows].astype(np.float32) for name, values in state.features.items()},
            same[rows],
            (times * stake)[rows] / chance[rows],
        )


class _BySpelling:
    """A rough scorer to start from."""

    def predict(self, features: Features) -> np.ndarray:
        alike = np.maximum(features["fit"], features["joined by a full name"]) > 0.3
        return np.where(
            alike,
            0.3 + 0.7 * features["lesser's share of fit in scenes"] / (1 + features["signs of two, per scene"] * 5),
            0.02 * features["signs of one against two"].clip(0, 3),
        )


def _use_rows(example: Example, rounds: Sequence[Round], random: np.random.Generator) -> Iterator[Rows]:
    choices = find_choices(rounds[0], rounds[-1])
    if len(choices.uses):
        clusters, forms = rounds[-1].clusters, example.evidence.forms
        people, form = _people_of(example, clusters), forms.of_use[choices.uses]
        bearers, rivals, usual = example.bearers[choices.uses], people[choices.rivals], people[clusters.labels[form]]
        labelled = np.bincount(forms.of_use, example.bearers >= 0)[form]
        shared = (np.count_nonzero(example.people, axis=1) > 1)[form]
        chance = np.minimum(np.where(shared, 40, 6) / np.maximum(labelled, 1), 1)
        rows = np.flatnonzero((bearers >= 0) & (rivals >= 0) & (rivals != usual) & (random.random(len(form)) < chance))
        weights = (forms.counts[form] ** 0.5 / np.maximum(labelled, 1) / chance)[rows]
        yield Rows(
            {name: values[rows] for name, values in choices.features.items()}, (bearers == rivals)[rows], 3 * weights
        )


def _character_rows(example: Example, last: Round) -> Rows:
    """A description is no character where its person is better known by a name."""
    clusters, people = last.clusters, _people_of(example, last.clusters)
    rows = np.flatnonzero(people >= 0)
    named = clusters.totals["proper"][rows] > 0
    chief = clusters.uses[rows] >= 0.4 * example.people.sum(axis=0)[people[rows]]
    labels = (people[rows] < len(example.cast.people)) & (named | chief)
    features = {name: values[rows] for name, values in character_features(last).items()}
    return Rows(features, labels, np.minimum(clusters.uses[rows], 30) ** 0.5)


def _fit(rows: Sequence[Rows], **settings: Any) -> Trees:
    labels, weights = (np.concatenate([part[n] for part in rows]).astype(np.float64) for n in (1, 2))
    return fit_trees(stack([part.features for part in rows]), labels, weights, **settings)


def fit_models(examples: Sequence[Example], passages: Trees, seed: int = 0) -> Models:
    """Fit the other models. The pair scorer learns from the states that a rough version of it reaches."""
    random = np.random.default_rng(seed)
    scorer: Classifier = _BySpelling()
    for trees, some in (100, examples[::3]), (600, examples):
        pairs = [rows for example in some for rows in _pair_rows(example, cluster(example.evidence, scorer), random)]
        settings = {"depth": 7, "num_leaves": 48, "learning_rate": min(40 / trees, 0.2), "extra_trees": True}
        scorer = _fit(pairs, trees=trees, monotone=MONOTONE, seed=seed, **settings)
    uses: list[Rows] = []
    characters: list[Rows] = []
    for example in examples:
        rounds = list(cluster(example.evidence, scorer))
        uses += _use_rows(example, rounds, random)
        characters += [_character_rows(example, rounds[-1])] * example.evidence.survey.weak_chains
    return Models(
        passages, scorer, _fit(uses, trees=200, depth=6, seed=seed), _fit(characters, trees=150, depth=5, seed=seed)
    )
