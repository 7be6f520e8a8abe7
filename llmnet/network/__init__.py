"""From a cast to its ties, graphs and centralities."""

from llmnet.network.centrality import add_measures
from llmnet.network.cooccurrence import cooccurrences
from llmnet.network.graph import Presence, find_presence, find_ties, graphs_by_chapter, make_graph
from llmnet.network.ties import Passage, Tie, Ties, Weights, tie, total

__all__ = [
    "Passage",
    "Presence",
    "Tie",
    "Ties",
    "Weights",
    "add_measures",
    "cooccurrences",
    "find_presence",
    "find_ties",
    "graphs_by_chapter",
    "make_graph",
    "tie",
    "total",
]
