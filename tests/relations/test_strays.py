import numpy as np
import pytest

from llmnet.relations.kinship import without_strays


@pytest.mark.parametrize(
    ("ties", "parents", "kept"),
    [({0: 0.7}, [], False), ({0: 0.9}, [], True), ({0: 0.7, 1: 0.7}, [], True), ({0: 0.7}, [0, 3], True)],
    ids=["one unsure tie", "a sure one", "two ties", "a parent in common"],
)
def test_a_fourth_sibling_needs_more_than_one_unsure_tie(ties, parents, kept):
    sibling, parent = np.zeros((2, 5, 5))
    sibling[:3, :3] = 0.9 * (1 - np.eye(3))
    sibling[3, list(ties)] = sibling[list(ties), 3] = list(ties.values())
    parent[4, parents] = 0.9
    found = without_strays({"sibling": sibling, "parent": parent})["sibling"]
    assert bool(found[3, 0]) is bool(found[0, 3]) is kept
    assert (found[:3, :3] == sibling[:3, :3]).all()
