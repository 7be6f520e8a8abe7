"""Arranges parents, spouses and siblings as trees of descent, as they are drawn at the front of a novel."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import networkx as nx

from llmnet.relations.model import Relation


@dataclass(frozen=True)
class Branch:
    """A person, with their `spouses` and `children`. `parents` are all that are known of them."""

    person: str
    spouses: tuple[str, ...]
    parents: tuple[str, ...]
    children: tuple["Branch", ...]


def members(tree: Sequence[Branch]) -> Iterator[Branch]:
    """Every branch of a tree."""
    for branch in tree:
        yield branch
        yield from members(branch.children)


def family_trees(relations: Sequence[Relation], ids: Sequence[str]) -> list[tuple[Branch, ...]]:
    """Trees that show every such relation, each from an ancestor or from some siblings. `ids` gives the order.

    Someone who marries into a family stands in both trees. A sibling whose parents are not known stands with the rest.
    """
    rank = {key: number for number, key in enumerate(ids)}
    descent, married, siblings = nx.DiGraph(), nx.Graph(), nx.Graph()
    for role, graph in (("parent", descent), ("spouse", married), ("sibling", siblings)):
        graph.add_nodes_from(ids)
        graph.add_edges_from((r.source, r.target) for r in relations if r.relation == role)

    def ordered(people: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(people, key=rank.__getitem__))

    def brood(people: Sequence[str]) -> tuple[str, ...]:
        near = {other for person in people for other in nx.node_connected_component(siblings, person)}
        return ordered({*people, *(other for other in near if not descent.pred[other])})

    def grow(person: str, shown: set[str]) -> Branch:
        """A child is shown once in a tree, which also ends any circle that corrections have made."""
        children = [child for child in brood(list(descent[person])) if child not in shown]
        shown.update(children)
        branches = tuple(grow(child, shown) for child in children)
        return Branch(person, ordered(married[person]), ordered(descent.pred[person]), branches)

    def facts(tree: Sequence[Branch]) -> set[frozenset[str]]:
        """The pairs whose tie a tree shows."""
        broods = [tree, *(branch.children for branch in members(tree))]
        pairs = [(b.person, other) for b in members(tree) for other in b.spouses]
        pairs += [(one.person, other.person) for own in broods for one in own for other in own if one != other]
        pairs += [
            (p, c.person) for b in members(tree) for c in b.children for p in c.parents if p in (b.person, *b.spouses)
        ]
        return set(map(frozenset, pairs))

    groups = map(ordered, nx.connected_components(siblings))
    tops = [group for group in groups if not any(descent.pred[person] for person in group)]
    grown = [tuple(grow(person, seen) for person in top) for top, seen in zip(tops, map(set, tops), strict=True)]
    trees, shown = [], set[frozenset[str]]()
    for tree in sorted(grown, key=lambda tree: -len(facts(tree))):
        if facts(tree) - shown:
            trees.append(tree)
            shown |= facts(tree)
    return sorted(trees, key=lambda tree: min(rank[branch.person] for branch in members(tree)))
