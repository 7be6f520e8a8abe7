"""A comparison as tables, and tables as Markdown and LaTeX."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import ceil

from llmnet.evaluation.comparison import RENAMED, Comparison, Table
from llmnet.llm.usage import counted, dollars

_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"},
}
_DATA = {
    "litbank": "LitBank",
    "degrade": "Degraded LitBank",
    "pdnc": "PDNC",
    "cast": "Model-labelled casts",
    "spatial": "Characters in places",
    "families": "Model-labelled families",
    "relations": "Crowd-labelled relations",
    "encounters": "Knuth's encounters",
    "whereabouts": "Model-labelled whereabouts",
}
_ESTIMATE = re.compile(r"([-+]?\d+\.\d+)(?: (\[[-+\d., ]+\])(\*?))?")


def caption(comparison: Comparison) -> str:
    """What was measured, on what."""
    count = len(comparison.documents)
    split = f"{comparison.settings['split']} split, " if "split" in comparison.settings else ""
    scope = f"{_DATA[comparison.benchmark]}, {split}{counted(count, comparison.unit)}"
    return f"{scope}. Percentages" + (f", with 95% bootstrap intervals over {comparison.unit}s." if count > 1 else ".")


def summary_tables(comparison: Comparison, width: int = 140) -> list[Table]:
    """The scores, the differences, the cost and the details. Scores are spread over tables that fit `width`."""
    tables: list[Table] = []
    for title, measures in comparison.groups.items():
        rows = [(name, *(str(found.get(m, "")) for m in measures)) for name, found in comparison.estimates.items()]
        tables += _fitted(Table(title, ("system", *measures), [row for row in rows if any(row[1:])]), width)
    gaps = defaultdict(list)
    for (name, other), found in comparison.differences.items():
        itself = "the original names" if name == other + RENAMED else "the earlier run" * (other in comparison.earlier)
        gaps[itself or other].append((name, *(found[m].signed if m in found else "" for m in comparison.headline)))
    for other, rows in gaps.items():
        title = f"Paired difference from {other} (*: the interval excludes 0)"
        tables += _fitted(Table(title, ("system", *comparison.headline), rows), width)
    return [table for table in [*tables, _cost(comparison), *comparison.details] if table.rows]


def markdown(tables: Sequence[Table], heading: str) -> str:
    """Tables under their titles."""
    lines = [escape_markdown(heading)]
    for table in tables:
        header, *rows = ([escape_markdown(str(cell)) for cell in row] for row in [table.columns, *table.rows])
        rule = ["---", *["---:"] * (len(header) - 1)]
        lines += [
            "",
            f"### {escape_markdown(table.title)}",
            "",
            *(f"| {' | '.join(r)} |" for r in [header, rule, *rows]),
        ]
    return "\n".join(lines) + "\n"


def escape_markdown(text: str) -> str:
    """Text on one line that Markdown shows as it is."""
    return re.sub(r"[\\`*|<&$~]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[]", r"\\\g<0>", " ".join(text.split()))


def latex(tables: Sequence[Table], heading: str) -> str:
    """One float for each table, with each interval in small type below its figure."""
    lines = [r"% Needs \usepackage{booktabs}"]
    for table in tables:
        heads = [r"\shortstack[r]{" + r"\\".join(map(_escape_latex, name.split())) + "}" for name in table.columns]
        header, *rows = (" & ".join(row) + r" \\" for row in [heads, *(map(_latex_cell, row) for row in table.rows)])
        note = heading if table.columns[0] == "system" and table.title != "Cost" else heading.partition(". ")[0] + "."
        lines += [
            "",
            r"\begin{table}",
            r"\centering\small",
            rf"\caption{{{_escape_latex(f'{table.title}. {note}')}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(table.columns) - 1)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _latex_cell(cell: object) -> str:
    if not (figure := _ESTIMATE.fullmatch(str(cell))):
        return _escape_latex(str(cell))
    value, interval, star = figure.groups()
    if not interval:
        return f"${value}$"
    stacked = rf"${value}{'^*' if star else ''}$\\[-2pt]{{\scriptsize${interval}$}}"
    return r"\begin{tabular}[t]{@{}r@{}}" + stacked + r"\end{tabular}"


def _escape_latex(text: str) -> str:
    return "".join(_LATEX.get(sign, sign) for sign in " ".join(text.split()))


def _fitted(table: Table, width: int) -> Iterator[Table]:
    """The table in as few even parts as fit, each with the first column. A long name there is left to wrap."""
    first, *others = (max(len(str(cell)) for cell in cells) for cells in zip(table.columns, *table.rows, strict=True))
    wrapped = max([width // 3, *(len(word) for row in table.rows for word in str(row[0]).split())])
    parts = ceil(len(others) / max((width - min(first, wrapped)) // (max(others) + 2), 1))
    size = ceil(len(others) / parts)
    for start in range(1, len(table.columns), size):
        rows = [(row[0], *row[start : start + size]) for row in table.rows]
        title = table.title + ", continued" * (start > 1)
        yield Table(title, (table.columns[0], *table.columns[start : start + size]), rows)


def _cost(comparison: Comparison) -> Table:
    rows = [
        (
            name,
            "" if effort.seconds is None else round(effort.seconds, 1),
            effort.usage.total_tokens,
            dollars(effort.usage.total_cost),
            effort.failed_passages,
            len(effort.failures),
        )
        for name, effort in comparison.efforts.items()
        if effort.seconds is not None or effort.failures
    ]
    return Table("Cost", ("system", "seconds", "tokens", "cost", "failed passages", f"failed {comparison.unit}s"), rows)
