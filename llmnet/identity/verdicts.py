"""What an LLM's replies settle about who is who. Each reply is one vote on the names that its passage holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from llmnet.identity.evidence import Evidence
from llmnet.text.document import Indices

OUTVOTED = 2
"""So many replies must join two names for each one that parts them. A name that relatives share is joined to both."""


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
        self._voters = [list(self.own_names(chains)) for chains in self.replies]

    def names(self, chain: list[int]) -> set[int]:
        """The forms in a chain that are no mere descriptions."""
        return {self.forms[index] for index in chain if not self.evidence.survey.uses[index].described}

    def own_names(self, chains: list[list[int]]) -> Iterator[set[int]]:
        """Each chain's names, less those that the reply also gives to someone else."""
        bearers = Counter(form for chain in chains for form in self.names(chain))
        return ({form for form in self.names(chain) if bearers[form] == 1} for chain in chains)

    def between(self, labels: Indices) -> dict[frozenset[int], bool]:
        """For each two clusters of forms that some reply holds together, whether they are one person."""
        margins: Counter[frozenset[int]] = Counter()
        for chains in self._voters:
            groups = [set(labels[list(forms)].tolist()) for forms in chains]
            joined = {frozenset(pair) for group in groups for pair in combinations(group, 2)}
            for pair in map(frozenset, combinations(set().union(*groups), 2)):
                margins[pair] += 1 if pair in joined else -OUTVOTED
        return {pair: margin > 0 for pair, margin in margins.items() if margin}
