"""Agglomerative clustering of a book's forms: the likeliest pairs are joined, and what remains is scored again."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from llmnet.identity.evidence import Evidence
from llmnet.identity.features import Clusters, Table, distinct
from llmnet.identity.statements import shows_little
from llmnet.identity.verdicts import Verdicts
from llmnet.text.document import Indices
from llmnet.trees import Classifier

JOIN = 0.5
"""The probability from which two clusters are one person."""
SURE = 0.97
"""The probability from which several clusters may join the same one in a round."""
STEP = 0.12
"""A round joins the pairs whose probability is within so much of the best."""
HOPELESS = 0.02
"""A pair below this is not scored again until one of its clusters changes."""
MAIN, WALK_ON, DOUBTED, PRESUMED = 20, 0.25, 0.45, 0.6
TRUST = 2.0
"""How much the log odds of trusted chains add to the scorer's, which saw such chains in only parts of some books."""
STATED = 0.8
"""The least probability of a join that an LLM's replies state."""


class Summary(NamedTuple):
    """What is kept of a round: the forms' labels, and some pairs with their features and probabilities."""

    labels: Indices
    lesser: Indices
    greater: Indices
    features: Table
    probabilities: np.ndarray


class Round(NamedTuple):
    """The candidate pairs of some clusters, their features and probabilities, and the rows of the pairs to join."""

    clusters: Clusters
    lesser: Indices
    greater: Indices
    features: Table
    probabilities: np.ndarray
    joined: list[int]

    def summary(self) -> Summary:
        """The round with only the pairs that it joins, or all of them if it is the last."""
        rows = self.joined or slice(None)
        features = {name: values[rows] for name, values in self.features.items()}
        return Summary(self.clusters.labels, self.lesser[rows], self.greater[rows], features, self.probabilities[rows])


def trusting(probabilities: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """Probabilities moved by the log odds that an LLM's chains, or a user's own, give."""
    return expit(logit(probabilities) + TRUST * odds)


def _ceiling(features: Table) -> np.ndarray:
    """A main character known by a first name takes no surname from someone who is never near them.

    The scorer finds such a pair likelier than not. But a wrong join misnames the character; a missed one costs little.
    """
    unsurnamed = (features["greater: first name"] == 1) & (features["greater: uses"] >= MAIN)
    walk_on = (features["lesser: full name"] > 0) & (features["ratio of uses"] < WALK_ON)
    return np.where(unsurnamed & walk_on & (features["scene"] == 0), DOUBTED, 1)


def _bounded(clusters: Clusters, lesser: Indices, greater: Indices, features: Table, scored: np.ndarray) -> np.ndarray:
    """The scorer's probabilities, raised where the text states or suggests one person, and lowered where two."""
    evidence, keys = clusters.evidence, lesser * clusters.size + greater
    stated, presumed = (
        np.isin(keys, clusters.labels[pairs] @ [[clusters.size, 1], [1, clusters.size]])
        for pairs in (evidence.stated, evidence.presumed)
    )
    presumed &= (features["signs of two"] == 0) & (features["pronouns and titles agree"] >= 0)
    # In a short text, it is enough that a Mrs. once speaks of or to the other, or that their full names differ.
    parted = (features["one is a Mrs."] > 0) & (features["mentions"] + features["calls"] + features["talks with"] > 0)
    parted &= features["same words and title"] == 0
    parted |= (features["other first name"] + features["other surname"] > 0) & (features["renamed"] == 0)
    ceiling = np.where(parted & shows_little(evidence.survey), DOUBTED, _ceiling(features))
    return np.maximum(np.minimum(scored, ceiling), np.select([stated, presumed], [SURE, PRESUMED]))


def _judged(probabilities: np.ndarray, features: Table, verdicts: list[bool | None]) -> np.ndarray:
    """What replies keep apart stays apart. What they join is joined, unless a shared surname may be the only bridge."""
    joined, parted = (np.array([verdict is answer for verdict in verdicts], dtype=bool) for answer in (True, False))
    return np.maximum(probabilities, STATED * (joined & (features["other first name"] == 0))) * ~parted


def _choose(
    clusters: Clusters,
    lesser: Indices,
    greater: Indices,
    probabilities: np.ndarray,
    same: Mapping[frozenset[int], bool],
) -> list[int]:
    least = max(JOIN, probabilities.max(initial=0) - STEP)
    likely = np.flatnonzero(probabilities >= least)
    joined: list[int] = []
    absorbed: set[int] = set()
    grown: dict[int, list[int]] = {}
    for row in likely[np.argsort(-probabilities[likely], kind="stable")].tolist():
        one, other = int(lesser[row]), int(greater[row])
        if one in absorbed or one in grown or other in absorbed:
            continue
        if other in grown and (
            probabilities[row] < SURE
            or distinct(clusters.marks[one], clusters.marks[grown[other]]).any()
            or not all(same.get(frozenset((one, earlier)), True) for earlier in grown[other])
        ):
            continue
        joined.append(row)
        absorbed.add(one)
        grown.setdefault(other, []).append(one)
    return joined


def cluster(evidence: Evidence, scorer: Classifier) -> Iterator[Round]:
    """The rounds of the clustering. The last joins nothing, and holds the result."""
    labels, verdicts = np.arange(len(evidence.forms.forms)), Verdicts(evidence)
    settled, earlier = np.zeros(0, dtype=np.int64), np.zeros(0)
    while True:
        clusters = Clusters(evidence, labels)
        lesser, greater = clusters.candidates()
        features, keys = clusters.pair_features(lesser, greater), lesser * len(labels) + greater
        known = np.isin(keys, settled)
        probabilities = np.zeros(len(keys))
        probabilities[known] = earlier[np.searchsorted(settled, keys[known])]
        fresh = {name: values[~known] for name, values in features.items()}
        bounded = _bounded(clusters, lesser[~known], greater[~known], fresh, scorer.predict(fresh))
        probabilities[~known] = trusting(bounded, fresh["trusted chains"])
        if same := verdicts.between(labels):
            pairs = map(frozenset, zip(lesser.tolist(), greater.tolist(), strict=True))
            probabilities = _judged(probabilities, features, list(map(same.get, pairs)))
        joined = _choose(clusters, lesser, greater, probabilities, same)
        yield Round(clusters, lesser, greater, features, probabilities, joined)
        if not joined:
            return
        into = np.arange(len(labels))
        into[lesser[joined]] = greater[joined]
        labels = into[labels]
        still = (probabilities < HOPELESS) & ~np.isin(lesser, greater[joined]) & ~np.isin(greater, greater[joined])
        settled, earlier = keys[still], probabilities[still]
