"""Finds the bride behind a Mrs. who appears in the middle of a book. Too few novels have one to fit a model to.

She is a Miss whose title ends as the Mrs. begins, and who is named with the husband where there is talk of a wedding.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from llmnet.identity.evidence import Evidence
from llmnet.lang.en.words import WEDDING
from llmnet.text.document import Indices

REACH = 30
"""The tokens on either side of a word such as "engaged" within which the couple must be named."""
HINTED, STATED = 2, 4
"""The passages that raise a doubt, and those that join the two names."""
WITH_HIM, EARLIER = 0.3, 0.7
"""The share of her weddings' passages that must name him, and that of her uses as a Miss that must come first."""
ENOUGH = 4


class Marriage(NamedTuple):
    """Her uses as a wife and as a Miss, and one of her uses for each passage that couples her with the husband."""

    wife: Indices
    maiden: Indices
    passages: Indices

    @property
    def stated(self) -> bool:
        """Whether the passages are enough to join the two names."""
        return len(self.passages) >= STATED


def find_marriages(evidence: Evidence, bearers: Indices) -> Iterator[Marriage]:
    """The likeliest bride, if there is one, for each wife who is never a Miss."""
    uses, traits = evidence.survey.uses, evidence.traits
    tokens = np.array([use.token for use in uses])
    surnames = np.array(["".join(use.name.words[-1:]) for use in uses])
    is_male = np.array([use.name.gender == "male" for use in uses]) & (surnames != "")
    is_wife, is_miss = traits["married"] | traits["lady"], traits["unmarried"]
    weddings = np.flatnonzero([word in WEDDING for word in evidence.survey.document.words])
    as_wife, as_miss = (np.bincount(bearers, marks) for marks in (is_wife, is_miss))

    def named_near(own: Indices) -> tuple[np.ndarray, Indices]:
        firsts = tokens[own].searchsorted(weddings - REACH)
        return tokens[own].searchsorted(weddings + REACH) > firsts, own[firsts.clip(max=len(own) - 1)]

    for person in np.flatnonzero((as_wife >= ENOUGH) & (as_miss <= 1)):
        wife = np.flatnonzero(is_wife & (bearers == person))
        surname, onset = Counter(surnames[wife].tolist()).most_common(1)[0][0], np.quantile(tokens[wife], 0.1)
        husband = np.flatnonzero(np.isin(bearers, bearers[is_male & (surnames == surname)]))
        earlier = np.bincount(bearers, is_miss & (tokens < onset))
        brides = np.flatnonzero((as_miss >= ENOUGH) & (as_wife <= 1) & (earlier >= EARLIER * as_miss))
        if not len(husband):
            continue
        found, (his, _) = [], named_near(husband)
        for bride in brides:
            hers, shown = named_near(np.flatnonzero(bearers == bride))
            both = hers & his
            if both.sum() >= max(HINTED, WITH_HIM * hers.sum()):
                found.append(Marriage(wife, np.flatnonzero(is_miss & (bearers == bride)), shown[both]))
        if found:
            yield max(found, key=lambda marriage: len(marriage.passages))
