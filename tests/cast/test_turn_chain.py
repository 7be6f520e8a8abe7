from itertools import product

import numpy as np
import pytest

from llmnet.voices.network import MOVES, NEIGHBOURS, _from_neighbours, take_turns
from llmnet.voices.tables import SCALES, presence, ranked, table


def move(odds, before, after):
    (spoke, heard), (speaks, hears) = before, after
    kept = [speaks == spoke and hears == heard, speaks == heard and hears == spoke]
    return odds @ [*kept, speaks == spoke, speaks == heard, hears == spoke, hears == heard, True]


@pytest.mark.parametrize("seed", range(5))
def test_the_chain_of_turns_agrees_with_a_sum_over_all_paths(seed):
    random, length, width = np.random.default_rng(seed), 3, 3
    candidates = np.array([[0, *random.permutation([1, 2, 3])[:2]] for _ in range(length)])
    speakers, addressees = random.random((2, length, width))
    odds = random.random((length, len(MOVES)))
    expected = np.zeros((2, length, width))
    for path in product([(s, a) for s, a in product(range(width), repeat=2) if s != a or s == 0], repeat=length):
        people = [candidates[step, list(pair)] for step, pair in enumerate(path)]
        weight = np.prod([speakers[step, s] * addressees[step, a] for step, (s, a) in enumerate(path)])
        weight *= np.prod([move(odds[step], people[step - 1], people[step]) for step in range(1, length)])
        for step, pair in enumerate(path):
            expected[[0, 1], step, pair] += weight
    found = take_turns(*(array[:, None] for array in (speakers, addressees, candidates, odds)))
    assert np.allclose(np.array(found)[:, :, 0], expected / expected.sum(axis=-1, keepdims=True))


@pytest.mark.parametrize("seed", range(5))
def test_presence_and_ranks_agree_with_dense_arithmetic(seed):
    random = np.random.default_rng(seed)
    dense, tokens = random.uniform(0.1, 1, (30, 4)) * (random.random((30, 4)) < 0.5), np.sort(random.choice(900, 30))
    beliefs = table(*np.indices(dense.shape), dense, dense.shape)
    assert np.allclose(ranked(beliefs, 2)[1], -np.sort(-dense)[:, :2])
    columns = presence(beliefs, tokens, np.array([400]), np.array([410]))(np.array([0]), np.arange(4)[None])
    sides = [(400 - tokens, tokens < 400), (tokens - 410, tokens >= 410)]
    sums = [np.exp(-gap[own] / scale) @ dense[own] for scale in SCALES for gap, own in sides]
    assert np.allclose(np.array(columns)[:, 0], np.log1p(3 * np.array(sums)) / 2, atol=1e-4)


def test_notes_pass_to_the_same_person_in_neighbouring_items():
    random = np.random.default_rng(0)
    candidates = np.array([random.permutation(5)[:3] for _ in range(6)])
    notes = random.normal(size=(6, 3, len(NEIGHBOURS)))
    expected = np.zeros_like(notes)
    for item, place, number in np.ndindex(notes.shape):
        if 0 <= (other := item + NEIGHBOURS[number]) < len(notes):
            expected[item, place, number] = notes[other, candidates[other] == candidates[item, place], number].sum()
    assert np.allclose(_from_neighbours(notes, candidates, np), expected)
