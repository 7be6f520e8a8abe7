"""GEXF and GraphML, for Gephi, Cytoscape, igraph and networkx."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

import networkx as nx
from lxml import etree

from llmnet.network import Tie, tie

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_GEXF = "http://www.gexf.net/1.2draft"


def write_graphml(graph: nx.Graph, path: Path) -> None:
    """Write a graph whose attributes are scalars."""
    clean = nx.Graph()
    for node, values in graph.nodes(data=True):
        clean.add_node(_xml(node), **_scalars({"label": values.get("name", node)} | values))
    clean.add_edges_from((_xml(one), _xml(other), _scalars(values)) for one, other, values in graph.edges(data=True))
    nx.write_graphml(clean, path)


def write_gexf(graph: nx.Graph, path: Path) -> None:
    """Write a graph whose attributes are scalars. A node's label is its `name`. The file holds no date."""
    _save(_gexf(graph)[0], path)


def write_timeline(graph: nx.Graph, chapters: Mapping[int, nx.Graph], path: Path) -> None:
    """Write a dynamic GEXF whose time is the chapter's number.

    Nodes and edges exist in the chapters whose graphs hold them. There an edge has that chapter's `weight`, and the
    sum up to that chapter as `cumulative_weight`.
    """
    root, nodes, edges = _gexf(graph)
    root[-1].attrib.update({"mode": "dynamic", "timeformat": "integer"})
    declared = etree.Element("attributes", {"class": "edge", "mode": "dynamic"})
    for name in ("weight", "cumulative_weight"):
        etree.SubElement(declared, "attribute", id=name, title=name, type="double")
    root[-1].insert(-2, declared)

    seen: defaultdict[str, list[int]] = defaultdict(list)
    weights: defaultdict[Tie, dict[int, int]] = defaultdict(dict)
    for number, chapter in chapters.items():
        for node in chapter:
            seen[node].append(number)
        for one, other, weight in chapter.edges(data="weight"):
            weights[tie(one, other)][number] = weight
    for node, numbers in seen.items():
        _add_spells(nodes[node], numbers)
    for pair, by_chapter in weights.items():
        values = etree.SubElement(edges[pair], "attvalues")
        for (number, weight), so_far in zip(by_chapter.items(), accumulate(by_chapter.values()), strict=True):
            for name, value in (("weight", weight), ("cumulative_weight", so_far)):
                etree.SubElement(
                    values, "attvalue", {"for": name}, value=str(value), start=str(number), end=str(number)
                )
        _add_spells(edges[pair], by_chapter)
    _save(root, path)


def _gexf(graph: nx.Graph) -> tuple[Any, dict[str, Any], dict[Tie, Any]]:
    """The root element, and the element of each node and edge."""
    root = etree.Element("gexf", xmlns=_GEXF, version="1.2")
    etree.SubElement(etree.SubElement(root, "meta"), "creator").text = "llmnet"
    body = etree.SubElement(root, "graph", defaultedgetype="undirected", mode="static")
    node_values = {node: _scalars(values, omit="label") for node, values in graph.nodes(data=True)}
    edge_values = {(one, other): _scalars(values, omit="weight") for one, other, values in graph.edges(data=True)}
    _declare(body, "node", node_values.values())
    _declare(body, "edge", edge_values.values())
    nodes, edges = {}, {}
    parent = etree.SubElement(body, "nodes")
    for node, values in node_values.items():
        nodes[node] = etree.SubElement(parent, "node", id=_xml(node), label=_xml(values.get("name", node)))
        _add_values(nodes[node], values)
    parent = etree.SubElement(body, "edges")
    for number, ((one, other), values) in enumerate(edge_values.items()):
        weight = str(graph[one][other].get("weight", 1))
        edge = etree.SubElement(parent, "edge", id=str(number), source=_xml(one), target=_xml(other), weight=weight)
        _add_values(edge, values)
        edges[tie(one, other)] = edge
    return root, nodes, edges


def _declare(body: Any, owner: str, records: Iterable[Mapping[str, Any]]) -> None:
    kinds: defaultdict[str, set[type]] = defaultdict(set)
    for record in records:
        for name, value in record.items():
            kinds[name].add(type(value))
    if kinds:
        declared = etree.SubElement(body, "attributes", {"class": owner, "mode": "static"})
        for name, types in kinds.items():
            numeric = all(issubclass(kind, int | float) for kind in types)
            kind = "boolean" if types == {bool} else "long" if types == {int} else "double" if numeric else "string"
            etree.SubElement(declared, "attribute", id=name, title=name, type=kind)


def _add_values(element: Any, values: Mapping[str, Any]) -> None:
    if values:
        parent = etree.SubElement(element, "attvalues")
        for name, value in values.items():
            written = str(value).lower() if isinstance(value, bool) else str(value)
            etree.SubElement(parent, "attvalue", {"for": name}, value=written)


def _add_spells(element: Any, numbers: Iterable[int]) -> None:
    """One spell, both ends included, for each run of consecutive chapters."""
    spells = etree.SubElement(element, "spells")
    for _, members in groupby(enumerate(numbers), lambda member: member[1] - member[0]):
        run = [number for _, number in members]
        etree.SubElement(spells, "spell", start=str(run[0]), end=str(run[-1]))


def _save(root: Any, path: Path) -> None:
    path.write_bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def _scalars(values: Mapping[str, Any], omit: str = "") -> dict[str, Any]:
    return {
        name: _xml(value) if isinstance(value, str) else value
        for name, value in values.items()
        if value is not None and name != omit
    }


def _xml(value: object) -> str:
    """XML 1.0 cannot hold most control characters, even escaped, so they become the replacement character."""
    return _NOT_XML.sub("\ufffd", str(value))
