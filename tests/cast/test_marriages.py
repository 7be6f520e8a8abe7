import numpy as np
from support_cast import PAUSE, annotated

from llmnet.identity.evidence import gather_evidence
from llmnet.identity.marriages import find_marriages
from llmnet.identity.resolver import load_models
from llmnet.identity.survey import survey

BEFORE = ("[Miss Orde|f] sewed, and [Miss Pym|f] sang to [Mr. Hale|m]." + PAUSE) * 6
AFTER = ("[Mrs. Hale|f] poured the tea for [Miss Pym|f]." + PAUSE) * 8


def marriages(middle):
    found = survey(*annotated(BEFORE + (middle + PAUSE) * 3 + AFTER, weak_chains=True), "default")
    aliases, bearers = np.unique([use.alias for use in found.uses], return_inverse=True)
    return [
        (aliases[bearers[wife[0]]], aliases[bearers[maiden[0]]], len(passages))
        for wife, maiden, passages in find_marriages(gather_evidence(found, load_models().passages), bearers)
    ]


def test_the_miss_who_is_engaged_to_him_is_his_mrs():
    assert marriages("[Mr. Hale|m] was engaged to [Miss Orde|f].") == [("Mrs. Hale", "Miss Orde", 3)]


def test_one_who_stays_a_miss_is_not():
    assert marriages("[Mr. Hale|m] was engaged to [Miss Pym|f].") == []


def test_nor_is_one_who_is_engaged_to_another_man():
    assert marriages("[Mr. Cray|m] was engaged to [Miss Orde|f].") == []
