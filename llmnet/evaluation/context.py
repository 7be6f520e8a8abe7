"""What explains an error: the passage around it, and the LLM's reply about that passage."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace

from llmnet.evaluation.comparison import Comparison, Table
from llmnet.evaluation.passages import passage_around
from llmnet.llm.transcript import Exchange


def with_passages(comparison: Comparison, texts: Mapping[str, str]) -> Comparison:
    """The comparison with a `passage` for each row of its `errors.csv`."""
    table = comparison.files["errors.csv"]
    document, start, end = map(table.columns.index, ("document", "start", "end"))
    rows = [(*row, passage_around(texts[row[document]], (row[start], row[end]))) for row in table.rows]
    return replace(comparison, files={**comparison.files, "errors.csv": Table("", (*table.columns, "passage"), rows)})


def _numbered(comparison: Comparison) -> Iterator[tuple[int, tuple[str, str, Exchange]]]:
    efforts = comparison.efforts.items()
    return enumerate(((s, d, one) for s, effort in efforts for d, own in effort.transcripts.items() for one in own), 1)


def replies_file(comparison: Comparison) -> str:
    """A JSON line for each request behind the scores. Its `id` is its line's number."""
    lines = ({"id": n, "system": s, "document": d, **asdict(exchange)} for n, (s, d, exchange) in _numbered(comparison))
    return "".join(json.dumps(line) + "\n" for line in lines)


def with_replies(comparison: Comparison, table: Table) -> Table:
    """A table of errors with a last column `reply`: the ids of the requests about each error's place in the text."""
    asked = defaultdict(list)
    for number, (name, key, exchange) in _numbered(comparison):
        asked[name, key].append((number, exchange))
    if not (asked and {"system", "document", "start"} <= set(table.columns)):
        return table
    system, document, start = map(table.columns.index, ("system", "document", "start"))
    rows = []
    for row in table.rows:
        near = (n for n, e in asked[row[system], row[document]] if row[start] is None or e.start <= row[start] < e.end)
        rows.append((*row, "|".join(map(str, near))))
    return Table(table.title, (*table.columns, "reply"), rows)
