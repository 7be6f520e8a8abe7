"""The six unification rules of Amalvy, Labatut and Dufour (2025), kept for comparison."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import networkx as nx

from llmnet.identity.uses import Use, majority
from llmnet.lang.en.names import Name, nicknames_of


def _related(names: dict[str, Name]) -> Iterator[tuple[str, str]]:
    """Rules 1 to 3: titles aside, aliases share a first or a last name, or a nickname list relates them."""
    bearers = defaultdict(list)
    for alias, name in names.items():
        if name.words:
            bearers["first", name.words[0]].append(alias)
            bearers["last", name.words[-1]].append(alias)
    for (part, word), aliases in bearers.items():
        yield from combinations(aliases, 2)
        for nickname in sorted(nicknames_of(word)) if part == "first" else ():
            yield from ((alias, other) for alias in aliases for other in bearers.get(("first", nickname), ()))


def _inseparable(uses: Sequence[Use]) -> Iterator[tuple[str, str]]:
    """Rule 4: aliases that share a chain and never occur in one without each other."""
    chains = defaultdict(set)
    for use in uses:
        if use.chain is not None:
            chains[use.alias].add(use.chain)
    alike = defaultdict(list)
    for alias, own in chains.items():
        alike[frozenset(own)].append(alias)
    for aliases in alike.values():
        yield from combinations(aliases, 2)


def _cut(graph: nx.Graph, one: str, other: str) -> None:
    if nx.has_path(graph, one, other):
        paths = list(nx.all_shortest_paths(graph, one, other))
        graph.remove_edges_from([edge for path in paths for edge in nx.utils.pairwise(path)])


def unify(uses: Sequence[Use]) -> list[int]:
    """The number of each use's person. People are the connected components of the graph of aliases."""
    members = defaultdict(list)
    for index, use in enumerate(uses):
        members[use.alias].append(index)
    names = {alias: uses[members[alias][0]].name for alias in sorted(members)}
    genders = {
        alias: name.gender
        if name.gender != "unknown"
        else majority(Counter(uses[i].gender for i in members[alias]), 0.51)
        for alias, name in names.items()
    }
    graph = nx.Graph([*_related(names), *_inseparable(uses)])
    graph.add_nodes_from(names)
    pairs = [pair for part in sorted(map(sorted, nx.connected_components(graph))) for pair in combinations(part, 2)]
    for one, other in pairs:  # rule 5
        a, b = names[one].words, names[other].words
        if len(a) > 1 and len(b) > 1 and a[-1] == b[-1] and a[0] != b[0]:
            _cut(graph, one, other)
    for one, other in pairs:  # rule 6
        if {genders[one], genders[other]} == {"female", "male"}:
            _cut(graph, one, other)
    parts = sorted(map(sorted, nx.connected_components(graph)))
    people = {alias: number for number, part in enumerate(parts) for alias in part}
    return [people[use.alias] for use in uses]
