"""From a cast to its ties, graphs, measures and speech."""

from llmnet.network.centrality import add_measures, community_numbers
from llmnet.network.cooccurrence import cooccurrences
from llmnet.network.graph import Presence, find_presence, find_ties, graphs_by_chapter, make_graph
from llmnet.network.structure import MAIN_CAST, measure_network
from llmnet.network.ties import Passage, Tie, Ties, Weights, tie, total

__all__ = [
    "MAIN_CAST",
    "Passage",
    "Presence",
    "Tie",
    "Ties",
    "Weights",
    "add_measures",
    "community_numbers",
    "cooccurrences",
    "find_presence",
    "find_ties",
    "graphs_by_chapter",
    "make_graph",
    "measure_network",
    "tie",
    "total",
]
