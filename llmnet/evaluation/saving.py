"""A benchmark's output folder, and the comparison with one written earlier."""

import json
from collections.abc import Iterator
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from llmnet import __version__
from llmnet.errors import LlmnetError, UsageError
from llmnet.evaluation import tables
from llmnet.evaluation.changes import changes_page, errors_page
from llmnet.evaluation.comparison import Comparison, Effort, Mistakes, Scores, Table
from llmnet.evaluation.context import replies_file, with_replies
from llmnet.output.csv_file import write_csv
from llmnet.output.folder import check_destination, finish_move, holds_result, replacing

FORMAT = 1
RECORD, REPLIES = "bench.json", "replies.jsonl"
_INTERVAL = ("value", "low", "high", "documents")


class Record(BaseModel):
    """What `bench.json` holds: how the run was made, and all that a later run needs to compare itself with it."""

    format: int
    llmnet: str
    benchmark: str
    settings: dict[str, Any]
    systems: dict[str, Any]
    scores: Scores
    mistakes: Mistakes


def read_record(folder: Path) -> Record:
    """The run in an output folder."""
    path = folder / RECORD
    if not path.is_file():
        raise LlmnetError(f"{folder} holds no {RECORD}. Name the output folder of an earlier llmnet bench.")
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > FORMAT:
            raise LlmnetError(f"{path} was written by a newer llmnet. Upgrade llmnet, or use another folder.")
        return Record.model_validate(content)
    except (ValueError, ValidationError, KeyError, TypeError) as error:
        raise LlmnetError(f"{path} is damaged. Run that benchmark again, into a new folder.") from error


def open_destination(folder: Path, benchmark: str) -> Record | None:
    """The earlier run of this benchmark in an output folder, if any. A folder with anything else in it is refused."""
    finish_move(folder)
    record = read_record(folder) if (folder / RECORD).is_file() else None
    if record and record.benchmark == benchmark:
        return record
    if record or holds_result(folder):
        raise LlmnetError(f"{folder} holds another kind of result. Give -o a new or empty folder.")
    check_destination(folder)
    return None


def check_comparable(record: Record, benchmark: str, settings: dict[str, Any]) -> None:
    """Refuse an earlier run that measured something else."""
    for name, ours in ({"benchmark": benchmark} | settings).items():
        if (theirs := ({"benchmark": record.benchmark} | record.settings).get(name)) != ours:
            raise UsageError(f"The earlier run's {name} is {theirs}, not {ours}. Give --against a run like this one.")


def with_earlier(comparison: Comparison, record: Record) -> Comparison:
    """Pair each system with its namesake in an earlier run, or else with the one that differs in its prompts alone."""

    def without_prompts(name: str) -> str:
        return name.partition(" (")[0] + name.rpartition(")")[2] if " (" in name else name

    alike = {without_prompts(name): name for name in reversed(record.scores)}
    before = {name: name if name in record.scores else alike.get(without_prompts(name)) for name in comparison.scores}
    if len(comparison.scores) == len(record.scores) == 1:
        before = dict(zip(comparison.scores, record.scores, strict=True))
    found = {name: old for name, old in before.items() if old}
    return replace(
        comparison,
        pairs=[*comparison.pairs, *((name, f"earlier {old}") for name, old in found.items())],
        earlier={f"earlier {old}": record.scores[old] for old in found.values()},
        earlier_mistakes={f"earlier {old}": record.mistakes.get(old, {}) for old in found.values()},
    )


def save(comparison: Comparison, folder: Path) -> None:
    """Write the scores, the tables and the plots, all or none."""
    from llmnet.evaluation.plots import draw
    from llmnet.output.figures import save_figure

    shown, heading = tables.summary_tables(comparison), tables.caption(comparison)
    record = Record(
        format=FORMAT,
        llmnet=__version__,
        benchmark=comparison.benchmark,
        settings=dict(comparison.settings),
        systems={name: _described(effort) for name, effort in comparison.efforts.items()},
        scores=comparison.scores,
        mistakes=comparison.mistakes,
    )
    pages = {"tables.md": tables.markdown(shown, heading), "tables.tex": tables.latex(shown, heading)}
    if (replies := replies_file(comparison)) or (folder / REPLIES).exists():
        pages[REPLIES] = replies
    if comparison.mistakes:
        pages |= {"errors.md": errors_page(comparison), "changes.md": changes_page(comparison)}
    with replacing(folder) as draft:
        for name, own in [*_csv_files(comparison), *comparison.files.items()]:
            table = with_replies(comparison, own)
            write_csv(draft / name, table.columns, table.rows)
        for name, page in (pages | {RECORD: record.model_dump_json()}).items():
            (draft / name).write_text(page, encoding="utf-8", newline="\n")
        for name, figure in draw(comparison).items():
            for suffix in ("pdf", "svg", "png"):
                save_figure(figure, draft / f"{name}.{suffix}")


def _described(effort: Effort) -> dict[str, Any]:
    return {name: value for name, value in asdict(replace(effort, transcripts={})).items() if name != "transcripts"}


def _csv_files(comparison: Comparison) -> Iterator[tuple[str, Table]]:
    def table(columns: tuple[str, ...], rows: Iterator[tuple[object, ...]]) -> Table:
        return Table("", columns, [[round(c, 6) if isinstance(c, float) else c for c in row] for row in rows])

    scores = ((s, d, *item) for s, by in comparison.scores.items() for d, found in by.items() for item in found.items())
    yield "scores.csv", table(("system", "document", "measure", "value"), scores)
    means = ((s, m, *astuple(e)) for s, found in comparison.estimates.items() for m, e in found.items())
    yield "summary.csv", table(("system", "measure", *_INTERVAL), means)
    if comparison.efforts:
        gaps = ((*pair, m, *astuple(e)) for pair, found in comparison.differences.items() for m, e in found.items())
        yield "differences.csv", table(("system", "baseline", "measure", *_INTERVAL), gaps)
        costs = (
            (
                s,
                e.seconds,
                e.usage.total_tokens,
                e.usage.total_cost,
                e.usage.cost,
                e.failed_passages,
                "|".join(e.failures),
            )
            for s, e in comparison.efforts.items()
        )
        yield (
            "costs.csv",
            table(("system", "seconds", "tokens", "cost", "paid_now", "failed_passages", "failed"), costs),
        )
    if comparison.mistakes:
        errors = (
            (s, d, *astuple(m)) for s, by in comparison.mistakes.items() for d, found in by.items() for m in found
        )
        yield "errors.csv", table(("system", "document", "kind", "what", "detail", "start", "end", "passage"), errors)
