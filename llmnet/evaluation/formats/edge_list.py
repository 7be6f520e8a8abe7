"""A network as a table of ties."""

import csv
import io
import math
import re
from collections import defaultdict
from pathlib import Path

from llmnet.errors import LlmnetError
from llmnet.evaluation.measures import Network, Vertex, make_network
from llmnet.evaluation.networks import make_vertex
from llmnet.text.decoding import decode

SUFFIXES = (".csv", ".tsv")
_COLUMNS = {
    "source": ("source_name", "source", "from"),
    "target": ("target_name", "target", "to"),
    "weight": ("weight", "value", "count"),
    "document": ("excerpt", "document", "book"),
}


def read_edge_list(path: Path) -> dict[str, Network]:
    """The network of each document that the table names, or else one under the file's name.

    An end is a character's aliases, joined by `|`. A row without a target is a character who has no tie.
    """
    text = decode(path.read_bytes(), path).lstrip()
    reader = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=text.partition("\n")[0].count), strict=True)
    ties: dict[str, list[tuple[Vertex, Vertex, float]]] = defaultdict(list)
    try:
        header = [name.strip().lower() for name in next(reader, [])]
        found = {role: next((name for name in names if name in header), "") for role, names in _COLUMNS.items()}
        if not (found["source"] and found["target"]):
            raise ValueError("the first row must name the columns source and target, and may name weight")
        for cells in filter(lambda cells: "".join(cells).strip(), reader):
            if "".join(cells[len(header) :]).strip():
                raise ValueError("it has more cells than the first row; put a name with a comma in quotation marks")
            row = {name: cell.strip() for name, cell in zip(header, cells, strict=False) if name}
            source, target = (make_vertex(row.get(found[end], "").split("|"), 0) for end in ("source", "target"))
            weight = _weight(row.get(found["weight"]), reader.dialect.delimiter)
            if row.get(found["weight"]) and weight and not (source.aliases and target.aliases):
                raise ValueError("it has a weight, but not both a source and a target")
            ties[row.get(found["document"]) or path.stem].append((source, target, weight))
    except (ValueError, csv.Error) as error:
        raise LlmnetError(f"{path}, line {max(reader.line_num, 1)}: {error}.") from None
    return {
        document: make_network({end: end for tie in own for end in tie[:2]}, own)
        for document, own in (ties or {path.stem: []}).items()
    }


def _weight(cell: str | None, delimiter: str) -> float:
    if re.fullmatch(r"[1-9]\d*[,.]\d{3}" if delimiter == ";" else r"[1-9]\d*,\d{3}", cell or ""):
        raise ValueError(f"the weight {cell} has two readings; leave out the thousands separator, or add a decimal")
    try:
        weight = float((cell or "1").replace(",", "."))
    except ValueError:
        weight = -1
    if not 0 <= weight < math.inf:
        raise ValueError(f"the weight {cell} is not a number from 0 up")
    return weight
