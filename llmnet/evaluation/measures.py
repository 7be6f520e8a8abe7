"""The nine measures of a predicted character network against a gold one. docs/measures.md defines them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice, product
from math import fsum
from typing import TypeVar

from llmnet.evaluation.matching import best_total, independent_parts, tied_matchings

MEASURES = ("Pre_V", "Rec_V", "F1_V", "Pre_E", "Rec_E", "F1_E", "WPre_E", "WRec_E", "WF1_E")
HEADLINE = ("F1_V", "F1_E", "WF1_E")
_TIES_TRIED = 1000

Edge = tuple[int, int]
K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Vertex:
    """A character's aliases, and how often it is mentioned, and where if that is known."""

    aliases: frozenset[str]
    mentions: int = 0
    spans: tuple[tuple[int, int], ...] = field(default=(), compare=False, repr=False)

    @property
    def label(self) -> str:
        return " / ".join(sorted(self.aliases))


@dataclass(frozen=True)
class Network:
    """A network as the measures see it, made by `make_network`. An edge is two indices, the lower first."""

    vertices: tuple[Vertex, ...]
    edges: Mapping[Edge, float]


def make_network(vertices: Mapping[K, Vertex], ties: Iterable[tuple[K, K, float]]) -> Network:
    """The network of the vertices that have an alias, in an order that depends on neither their ids nor their order.

    Repeated ties add up. Loops and ties without weight are left out.
    """
    kept = {key: vertex for key, vertex in vertices.items() if vertex.aliases}
    neighbours: dict[K, dict[K, float]] = {key: defaultdict(float) for key in kept}
    for one, other, weight in ties:
        if one != other and weight > 0 and one in kept and other in kept:
            neighbours[one][other] += weight
            neighbours[other][one] += weight
    own = {key: (vertex.label, vertex.mentions) for key, vertex in kept.items()}
    order = sorted(kept, key=lambda key: (own[key], sorted((own[n], w) for n, w in neighbours[key].items())))
    index = {key: number for number, key in enumerate(order)}
    edges = {(index[a], index[b]): w for a in order for b, w in neighbours[a].items() if index[a] < index[b]}
    return Network(tuple(kept[key] for key in order), dict(sorted(edges.items())))


def network_scores(predicted: Network, gold: Network) -> dict[str, float]:
    """The nine measures, as percentages. A prediction without characters scores 0, unless the gold has none either.

    >>> anne, walter = Vertex(frozenset({"Anne"})), Vertex(frozenset({"Walter"}))
    >>> gold = make_network({1: anne, 2: walter}, [(1, 2, 3)])
    >>> scores = network_scores(make_network({1: anne}, []), gold)
    >>> scores["Pre_V"], scores["Rec_V"], scores["F1_E"]
    (100.0, 50.0, 0.0)
    """
    if not predicted.vertices or not gold.vertices:
        return dict.fromkeys(MEASURES, 0.0 if predicted.vertices or gold.vertices else 100.0)
    shared = shared_aliases(predicted, gold)
    purity = best_total({(u, v): count / len(predicted.vertices[u].aliases) for (u, v), count in shared.items()})
    found = best_total(dict.fromkeys(shared, 1))
    scores = precision_recall_f1(purity, len(predicted.vertices), found, len(gold.vertices))
    credits = _credits(scaled_weights(predicted), scaled_weights(gold), match_vertices(predicted, gold))
    for earned in (len(credits), fsum(credits)):
        scores += precision_recall_f1(earned, len(predicted.edges), earned, len(gold.edges))
    return dict(zip(MEASURES, scores, strict=True))


def precision_recall_f1(right: float, predicted: float, found: float, gold: float) -> tuple[float, ...]:
    """`right / predicted`, `found / gold` and their harmonic mean, as percentages: 100 where both sides are empty."""
    if not predicted or not gold:
        return (0.0 if predicted or gold else 100.0,) * 3
    precision, recall = 100 * (right / predicted), 100 * (found / gold)
    return precision, recall, 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def shared_aliases(predicted: Network, gold: Network) -> dict[Edge, int]:
    """How many aliases each predicted vertex shares with each gold one, where it shares any."""
    owners = defaultdict(list)
    for v, vertex in enumerate(gold.vertices):
        for alias in vertex.aliases:
            owners[alias].append(v)
    pairs = {(u, v) for u, vertex in enumerate(predicted.vertices) for a in vertex.aliases for v in owners[a]}
    return {(u, v): len(predicted.vertices[u].aliases & gold.vertices[v].aliases) for u, v in sorted(pairs)}


def match_vertices(predicted: Network, gold: Network) -> dict[int, int]:
    """The gold vertex of each predicted one that has a match.

    The highest total Jaccard similarity wins, then the closest mention counts if both sides have any, then the best
    edges.
    """
    counts = [sum(vertex.mentions for vertex in side.vertices) for side in (predicted, gold)]
    nudge = 1e-6 / (1 + sum(counts)) if all(counts) else 0
    gains = {}
    for (u, v), count in shared_aliases(predicted, gold).items():
        ours, theirs = predicted.vertices[u], gold.vertices[v]
        gains[u, v] = count / len(ours.aliases | theirs.aliases) - nudge * abs(ours.mentions - theirs.mentions)
    choices = [list(islice(tied_matchings(part), _TIES_TRIED)) for part in independent_parts(gains)]
    settled = {u: v for choice in choices if len(choice) == 1 for u, v in choice[0].items()}
    tied = [choice for choice in choices if len(choice) > 1]
    at_stake = {u for choice in tied for matching in choice for u in matching}
    edges = {edge: weight for edge, weight in scaled_weights(predicted).items() if not at_stake.isdisjoint(edge)}
    gold_edges = scaled_weights(gold)

    def merit(matching: dict[int, int]) -> tuple[int, float]:
        credits = _credits(edges, gold_edges, matching)
        return len(credits), fsum(credits)

    combinations = islice(product(*tied), _TIES_TRIED)
    return max((settled | {u: v for part in parts for u, v in part.items()} for parts in combinations), key=merit)


def counterpart(edge: Edge, matching: Mapping[int, int]) -> Edge:
    """The gold pair that a predicted edge maps to. An end without a match is -1."""
    one, other = matching.get(edge[0], -1), matching.get(edge[1], -1)
    return min(one, other), max(one, other)


def scaled_weights(network: Network) -> dict[Edge, float]:
    """Each edge's weight as a share of the largest."""
    largest = max(network.edges.values(), default=1)
    return {edge: weight / largest for edge, weight in network.edges.items()}


def _credits(edges: Mapping[Edge, float], gold: Mapping[Edge, float], matching: Mapping[int, int]) -> list[float]:
    """What each right edge earns."""
    mapped = ((counterpart(edge, matching), weight) for edge, weight in edges.items())
    return [1 - abs(weight - gold[edge]) for edge, weight in mapped if edge in gold]
