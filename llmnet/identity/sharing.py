"""One name, several people: the features by which each use of a name may go to another than its usual bearer."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from llmnet.identity.clustering import Round
from llmnet.identity.evidence import COLUMNS, membership
from llmnet.identity.features import Clusters, Table, distinct
from llmnet.identity.usage import SIGNS_OF_ONE, SIGNS_OF_TWO, Relation
from llmnet.text.document import Indices

MOST_RIVALS = 4
REACHES = (600, 3000, 12_000)
"""The distances in tokens within which the uses of one name pool their evidence."""
WINDOWS = {
    "just before": (-60, 0),
    "before": (-400, 0),
    "after": (0, 300),
    "near": (-1500, 1500),
    "around": (-8000, 8000),
}
"""Stretches of tokens around a use, in which each possible bearer's other names are counted."""
_SPELLINGS = (
    "fit",
    "same words",
    "same first name",
    "same surname",
    "title and surname of a full name",
    "other first name",
    "other station",
    "nickname",
    "same role",
)
_OF_USE = (
    "old",
    "young",
    "poor",
    "spoken",
    "called",
    "speaks",
    "near a death",
    "after the",
    "first name",
    "surname",
    "full name",
    "bare title",
    "titled surname",
    "titled first name",
    "unmarried",
    "married",
    "mr",
    "master",
    "lady",
)
_OF_BEARER = (
    "uses",
    "first name",
    "full name",
    "titled surname",
    "unmarried",
    "married",
    "mr",
    "master",
    "old",
    "young",
    "spoken",
    "speaks",
    "kin term",
    "spread",
)
_LINKS: dict[str, tuple[Relation, ...]] = {
    "signs of two": SIGNS_OF_TWO,
    "signs of one": SIGNS_OF_ONE,
    "named next": ("named next", "subject next"),
    "chained": ("chained",),
    "linked by trusted chain": ("linked by trusted chain",),
    "parted by trusted chains": ("parted by trusted chains",),
}


class Choices(NamedTuple):
    """A row for each use and each rival of its usual bearer."""

    uses: Indices
    rivals: Indices
    features: Table


def _by_cluster(clusters: Clusters, pairs: Indices, values: np.ndarray) -> sparse.csr_array:
    """Values of pairs of different forms, summed for each form and each cluster."""
    keep = pairs[:, 0] != pairs[:, 1]
    cells = pairs[keep, 0], clusters.labels[pairs[keep, 1]]
    return sparse.csr_array((values[keep], cells), shape=(clusters.size, clusters.size))


def _rivals(alone: Clusters, clusters: Clusters, fitting: sparse.csr_array) -> tuple[Indices, Indices]:
    """Each form with the most named of the other clusters that could bear it."""
    forms, rivals = fitting.nonzero()
    keep = (clusters.labels[forms] != rivals) & ~distinct(alone.marks[forms], clusters.marks[rivals])
    forms, rivals = forms[keep].astype(np.int64), rivals[keep].astype(np.int64)
    order = np.lexsort((-clusters.uses[rivals], forms))
    forms, rivals = forms[order], rivals[order]
    first = np.arange(len(forms)) - np.searchsorted(forms, forms) < MOST_RIVALS
    return forms[first], rivals[first]


def _counter(groups: Indices, tokens: Indices) -> Callable[[Indices, Indices | int], Indices]:
    """A running count of each group's uses: the difference of two calls is how many lie between two tokens."""
    step = 4 * (int(tokens.max()) + max(REACHES))
    keys = np.sort(groups * step + tokens)
    return lambda group, at: np.searchsorted(keys, group * step + at)


