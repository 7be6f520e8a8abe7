"""Networks from output folders, GEXF and GraphML."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import networkx as nx

from llmnet.cast.characters import NARRATOR
from llmnet.errors import LlmnetError
from llmnet.evaluation.measures import Network, Vertex, make_network
from llmnet.evaluation.networks import make_vertex

_READERS = {".gexf": nx.read_gexf, ".graphml": nx.read_graphml}


def read_network(path: Path) -> Network:
    """The network in a GEXF or GraphML file, or in an output folder."""
    file = path / "network.graphml" if path.is_dir() else path
    if not file.is_file():
        raise LlmnetError(f"There is no {file}. Give one book's output folder, a GEXF file or a GraphML file.")
    if file.suffix.lower() not in _READERS:
        raise LlmnetError(f"{file} is not a .gexf or .graphml file. Export the network in one of those formats.")
    try:
        return graph_network(_READERS[file.suffix.lower()](file))
    except (ParseError, nx.NetworkXError, ValueError, LookupError, TypeError) as error:
        raise LlmnetError(f"Cannot read {file}: {error}. Correct it, or export the network again.") from error


def graph_network(graph: nx.Graph) -> Network:
    """A graph as the measures see it.

    A node's aliases are its `aliases` attribute, joined by `|`, or else its `name`, its `label` or its id. An edge
    without a `weight` has weight 1. Directions are ignored, and edges between the same two nodes add up.
    """
    vertices = {node: _vertex(node, _lowered(values)) for node, values in graph.nodes(data=True)}
    ties = [(a, b, _number(_lowered(values), "weight", 1, f"{a} – {b}")) for a, b, values in graph.edges(data=True)]
    return make_network(vertices, ties)


def _lowered(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in values.items() if value is not None and str(value).strip()}


def _vertex(node: object, values: Mapping[str, Any]) -> Vertex:
    name = str(values.get("name", values.get("label", node)))
    aliases = str(values.get("aliases", "" if name == NARRATOR else name))
    return make_vertex(aliases.split("|"), int(_number(values, "mentions", 0, name)))


def _number(values: Mapping[str, Any], attribute: str, default: float, owner: str) -> float:
    value = values.get(attribute, default)
    if isinstance(value, list):  # a GEXF timeline: (value, start, end) for each period
        value = sum(period[0] for period in value)
    if not 0 <= float(value) < math.inf:
        raise ValueError(f"the {attribute} of {owner} is {value}, not a number from 0 up")
    return float(value)
