from itertools import combinations, permutations
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmnet.evaluation.coreference import coreference_scores

KEY, RESPONSE = ["abc", "defg"], ["ab", "cd", "fghi"]


@pytest.mark.parametrize(
    ("score", "precision", "recall"),
    [
        ("MUC", 2 / 5, 2 / 5),
        ("B3", 1 / 2, 5 / 12),
        ("CEAF", 1.3 / 3, 1.3 / 2),
        ("BLANC", (2 / 8 + 8 / 20) / 2, (2 / 9 + 8 / 12) / 2),
        ("LEA", 1 / 3, 5 / 21),
    ],
)
def test_the_standard_worked_example(score, precision, recall):
    """The example of Pradhan et al. (2014), which Moosavi and Strube (2016) use for LEA."""
    assert coreference_scores(RESPONSE, KEY)[score][:2] == pytest.approx((100 * precision, 100 * recall))


@st.composite
def chains(draw):
    owner = draw(st.dictionaries(st.integers(0, 8), st.integers(0, 3), min_size=1))
    return [frozenset(m for m in owner if owner[m] == chain) for chain in set(owner.values())]


def pairs(side, together):
    mentions = sorted(frozenset().union(*side))
    return {pair for pair in combinations(mentions, 2) if any(set(pair) <= chain for chain in side) == together}


def recalls(response, key):
    """Each recall straight from its definition, mention by mention and link by link."""

    def home(mention):
        return next((chain for chain in response if mention in chain), frozenset())

    def links(chain):
        return set(combinations(sorted(chain), 2)) or {tuple(chain)}

    padded = response + [frozenset()] * len(key)
    alignments = (zip(key, order, strict=True) for order in set(permutations(padded, len(key))))
    found = set().union(*map(links, response))
    expected = {
        "B3": fmean(len(chain & home(m)) / len(chain) for chain in key for m in chain),
        "CEAF": max(sum(2 * len(k & r) / (len(k) + len(r)) for k, r in pairs) for pairs in alignments) / len(key),
        "LEA": sum(len(c) * len(links(c) & found) / len(links(c)) for c in key) / sum(map(len, key)),
    }
    if needed := sum(len(chain) - 1 for chain in key):
        expected["MUC"] = sum(len(chain) - len({home(m) or m for m in chain}) for chain in key) / needed
    if pairs(key, True) and pairs(key, False):
        expected["BLANC"] = fmean(len(pairs(key, t) & pairs(response, t)) / len(pairs(key, t)) for t in (True, False))
    return expected


@given(chains(), chains())
def test_scores_equal_their_definitions(response, key):
    scores = coreference_scores(response, key)
    for side, expected in ((1, recalls(response, key)), (0, recalls(key, response))):
        assert {name: scores[name][side] / 100 for name in expected} == pytest.approx(expected)


@given(chains())
def test_the_key_scores_100_and_no_answer_0(key):
    assert [value for scores in coreference_scores(key, key).values() for value in scores] == pytest.approx([100] * 15)
    assert [coreference_scores([], key)[name][2] for name in ("B3", "CEAF", "BLANC", "LEA")] == [0] * 4
