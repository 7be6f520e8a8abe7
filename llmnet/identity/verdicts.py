"""What an LLM's replies settle about who is who. Each reply is one vote on the names that its passage holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from llmnet.identity.evidence import Evidence
from llmnet.text.document import Indices

OUTVOTED = 2
"""So many replies must join two names for each one that parts them. A name that relatives share is joined to both."""


def _pairs(labels: Indices, forms: set[int]) -> set[frozenset[int]]:
    return set(map(frozenset, combinations(set(labels[list(forms)].tolist()), 2)))


class Verdicts:
    """`replies` holds, for each reply, the uses in each of its chains. It is empty unless an LLM read the book."""

    def __init__(self, evidence: Evidence) -> None:
        survey = evidence.survey
        self.evidence, self.forms = evidence, evidence.forms.of_use.tolist()
        starts = [survey.sites.mentions[use.mention].start for use in survey.uses]
        numbers = np.searchsorted([passage.start for passage in survey.passages], starts, side="right").tolist()
        replies: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for index, (use, number) in enumerate(zip(survey.uses, numbers, strict=True)):
            if number and use.chain is not None:
                replies[number][use.chain].append(index)
        self.replies = [list(chains.values()) for chains in replies.values()]
        self.titles = {form for form, shape in enumerate(evidence.forms.shapes) if shape == "bare title"}
        self._voters = [list(self.own_names(chains)) for chains in self.replies]

    def names(self, chain: list[int]) -> set[int]:
        """The forms in a chain that are no mere descriptions."""
        return {self.forms[index] for index in chain if not self.evidence.survey.uses[index].described}

    def own_names(self, chains: list[list[int]]) -> Iterator[set[int]]:
        """Each chain's names, less those that the reply also gives to someone else."""
        bearers = Counter(form for chain in chains for form in self.names(chain))
        return ({form for form in self.names(chain) if bearers[form] == 1} for chain in chains)

    def between(self, labels: Indices) -> dict[frozenset[int], bool]:
        """For each two clusters of forms that some reply holds together, whether they are one person.

        A bare title joins nothing, since "Captain" may be another man in each passage.
        """
        margins: Counter[frozenset[int]] = Counter()
        for chains in self._voters:
            together = set().union(*(_pairs(labels, forms) for forms in chains))
            margins.update(set().union(*(_pairs(labels, forms - self.titles) for forms in chains)))
            margins.subtract(dict.fromkeys(_pairs(labels, set().union(*chains)) - together, OUTVOTED))
        return {pair: margin > 0 for pair, margin in margins.items() if margin}
