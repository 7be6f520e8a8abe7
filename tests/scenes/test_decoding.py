"""Each dynamic program agrees with trying every answer."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit

from llmnet.scenes.chain import forward_backward
from llmnet.scenes.cuts import LIKELY, SHORTEST, best_cuts


@given(st.dictionaries(st.integers(1, 699), st.floats(0.01, 0.99), max_size=7), st.integers(1, 699))
def test_the_cuts_are_the_best_that_leave_no_short_scene(chances, chapter):
    chances = dict(sorted((chances | {0: 0.5, chapter: 0.5}).items()))
    fixed = {0, chapter, 700}

    def worth(cuts):
        short = any(b - a < SHORTEST and not {a, b} <= fixed for a, b in pairwise(sorted(fixed | set(cuts))))
        return -np.inf if short else sum(logit(chances[cut]) - logit(LIKELY) for cut in cuts)

    free = [unit for unit in chances if unit not in fixed]
    best = max(worth(cuts) for size in range(len(free) + 1) for cuts in combinations(free, size))
    found = set(best_cuts(np.array(list(chances)), np.array(list(chances.values())), np.array([0, chapter]), 700))
    assert {0, chapter} <= found
    assert worth(found - fixed) == pytest.approx(best)


@given(st.integers(0, 1000), st.integers(1, 4))
def test_the_marginals_are_the_sums_over_all_paths(seed, scenes):
    scores = np.random.default_rng(seed).normal(size=(3, scenes, 1, 3))
    neighbours = np.array([[0, 0, 0], [0, 1, 1], [0, 1, 1]], dtype=float)
    being, near, far = np.exp(scores[:, :, 0])
    sums = np.zeros((scenes, 3))
    for path in product(range(3), repeat=scenes):
        weight = (far[0, path[0]] + neighbours[:, path[0]].mean() * near[0, path[0]]) * being[
            range(scenes), path
        ].prod()
        for at, (a, b) in enumerate(pairwise(path), 1):
            weight *= (a == b) + neighbours[a, b] * near[at, b] + far[at, b]
        sums[range(scenes), path] += weight
    found = forward_backward(scores, neighbours[None])
    assert found.log_partition == pytest.approx(np.log(sums[0].sum()))
    assert found.probability[0, :, 0] == pytest.approx(sums / sums[0].sum())
