"""Who is central, and who belongs together. Every measure is defined for disconnected and tiny networks too."""

import math
from fractions import Fraction
from typing import Any

import networkx as nx

EXACT_PATHS_LIMIT = 1000
SAMPLED_SOURCES = 200


def add_measures(graph: nx.Graph) -> None:
    """Give each node its `degree`, `strength`, `betweenness`, `pagerank` and `community`."""
    nodes = list(graph)
    numbered = nx.convert_node_labels_to_integers(graph)
    community = community_numbers(graph)
    between = betweenness(numbered)
    pagerank = nx.pagerank(numbered, tol=1e-12, max_iter=1000)
    for index, node in enumerate(nodes):
        graph.nodes[node].update(
            degree=graph.degree(node),
            strength=graph.degree(node, weight="weight"),
            betweenness=rounded(between[index]),
            pagerank=rounded(pagerank[index]),
            community=community[node],
        )


def community_numbers(graph: nx.Graph) -> dict[Any, int]:
    """Each node's community, numbered from 1."""
    nodes = list(graph)
    numbered = nx.convert_node_labels_to_integers(graph)  # sets of strings would iterate differently on every run
    return {nodes[index]: number for number, members in enumerate(communities(numbered), 1) for index in members}


def communities(graph: nx.Graph) -> list[set[int]]:
    """Louvain communities with a fixed seed, the one with the most weight first. A node with no tie is alone."""
    found = nx.community.louvain_communities(graph, seed=0)
    return sorted(found, key=lambda members: (-sum(dict(graph.degree(members, "weight")).values()), min(members)))


def betweenness(graph: nx.Graph) -> dict[Any, float]:
    """For each node, the mean share of the shortest paths between two others that pass through it.

    A tie's length is 1 / weight, scaled to a whole number so that equally short paths come out equal.

    >>> betweenness(nx.path_graph(3))
    {0: 0.0, 1: 1.0, 2: 0.0}
    """
    ties = [(one, other, Fraction(weight)) for one, other, weight in graph.edges(data="weight", default=1)]
    scale = math.lcm(*(weight.numerator for *_, weight in ties))
    tied = nx.Graph()
    tied.add_weighted_edges_from((one, other, scale // weight) for one, other, weight in ties)
    if len(tied) < 3:
        return dict.fromkeys(graph, 0.0)
    sample = SAMPLED_SOURCES if len(tied) > EXACT_PATHS_LIMIT else None
    paths = nx.betweenness_centrality(tied, sample, normalized=False, weight="weight", seed=0)
    return {node: paths.get(node, 0) / math.comb(len(graph) - 1, 2) for node in graph}


def rounded(value: float) -> float:
    """Six significant digits, which hides differences between processors."""
    return float(f"{value:.6g}") + 0.0
