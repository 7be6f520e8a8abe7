"""Measures of a whole network. docs/network.md defines each, and says when it is undefined, which is `None` here."""

import random
from statistics import fmean

import networkx as nx

from llmnet.errors import UsageError
from llmnet.network.centrality import EXACT_PATHS_LIMIT, SAMPLED_SOURCES, communities, rounded

MAIN_CAST = 15
"""How many characters books are compared by. Most novels have so many, and in few are they all tied to each other."""

MEASURES = (
    "density", "clustering", "centralisation", "modularity", "path_length", "assortativity", "weighted_assortativity",
)  # fmt: skip


def measure_network(graph: nx.Graph, main: int | None = None) -> dict[str, float | None]:
    """The numbers of `characters` and `ties` and the `MEASURES`, of a graph or of its `main` most mentioned nodes.

    A graph with fewer nodes than `main` gets no measures, since they could not be compared with another's.

    >>> star = measure_network(nx.star_graph(3))
    >>> star["density"], star["centralisation"], star["path_length"]
    (0.5, 1.0, 1.5)
    """
    if main is not None and main < 1:
        raise UsageError(f"main cannot be {main}. Give 1 or more.")
    nodes = sorted(graph, key=lambda node: -graph.nodes[node].get("mentions", 0))[:main] if main else list(graph)
    graph = _numbered(graph, nodes)
    counts: dict[str, float | None] = {"characters": len(graph), "ties": graph.number_of_edges()}
    if len(graph) < max(main or 0, 2):
        return counts | dict.fromkeys(MEASURES)
    is_tied = graph.number_of_edges() > 0
    values = (
        nx.density(graph),
        nx.average_clustering(graph),
        _centralisation(graph),
        nx.community.modularity(graph, communities(graph)) if is_tied else None,
        _path_length(graph) if is_tied else None,
        _assortativity(graph, None),
        _assortativity(graph, "weight"),
    )
    return counts | {
        name: None if v is None else rounded(round(v, 9)) for name, v in zip(MEASURES, values, strict=True)
    }


def _numbered(graph: nx.Graph, nodes: list[object]) -> nx.Graph:
    """The subgraph, numbered in the given order. Louvain's result hangs on that, and `subgraph` does not keep it."""
    number = {node: index for index, node in enumerate(nodes)}
    part = nx.Graph()
    part.add_nodes_from((number[node], graph.nodes[node]) for node in nodes)
    part.add_edges_from((number[a], number[b], d) for a, b, d in graph.edges(data=True) if a in number and b in number)
    return part


def _centralisation(graph: nx.Graph) -> float | None:
    """Freeman's: the sum of everyone's shortfall from the highest degree centrality, over that of a star."""
    shares = nx.degree_centrality(graph).values()
    return (len(graph) * max(shares) - sum(shares)) / (len(graph) - 2) if len(graph) > 2 else None


def _path_length(graph: nx.Graph) -> float:
    """The mean number of steps, over the pairs that a path joins."""
    tied = [node for node in graph if graph.degree(node)]
    sources = tied if len(tied) <= EXACT_PATHS_LIMIT else random.Random(0).sample(tied, SAMPLED_SOURCES)
    reached = (nx.single_source_shortest_path_length(graph, source) for source in sources)
    return fmean(steps for lengths in reached for steps in lengths.values() if steps)


def _assortativity(graph: nx.Graph, weight: str | None) -> float | None:
    """Newman's coefficient: the modularity of the split into women and men, over the most that it could be."""
    sides = [{node for node, own in graph.nodes(data="gender") if own == gender} for gender in ("female", "male")]
    known = graph.subgraph(sides[0] | sides[1]).copy()
    ends = [sum(degree for _, degree in known.degree(side, weight)) for side in sides]
    if not all(ends):
        return None
    return nx.community.modularity(known, sides, weight) / (1 - sum((end / sum(ends)) ** 2 for end in ends))
