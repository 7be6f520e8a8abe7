from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llmnet.evaluation.matching import best_total, tied_matchings
from llmnet.evaluation.measures import MEASURES, Vertex, make_network, match_vertices, network_scores


@st.composite
def graphs(draw, most=5):
    """Few aliases and few counts, so that namesakes and ties are common."""
    vertex = st.builds(Vertex, st.frozensets(st.sampled_from("ABCD"), min_size=1, max_size=3), st.integers(1, 3))
    vertices = draw(st.lists(vertex, min_size=1, max_size=most))
    index = st.integers(0, len(vertices) - 1)
    return dict(enumerate(vertices)), draw(st.lists(st.tuples(index, index, st.integers(1, 5)), max_size=9))


def network(names, *ties):
    return make_network({name: Vertex(frozenset(name.split("|"))) for name in names}, ties)


def every_matching(pairs):
    rows, columns = sorted({r for r, _ in pairs}), sorted({c for _, c in pairs})
    orders = set(permutations(columns + [None] * len(rows), len(rows)))
    return {frozenset(pair for pair in zip(rows, order, strict=True) if pair in pairs) for order in orders}


def test_a_worked_example():
    gold = network(["Anne|Miss Elliot", "Mary", "Walter"], ("Anne|Miss Elliot", "Mary", 4), ("Mary", "Walter", 2))
    ours = network(
        ["Anne", "Miss Elliot", "Mary|Hall", "Bath"],
        ("Anne", "Mary|Hall", 1),
        ("Anne", "Bath", 2),
        ("Bath", "Mary|Hall", 2),
    )
    expected = [37.5, 200 / 3, 48, 100 / 3, 50, 40, 50 / 3, 25, 20]
    assert network_scores(ours, gold) == pytest.approx(dict(zip(MEASURES, expected, strict=True)))


def test_an_empty_prediction_scores_nothing_and_two_edgeless_networks_agree():
    assert set(network_scores(network([]), network(["Anne"])).values()) == {0}
    assert network_scores(network(["Mary"]), network(["Anne"]))["WF1_E"] == 100
    assert network_scores(network("AB"), network("AB", ("A", "B", 1)))["F1_E"] == 0


def test_a_character_without_an_alias_is_left_out_with_its_edges():
    ours = make_network({"i": Vertex(frozenset()), "a": Vertex(frozenset("A"))}, [("i", "a", 9)])
    assert ours == network("A")


def test_namesakes_are_told_apart_by_their_mention_counts():
    ours = make_network({0: Vertex(frozenset("A"), 9)}, [])
    gold = make_network({0: Vertex(frozenset("A"), 1), 1: Vertex(frozenset("A"), 7)}, [])
    assert gold.vertices[match_vertices(ours, gold)[0]].mentions == 7


@settings(max_examples=200)
@given(graphs(), graphs(), st.randoms())
def test_order_and_ids_change_nothing_and_a_network_scores_100_against_itself(ours, gold, random):
    def disguised(graph):
        vertices, ties = graph
        ids = {key: f"{random.random()}-{key}" for key in random.sample(list(vertices), len(vertices))}
        ties = [(ids[b], ids[a], weight) for a, b, weight in random.sample(ties, len(ties))]
        return make_network({new: vertices[key] for key, new in ids.items()}, ties)

    scores = network_scores(make_network(*ours), make_network(*gold))
    assert network_scores(disguised(ours), disguised(gold)) == pytest.approx(scores)
    assert set(network_scores(disguised(gold), make_network(*gold)).values()) == {100}


@given(graphs(), graphs())
def test_weighted_scores_never_exceed_unweighted_ones(ours, gold):
    scores = network_scores(make_network(*ours), make_network(*gold))
    for measure in ("Pre_E", "Rec_E", "F1_E"):
        assert 0 <= scores[f"W{measure}"] <= scores[measure] + 1e-9 <= 100 + 1e-9


@given(st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), st.integers(1, 3), min_size=1))
def test_matchings_equal_brute_force(gains):
    totals = {matching: sum(gains[pair] for pair in matching) for matching in every_matching(gains)}
    assert best_total(gains) == max(totals.values())
    found = [frozenset(matching.items()) for matching in tied_matchings(gains)]
    assert sorted(map(sorted, found)) == sorted(sorted(m) for m, total in totals.items() if total == best_total(gains))


@given(graphs(4), graphs(4))
def test_the_vertex_matching_equals_brute_force(ours, gold):
    ours, gold = make_network(*ours), make_network(*gold)
    pairs = {(u, v): (a, b) for u, a in enumerate(ours.vertices) for v, b in enumerate(gold.vertices)}
    pairs = {pair: (a, b) for pair, (a, b) in pairs.items() if a.aliases & b.aliases}

    def merit(matching):
        ends = [pairs[pair] for pair in matching]
        jaccard = sum(Fraction(len(a.aliases & b.aliases), len(a.aliases | b.aliases)) for a, b in ends)
        return jaccard, -sum(abs(a.mentions - b.mentions) for a, b in ends)

    assert merit(match_vertices(ours, gold).items()) == max(map(merit, every_matching(pairs)))
    largest = max(map(len, every_matching(pairs)))
    assert network_scores(ours, gold)["Rec_V"] == pytest.approx(100 * largest / len(gold.vertices))
