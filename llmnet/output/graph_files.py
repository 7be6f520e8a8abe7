"""GEXF and GraphML, for Gephi, Cytoscape, igraph and networkx.

GEXF is written line by line here, because networkx's writer dates the file and holds all of it in memory.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

import networkx as nx

from llmnet.network import Presence, Tie, Weights, tie

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = {ord(sign): f"&#{ord(sign)};" for sign in '&<>"\t\n\r'}


@dataclass(frozen=True)
class _Timeline:
    """The chapters of each node, and each edge's chapters with its weight there."""

    nodes: Mapping[str, set[int]]
    edges: Mapping[Tie, dict[int, int]]


def write_graphml(graph: nx.Graph, path: Path) -> None:
    """Write a graph whose attributes are scalars. A node's label is its `name`."""
    clean = nx.Graph()
    for node, values in graph.nodes(data=True):
        clean.add_node(_xml(node), **_scalars({"label": values.get("name", node)} | values))
    clean.add_edges_from((_xml(one), _xml(other), _scalars(values)) for one, other, values in graph.edges(data=True))
    nx.write_graphml(clean, path)


def write_gexf(graph: nx.Graph, path: Path) -> None:
    """Write a graph whose attributes are scalars. A node's label is its `name`."""
    _save(_gexf(graph, None), path)


def write_timeline(graph: nx.Graph, presence: Presence, by_chapter: Mapping[int, Weights], path: Path) -> None:
    """Write a dynamic GEXF whose time is the chapter's number.

    In each of its chapters, an edge has that chapter's `weight`, and the sum so far as `cumulative_weight`.
    """
    nodes = {node: set(presence[node]) for node in graph}
    edges: defaultdict[Tie, dict[int, int]] = defaultdict(dict)
    for chapter in sorted(by_chapter):
        for pair, weight in by_chapter[chapter].items():
            edges[pair][chapter] = weight
            for node in pair:
                nodes[node].add(chapter)
    _save(_gexf(graph, _Timeline(nodes, edges)), path)


def _gexf(graph: nx.Graph, timeline: _Timeline | None) -> Iterator[str]:
    mode = 'mode="dynamic" timeformat="integer"' if timeline else 'mode="static"'
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">'
    yield "<meta><creator>llmnet</creator></meta>"
    yield f'<graph defaultedgetype="{"directed" if graph.is_directed() else "undirected"}" {mode}>'
    yield from _declarations("node", "static", (_scalars(values, "label") for values in graph.nodes.values()))
    yield from _declarations("edge", "static", (_scalars(values, "weight") for *_, values in graph.edges(data=True)))
    if timeline:
        yield from _declarations("edge", "dynamic", [{"weight": 1.0, "cumulative_weight": 1.0}])
    ids = {node: _quoted(node) for node in graph}
    yield "<nodes>"
    for node, values in graph.nodes.items():
        content = _content(_values(_scalars(values, "label")), timeline.nodes[node] if timeline else ())
        yield f"<node id={ids[node]} label={_quoted(values.get('name', node))}>{content}</node>"
    yield "</nodes>"
    yield "<edges>"
    for number, (one, other, values) in enumerate(graph.edges(data=True)):
        weights = timeline.edges[tie(one, other)] if timeline else {}
        content = _content(_values(_scalars(values, "weight")) + _changing_weights(weights), weights)
        ends = f"source={ids[one]} target={ids[other]}"
        yield f'<edge id="{number}" {ends} weight="{values.get("weight", 1)}">{content}</edge>'
    yield "</edges>"
    yield "</graph>"
    yield "</gexf>"


def _declarations(owner: str, mode: str, records: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    kinds: defaultdict[str, set[type]] = defaultdict(set)
    for record in records:
        for name, value in record.items():
            kinds[name].add(type(value))
    if kinds:
        yield f'<attributes class="{owner}" mode="{mode}">'
        for name, types in kinds.items():
            numeric = all(issubclass(kind, int | float) for kind in types)
            kind = "boolean" if types == {bool} else "long" if types == {int} else "double" if numeric else "string"
            yield f'<attribute id={_quoted(name)} title={_quoted(name)} type="{kind}"/>'
        yield "</attributes>"


def _values(values: Mapping[str, Any]) -> str:
    return "".join(f"<attvalue for={_quoted(name)} value={_quoted(value)}/>" for name, value in values.items())


def _changing_weights(weights: Mapping[int, int]) -> str:
    return "".join(
        f'<attvalue for="weight" value="{weight}" start="{chapter}" end="{chapter}"/>'
        f'<attvalue for="cumulative_weight" value="{so_far}" start="{chapter}" end="{chapter}"/>'
        for (chapter, weight), so_far in zip(weights.items(), accumulate(weights.values()), strict=True)
    )


def _content(values: str, chapters: Iterable[int]) -> str:
    """A node's or an edge's values, and one spell, both ends included, for each run of consecutive chapters."""
    spells = ""
    for _, members in groupby(enumerate(sorted(chapters)), lambda member: member[1] - member[0]):
        run = [chapter for _, chapter in members]
        spells += f'<spell start="{run[0]}" end="{run[-1]}"/>'
    return (values and f"<attvalues>{values}</attvalues>") + (spells and f"<spells>{spells}</spells>")


def _save(lines: Iterable[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def _scalars(values: Mapping[str, Any], omit: str = "") -> dict[str, Any]:
    return {
        name: _xml(value) if isinstance(value, str) else value
        for name, value in values.items()
        if value is not None and name != omit
    }


def _quoted(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else _xml(value)
    return f'"{text.translate(_ESCAPES)}"'


def _xml(value: object) -> str:
    """XML 1.0 cannot hold most control characters, even escaped, so they become the replacement character."""
    return _NOT_XML.sub("\ufffd", str(value))
