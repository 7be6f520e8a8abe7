"""Brings the bearers of single uses into line with an LLM's replies: one person to a chain, one chain to a person."""

from collections import Counter, defaultdict

import numpy as np

from llmnet.identity.features import Clusters, distinct
from llmnet.identity.sharing import Choices
from llmnet.identity.verdicts import Verdicts
from llmnet.text.document import Indices


def regroup(clusters: Clusters, bearers: Indices, choices: Choices, shares: np.ndarray) -> tuple[Indices, np.ndarray]:
    """Each use's bearer, and whether it names nobody after all. A label beyond the clusters' is a new namesake."""
    verdicts, bearers, nobody = Verdicts(clusters.evidence), bearers.copy(), np.zeros(len(bearers), dtype=bool)
    for chains in verdicts.replies:
        for chain in chains:
            _unite(verdicts, clusters, chain, bearers)
        holders = defaultdict(list)
        for chain, own in zip(chains, verdicts.own_names(chains), strict=True):
            holders[int(bearers[chain[0]])].append((bool(own), bool(verdicts.names(chain)), len(chain), chain))
        for bearer, claims in holders.items():
            # A chain with a name of its own is here because other replies outvoted this one.
            for has_own, has_name, _, chain in sorted(claims, reverse=True)[1:]:
                nobody[chain] = not has_name
                if has_name and not has_own:
                    rows = np.isin(choices.uses, chain) & ~np.isin(choices.rivals, list(holders)) & (shares > 0)
                    rival = choices.rivals[rows][shares[rows].argmax()] if rows.any() else clusters.size + bearer
                    bearers[chain] = rival
    return bearers, nobody


def _unite(verdicts: Verdicts, clusters: Clusters, chain: list[int], bearers: Indices) -> None:
    """Give a chain to whoever bears most of its names. Bare titles, then descriptions, count only if it has none."""
    named = verdicts.names(chain)
    telling = named - verdicts.titles or named
    claims = Counter(bearers[[index for index in chain if verdicts.forms[index] in telling] or chain].tolist())
    leader = max(claims, key=lambda bearer: (claims[bearer], clusters.uses[bearer]))
    for index in chain:
        if not (verdicts.forms[index] in telling and distinct(clusters.marks[bearers[index]], clusters.marks[leader])):
            bearers[index] = leader
