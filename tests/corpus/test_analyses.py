"""The comparisons, on made-up books whose truth is known."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmnet.corpus.analyses import ALL_BOOKS, analyse, estimate_means
from llmnet.corpus.measures import EQUAL, MATCH_RATIO, RAW, BookTables, match_by_mentions, measure_book

PLACES = [{"id": str(n), "setting": ("indoor", "outdoor", "unknown")[n % 3], "scope": "name"} for n in range(60)]


def person(name, gender, mentions):
    """Centrality follows from mentions alone."""
    return {"id": name, "gender": gender, "mentions": str(mentions)} | dict.fromkeys(
        ("degree", "betweenness", "pagerank"), str(mentions)
    )


def book(people, visits):
    placements = [{"character": c, "place": str(p), "relation": "IN"} for c, places in visits.items() for p in places]
    return BookTables(people, PLACES, [*placements, {"character": people[0]["id"], "place": "59", "relation": "TO"}])


def findings(books, groups=None):
    found = analyse({str(n): measure_book(tables) for n, tables in enumerate(books)}, groups or {})
    return {(f.comparison.measure, f.comparison.control, f.group): f for f in found}


def wandering(seed, heros_range):
    draw = random.Random(seed).choices
    visits = {"hero": draw(range(heros_range), k=200), "friend": draw(range(15), k=30)}
    return book([person("friend", "male", 50), person("hero", "female", 500)], visits)


def test_being_mentioned_more_is_not_taken_for_mobility():
    found = findings(wandering(seed, 15) for seed in range(40))
    assert found["places", RAW, ALL_BOOKS].verdict == "higher for protagonists"
    assert found["places", EQUAL, ALL_BOOKS].verdict == "no clear difference"


def test_a_real_difference_survives_the_control_and_shows_in_its_group():
    groups = {str(n): ("Travel", "Home", "travel", "Home")[n % 4] for n in range(20)}
    found = findings((wandering(n, 5 if n % 2 else 55) for n in range(20)), groups)
    assert found["places", EQUAL, "Travel"].verdict == "higher for protagonists"
    assert found["places", EQUAL, "Home"].verdict == "higher for others"
    assert len(found["places", EQUAL, "Travel"].differences) == 10


def test_in_the_equal_sample_each_character_counts_the_same():
    people = [person("a", "female", 90), person("b", "female", 9), person("c", "male", 9), person("d", "male", 9)]
    found = findings([book(people, {"a": [0] * 45, "b": [1] * 5 + [2] * 9, "c": [0, 1, 1, 1, 1], "d": [2]})])
    assert found["indoor share", EQUAL, ALL_BOOKS].differences == {"0": pytest.approx(0.5 - 0.2)}
    assert found["indoor share", RAW, ALL_BOOKS].differences == {"0": pytest.approx(0.9 - 0.2)}


def test_matching_removes_the_centrality_that_mentions_bring():
    people = [person("a", "male", 900), person("b", "male", 20), person("c", "female", 20), person("d", "unknown", 5)]
    found = findings([book(people, {})] * 5)
    assert found["degree", RAW, ALL_BOOKS].verdict == "higher for men"
    assert found["degree", EQUAL, ALL_BOOKS].difference.value == 0


def test_few_books_get_no_interval_and_empty_books_are_left_out():
    found = findings([wandering(0, 55), wandering(1, 55), BookTables([], [], [])])["places", EQUAL, ALL_BOOKS]
    assert (len(found.differences), found.verdict) == (2, "too few books")
    assert found.bounds(found.difference)[1:] == (None, None)


def test_intervals_of_a_small_group_cover_the_truth_about_as_often_as_they_claim():
    estimates = estimate_means(np.random.default_rng(1).normal(size=(8, 1000)))
    assert 925 <= sum(estimate.low <= 0 <= estimate.high for estimate in estimates) <= 975


@given(*[st.lists(st.integers(0, 30), max_size=12)] * 2)
def test_matched_pairs_are_close_and_none_is_missed(first, second):
    women, men = ([person(f"{g}{n}", g, m) for n, m in enumerate(ms)] for g, ms in (("f", first), ("m", second)))

    def close(one, other):
        low, high = sorted(int(c["mentions"]) for c in (one, other))
        return 0 < high <= MATCH_RATIO * low

    ones, others = match_by_mentions(women, men)
    assert all(close(*pair) for pair in zip(ones, others, strict=True))
    assert len({c["id"] for c in ones + others}) == 2 * len(ones)
    assert not any(close(w, m) for w in women if w not in ones for m in men if m not in others)
