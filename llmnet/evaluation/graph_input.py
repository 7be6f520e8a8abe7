"""Networks from output folders, GEXF, GraphML and other tools' files."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, parse

import networkx as nx

from llmnet.cast.characters import NARRATOR
from llmnet.errors import LlmnetError
from llmnet.evaluation.formats.reading import read_other
from llmnet.evaluation.measures import Network, Vertex, make_network
from llmnet.evaluation.networks import make_vertex
from llmnet.lang import alias_key
from llmnet.options import BuildOptions


def read_network(path: Path, options: BuildOptions | None = None) -> Network:
    """The network in a file or a folder. The `options` count ties where it holds mentions and no graph."""
    file = path / "network.graphml" if path.is_dir() else path
    if path.is_dir() and not file.is_file() and len(books := list(path.glob("[!.]*.entities"))) == 1:
        file = books[0]
    if not file.is_file():
        raise LlmnetError(f"There is no {file}. Give one book's output folder, or a file that holds a network.")
    if (documents := read_other(file)) is not None:
        if len(documents) > 1:
            raise LlmnetError(f"{file} holds {len(documents)} documents. Give a file with one.")
        (found,) = documents.values()
        return found if isinstance(found, Network) else found.network(options)
    reader = {".gexf": _read_gexf, ".graphml": nx.read_graphml}.get(file.suffix.lower())
    if reader is None:
        raise LlmnetError(
            f"{file} is not a .gexf, .graphml, .csv, .conll or .entities file. Export it as one of those."
        )
    try:
        return graph_network(reader(file))
    except (ParseError, nx.NetworkXError, ValueError, LookupError, TypeError) as error:
        cause = str(error).rstrip(".")
        raise LlmnetError(f"Cannot read {file}: {cause}. Correct it, or export the network again.") from error


def near_misses(predicted: Network, gold: Network) -> list[tuple[str, str]]:
    """Predicted aliases that the gold lacks, each with a gold alias that was probably meant to be the same."""
    ours, theirs = ({alias for vertex in side.vertices for alias in vertex.aliases} for side in (predicted, gold))
    meant = {alias_key(part): alias for alias in sorted(theirs - ours) for part in re.split("[,;/]", alias)}
    return [(alias, meant[alias_key(alias)]) for alias in sorted(ours - theirs) if alias_key(alias) in meant]


def graph_network(graph: nx.Graph) -> Network:
    """A graph as the measures see it.

    A node's aliases are its `aliases` attribute, joined by `|`, or else its `name`, its `label` or its id. An edge
    without a `weight` has weight 1. Directions are ignored, and edges between the same two nodes add up.
    """
    vertices = {node: _vertex(node, _lowered(values)) for node, values in graph.nodes(data=True)}
    ties = [(a, b, _number(_lowered(values), "weight", 1, f"{a} – {b}")) for a, b, values in graph.edges(data=True)]
    return make_network(vertices, ties)


def _read_gexf(file: Path) -> nx.MultiGraph:
    """networkx's reader refuses what Gephi writes with its 1.3 namespace or mixed edges, and misreads timelines."""
    root = parse(file).find("{*}graph")
    if root is None:
        raise ValueError("it holds no GEXF graph")
    graph = nx.MultiGraph()
    for kind in ("node", "edge"):
        declared = root.iterfind(f"{{*}}attributes[@class='{kind}']/{{*}}attribute")
        columns = {column.get("id", ""): column for column in declared}
        for element in root.iterfind(f".//{{*}}{kind}"):
            if kind == "node":
                graph.add_nodes_from([(element.attrib["id"], _gexf_values(element, columns))])
            elif missing := [element.get(end) for end in ("source", "target") if element.get(end) not in graph]:
                raise ValueError(f"an edge ends at {missing[0]}, which is no node")
            else:
                graph.add_edges_from([(element.get("source"), element.get("target"), _gexf_values(element, columns))])
    return graph


def _gexf_values(element: Element, columns: Mapping[str, Element]) -> dict[str, Any]:
    """A node's or an edge's values. Over a timeline, weights add up and anything else has its last value."""
    found = defaultdict(list)
    for cell in element.iterfind("{*}attvalues/{*}attvalue"):
        key, value = cell.get("for", ""), cell.get("value", "")
        column = columns.get(key, cell)
        if column.get("type") == "liststring" and value.startswith("["):
            value = "|".join("".join(item) for item in re.findall(r"""\s*(?:"(.*?)"|([^,]+))""", value[1:-1]))
        found[column.get("title", key).lower()].append(value)
    values = {title: sum(map(float, cells)) if title == "weight" else cells[-1] for title, cells in found.items()}
    return values | {key: element.get(key) for key in ("label", "weight") if key in element.attrib}


def _lowered(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in values.items() if value is not None and str(value).strip()}


def _vertex(node: object, values: Mapping[str, Any]) -> Vertex:
    name = str(values.get("name", values.get("label", node)))
    aliases = str(values.get("aliases", "" if name == NARRATOR else name))
    return make_vertex(aliases.split("|"), int(_number(values, "mentions", 0, name)))


def _number(values: Mapping[str, Any], attribute: str, default: float, owner: str) -> float:
    value = values.get(attribute, default)
    if not 0 <= float(value) < math.inf:
        raise ValueError(f"the {attribute} of {owner} is {value}, not a number from 0 up")
    return float(value)
