"""The measures of a whole network, against graphs worked out by hand."""

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmnet.errors import UsageError
from llmnet.network import add_measures, measure_network, structure


def graph_of(people, ties):
    graph = nx.Graph()
    for rank, (name, gender) in enumerate(people.items()):
        graph.add_node(name, gender=gender, mentions=100 - rank)
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in ties.items())
    return graph


def bridge():
    """A triangle of women and one of men, with ties of weight 2, joined by c and d with 1. Nobody knows g.

    a       e
    | > c-d < |   g
    b       f
    """
    people = dict.fromkeys("abc", "female") | dict.fromkeys("def", "male") | {"g": "unknown"}
    return graph_of(people, dict.fromkeys(["ab", "ac", "bc", "de", "df", "ef"], 2) | {"cd": 1})


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("density", 7 / 21),
        ("clustering", (4 * 1 + 2 * 1 / 3 + 0) / 7),  # one of c's three pairs of neighbours is tied
        ("centralisation", (4 * 1 + 2 * 0 + 3) / (6 * 5)),  # shortfalls from degree 3, over a star's
        ("modularity", 2 * (6 / 13 - (13 / 26) ** 2)),  # each triangle holds 6 of 13, and half of the strength
        ("path_length", (7 * 1 + 4 * 2 + 4 * 3) / 15),
        ("assortativity", (6 / 7 - 1 / 2) / (1 - 1 / 2)),
        ("weighted_assortativity", (12 / 13 - 1 / 2) / (1 - 1 / 2)),
    ],
)
def test_a_measure_of_two_triangles_and_a_bridge(measure, expected):
    assert measure_network(bridge())[measure] == pytest.approx(expected, abs=1e-5)


def test_the_centralities_of_two_triangles_and_a_bridge():
    graph = bridge()
    add_measures(graph)
    assert [graph.nodes["c"][name] for name in ("degree", "strength")] == [3, 5]
    assert graph.nodes["c"]["betweenness"] == pytest.approx(2 * 3 / 15)  # from a or b to d, e or f
    assert [community for _, community in graph.nodes(data="community")] == [1, 1, 1, 2, 2, 2, 3]
    assert graph.nodes["g"]["pagerank"] == pytest.approx(0.15 / (7 - 0.85), abs=1e-6)  # g = (0.15 + 0.85 g) / 7


def test_the_main_characters_are_the_most_mentioned():
    graph = bridge()
    graph.nodes["a"]["mentions"] = 1
    assert measure_network(graph, 3) == pytest.approx(  # b - c - d
        {"characters": 3, "ties": 2, "density": 2 / 3, "clustering": 0, "centralisation": 1, "modularity": 0}
        | {"path_length": 4 / 3, "assortativity": -1 / 3, "weighted_assortativity": -1 / 5},
        abs=1e-5,
    )


def test_what_is_undefined_or_not_comparable_is_none():
    def undefined(*arguments):
        return {name for name, value in measure_network(*arguments).items() if value is None}

    by_gender = {"assortativity", "weighted_assortativity"}
    assert undefined(bridge(), 8) == undefined(nx.Graph()) == undefined(nx.empty_graph(1)) == set(structure.MEASURES)
    assert undefined(bridge(), 3) == by_gender
    assert undefined(nx.path_graph(2)) == {"centralisation", *by_gender}
    assert undefined(nx.empty_graph(3)) == {"modularity", "path_length", *by_gender}
    with pytest.raises(UsageError, match="cannot be 0"):
        measure_network(bridge(), 0)


def test_a_sampled_path_length_is_close(monkeypatch):
    graph = nx.barabasi_albert_graph(90, 2, seed=1)
    monkeypatch.setattr(structure, "EXACT_PATHS_LIMIT", 60)
    monkeypatch.setattr(structure, "SAMPLED_SOURCES", 40)
    assert measure_network(graph)["path_length"] == pytest.approx(nx.average_shortest_path_length(graph), abs=0.15)


@given(
    st.lists(st.sampled_from(["female", "male", "unknown"]), min_size=8, max_size=8),
    st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)).filter(lambda pair: pair[0] < pair[1]), min_size=3),
)
def test_assortativity_is_that_of_networkx_among_women_and_men(genders, pairs):
    graph = graph_of(dict(enumerate(genders)), dict.fromkeys(pairs, 3))
    found = measure_network(graph)
    assert found["assortativity"] == pytest.approx(found["weighted_assortativity"])
    if found["assortativity"] is not None:
        known = graph.subgraph(node for node in graph if genders[node] != "unknown")
        assert found["assortativity"] == pytest.approx(
            nx.attribute_assortativity_coefficient(known, "gender"), abs=1e-5
        )
