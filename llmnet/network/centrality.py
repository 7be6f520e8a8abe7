"""Who is central, and who belongs together. Every measure is defined for disconnected and tiny networks too."""

import networkx as nx
import numpy as np
from numpy.typing import NDArray

EXACT_BETWEENNESS_LIMIT = 2000
SAMPLED_SOURCES = 1000
_CELLS_PER_BLOCK = 1_000_000
_TOLERANCE = 1 + 1e-12


def add_measures(graph: nx.Graph) -> None:
    """Give each node its `degree`, `strength`, `betweenness`, `pagerank` and `community`."""
    nodes = list(graph)
    numbered = nx.convert_node_labels_to_integers(graph)  # sets of strings would iterate differently on every run
    community = {node: number for number, members in enumerate(communities(numbered), 1) for node in members}
    between = betweenness(numbered)
    pagerank = nx.pagerank(numbered, tol=1e-12, max_iter=1000)
    for index, node in enumerate(nodes):
        graph.nodes[node].update(
            degree=graph.degree(node),
            strength=graph.degree(node, weight="weight"),
            betweenness=_rounded(between[index]),
            pagerank=_rounded(pagerank[index]),
            community=community[index],
        )


def communities(graph: nx.Graph) -> list[set[int]]:
    """Louvain communities with a fixed seed, the one with the most weight first. A node with no tie is alone."""
    found = nx.community.louvain_communities(graph, seed=0)
    return sorted(found, key=lambda members: (-sum(dict(graph.degree(members, "weight")).values()), min(members)))


def betweenness(graph: nx.Graph) -> NDArray[np.float64]:
    """For nodes numbered from 0, the mean share of the shortest paths between two others that pass through each.

    A tie's length is 1 / weight. Beyond `EXACT_BETWEENNESS_LIMIT` nodes with ties, paths start from a seeded sample.

    >>> betweenness(nx.path_graph(3)).tolist()
    [0.0, 1.0, 0.0]
    """
    from scipy.sparse.csgraph import dijkstra

    scores = np.zeros(len(graph))
    tied = [node for node in graph if graph.degree(node)]
    if len(tied) < 3:
        return scores
    lengths = nx.to_scipy_sparse_array(graph, nodelist=tied, dtype=float, format="coo")
    lengths.data = 1 / lengths.data
    sources = np.arange(len(tied))
    if len(tied) > EXACT_BETWEENNESS_LIMIT:
        sources = np.random.RandomState(0).permutation(sources)[:SAMPLED_SOURCES]
    distances = dijkstra(lengths, indices=sources)
    edges = lengths.row, lengths.col, lengths.data
    if len(sources) == len(tied):  # most weak ties are not even the shortest way between their own ends
        is_direct = lengths.data <= distances[lengths.row, lengths.col] * _TOLERANCE
        edges = lengths.row[is_direct], lengths.col[is_direct], lengths.data[is_direct]
    for block in np.array_split(distances, min(len(sources), 1 + len(sources) * len(edges[0]) // _CELLS_PER_BLOCK)):
        scores[tied] += _dependencies(block, *edges)
    return scores * len(tied) / len(sources) / ((len(graph) - 1) * (len(graph) - 2))


def _dependencies(distances: NDArray, tails: NDArray, heads: NDArray, lengths: NDArray) -> NDArray[np.float64]:
    """Brandes's dependencies, summed over a block of sources.

    With nodes ranked by distance from a source, its path counts and its dependencies each solve a triangular system.
    """
    from scipy.sparse import csr_array, eye_array
    from scipy.sparse.linalg import spsolve_triangular

    count, size = distances.shape
    ranks = distances.argsort(axis=1).argsort(axis=1) + size * np.arange(count)[:, None]
    near, far = distances[:, tails], distances[:, heads]
    sources, edges = np.nonzero((near < far) & (near + lengths <= far * _TOLERANCE))
    steps = ranks[sources, heads[edges]], ranks[sources, tails[edges]]
    system = eye_array(count * size, format="csr") - csr_array((np.ones(len(edges)), steps), (count * size,) * 2)
    is_source = np.arange(count * size) % size == 0
    paths = spsolve_triangular(system, is_source.astype(float), unit_diagonal=True)
    shares = np.divide(1, paths, out=np.zeros_like(paths), where=paths > 0)
    onward = spsolve_triangular(system.T, shares, lower=False, unit_diagonal=True) - shares
    return np.where(is_source, 0, paths * onward)[ranks].sum(axis=0)


def _rounded(value: float) -> float:
    """Six significant digits, which hides differences between processors."""
    return float(f"{value:.6g}")