def find_choices(first: Round, last: Round) -> Choices:
    """The choices that remain after the clustering, given its first and its last round."""
    clusters, evidence = last.clusters, last.clusters.evidence
    of_use, counts = evidence.forms.of_use, evidence.forms.counts
    columns = evidence.counts[:, [COLUMNS.index(name) for name in _SPELLINGS]].toarray().T
    spellings = {
        name: _by_cluster(clusters, evidence.pairs, column) for name, column in zip(_SPELLINGS, columns, strict=True)
    }
    fitting, excluded = (
        (spellings["fit"] + spellings["same words"]) > 0,
        spellings["other first name"] > spellings["same first name"],
    )
    shared, rivals = _rivals(first.clusters, clusters, fitting > excluded)
    if not len(shared):
        return Choices(shared, rivals, {})
    group, uses = (
        part.astype(np.int64) for part in membership(of_use, clusters.size)[shared].sorted_indices().nonzero()
    )
    forms, tokens = of_use[uses], np.array([use.token for use in evidence.survey.uses])
    owners, at = clusters.labels[of_use], tokens[uses]
    of_cluster, of_form = _counter(owners, tokens), _counter(of_use, tokens)

    pairs = np.stack([np.r_[first.lesser, first.greater], np.r_[first.greater, first.lesser]], axis=1)
    likeness = _by_cluster(clusters, pairs, np.tile(first.probabilities, 2) * np.sqrt(counts[pairs[:, 1]]))
    roots = np.bincount(clusters.labels, np.sqrt(counts), clusters.size)
    links = {}
    for name, relations in _LINKS.items():
        found = np.concatenate([evidence.links[relation] for relation in relations])
        ones, others = np.r_[found, found[:, ::-1]].T
        other_form = (of_use[ones] != of_use[others]).astype(np.float64)
        links[name] = sparse.csr_array((other_form, (ones, owners[others])), shape=(len(tokens), clusters.size))

    ones, others = np.r_[evidence.neighbours, evidence.neighbours[:, ::-1]].T
    passages = sparse.csr_array((np.tile(evidence.odds, 2), (ones, owners[others])), shape=(len(tokens), clusters.size))

    # A trusted chain holds one person, so its other names say whose each use is.
    trusted = [-1 if use.chain is None or evidence.survey.weak_chains else use.chain for use in evidence.survey.uses]
    chains = np.unique(trusted, return_inverse=True)[1]
    in_chain = membership(chains, len(tokens)) @ sparse.diags_array(np.not_equal(trusted, -1) * 1.0)
    chain_bearers, chain_forms = (in_chain @ membership(labels, clusters.size).T for labels in (owners, of_use))

    def of_bearer(bearers: Indices, own: int) -> Table:
        """`own` is 1 for the usual bearer, whose uses of this very name are no evidence."""

        def before(token: Indices | int) -> Indices:
            return of_cluster(bearers, token) - own * of_form(forms, token)

        size = clusters.uses[bearers] - own * counts[forms]
        woman = np.tanh(clusters.features["log odds of a woman"][bearers])
        return {
            **{name: before(at + end) - before(at + start) for name, (start, end) in WINDOWS.items()},
            **{name: table[uses, bearers] for name, table in links.items()},
            **{name: table[forms, bearers] / counts[forms] / np.maximum(size, 1) for name, table in spellings.items()},
            **{f"is {name}": clusters.features[name][bearers] for name in _OF_BEARER},
            "log odds from passages": passages[uses, bearers],
            "in its chain": chain_bearers[chains[uses], bearers] - own * chain_forms[chains[uses], forms],
            "other uses": size,
            "share still to come": 1 - (before(at) - before(0) + 0.5) / (size + 1),
            "likeness": likeness[forms, bearers] / (roots[bearers] - own * np.sqrt(counts[forms]) + 1e-6),
            "gender agrees": woman
            * (evidence.traits["read as female"][uses] * 1.0 - evidence.traits["read as male"][uses]),
        }

    def mean(values: np.ndarray) -> np.ndarray:
        return (np.bincount(group, values) / np.bincount(group))[group]

    rival, usual = of_bearer(rivals[group], 0), of_bearer(clusters.labels[forms], 1)
    features = {
        f"{side}: {name}": values
        for side, table in (("rival", rival), ("usual", usual))
        for name, values in table.items()
    }
    features |= {name: evidence.traits[name][uses] for name in _OF_USE} | {"uses of the name": counts[forms]}
    for name in (*WINDOWS, *_LINKS):
        lead = np.log((rival[name] + 0.5) / (usual[name] + 0.5))
        features |= {f"lead: {name}": lead, f"mean lead: {name}": mean(lead), f"share led: {name}": mean(lead > 0)}
    lead = rival["log odds from passages"] - usual["log odds from passages"]
    features |= {"lead: passages": lead, "mean lead: passages": mean(lead)}
    in_group, ends = _counter(group, at), np.cumsum(np.bincount(group))
    smoothed = {
        "passages": lead,
        "usual: passages": usual["log odds from passages"],
        "usual: signs of two": usual["signs of two"],
        "usual: signs of one": usual["signs of one"],
        "presence": features["lead: near"] + features["lead: before"],
    }
    for name, values in smoothed.items():
        running = np.r_[0, np.cumsum(values)]
        for reach in REACHES:
            start, end = in_group(group, at - reach), in_group(group, at + reach)
            features[f"{name}, within {reach}"] = (running[end] - running[start]) / np.sqrt(end - start)
        features[f"{name}, in all"] = mean(values) * np.sqrt(np.diff(ends, prepend=0))[group]
    features["usual bearer's absence"] = mean(usual["around"] == 0)
    features["trusted chains"] = np.log((rival["in its chain"] + 0.1) / (usual["in its chain"] + 0.1))
    features["likeness against the usual"] = rival["likeness"] - usual["likeness"]
    return Choices(uses, rivals[group], features)
