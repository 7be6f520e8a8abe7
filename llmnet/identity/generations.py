"""Finds a name that was handed down, as from a mother to her daughter.

A Miss becomes a Mrs. and a Master a Mr., never the other way round. So where someone's senior title ends for good, amid
talk of death, and the junior title follows it, the name has a new bearer. Too few novels do this to fit a model to.
"""

from dataclasses import replace

import numpy as np

from llmnet.identity.evidence import Evidence
from llmnet.identity.uses import Use
from llmnet.text.document import Indices

ENOUGH = 15
"""The uses that each title needs on its side of the change."""
STRAY = 0.15
"""The share of the senior title's uses that may come later, in memories."""
DEATHS = 2
_SENIOR_AND_JUNIOR = (("married", "unmarried"), ("mr", "master"))


def _change(evidence: Evidence, own: Indices, senior: str, junior: str) -> int | None:
    """The first use that belongs to an heir, among one person's uses."""
    seniors, juniors = (own[evidence.traits[station][own]] for station in (senior, junior))
    forms = evidence.forms.of_use[seniors]
    usual = seniors[forms == np.bincount(forms).argmax()] if len(seniors) else seniors
    if len(usual) < ENOUGH:
        return None
    fading = np.quantile(usual, 1 - STRAY)
    later, meanwhile = juniors[juniors > fading], juniors[(juniors > np.quantile(usual, STRAY)) & (juniors <= fading)]
    if len(later) < ENOUGH or len(meanwhile) > STRAY * len(later):
        return None
    change = int(later[len(later) // 20])
    mourned = evidence.traits["near a death"][own[(own > np.median(usual)) & (own < change)]].sum()
    return change if mourned >= DEATHS else None


def with_generations(evidence: Evidence, bearers: Indices) -> list[Use] | None:
    """The uses with their generations marked, if some person turns out to be an elder and an heir."""
    uses, forms, found = list(evidence.survey.uses), evidence.forms.of_use, False
    for person in np.flatnonzero(np.bincount(bearers) >= 2 * ENOUGH):
        own = np.flatnonzero(bearers == person)
        changes = (_change(evidence, own, *titles) for titles in _SENIOR_AND_JUNIOR)
        if (change := next(filter(None, changes), None)) is None:
            continue
        found = True
        late = np.bincount(forms[own], own >= change) / np.maximum(np.bincount(forms[own]), 1)
        for index in own.tolist():
            # A form that is seldom used after the change is then a memory of the elder.
            heir = index >= change and late[forms[index]] > 2 * STRAY
            uses[index] = replace(uses[index], generation="heir" if heir else "elder")
    return uses if found else None
