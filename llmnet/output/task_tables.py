"""The rows of a user's own tasks, with names as ids and quotes as offsets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from llmnet.annotations import Cell, FieldKind, TaskTable
from llmnet.lang import alias_key
from llmnet.output.csv_file import Table
from llmnet.result import Result

TASK_FILES = "task-*.csv"


def task_file(folder: Path, table: TaskTable) -> Path:
    """Where a task's rows are written. The name comes from a stored file, and must not lead out of the folder."""
    return folder / Path(f"{table.name}.csv").name


def task_tables(result: Result) -> dict[str, Table]:
    """One table for each task, by its file's name."""
    return {task_file(Path(), t).stem: Table(t.columns, _rows(result, t)) for t in result.annotations.tasks}


def _rows(result: Result, table: TaskTable) -> Iterator[list[object]]:
    holders = {(m.start, m.end): character for character in result.cast.characters for m in character.mentions}
    bearers = defaultdict(list)
    for character in result.cast.characters:
        for key in set(map(alias_key, (character.name, *character.aliases))):
            bearers[key].append(character)

    def who(cell: Cell) -> tuple[object, ...]:
        """By the mention, or else by the name: a correction or a later reading may have added or lost either."""
        found = [holders[cell.span]] if cell.span in holders else bearers.get(alias_key(str(cell.value)), [])
        return (found[0].id, found[0].name) if len(found) == 1 else ("", cell.value)

    def columns(kind: FieldKind, cells: Sequence[Cell]) -> list[Sequence[object]]:
        if kind == "character":
            return [[pair[side] for pair in map(who, cells)] for side in (0, 1)]
        if kind == "value":
            return [[int(cell.value) if isinstance(cell.value, bool) else cell.value for cell in cells]]
        spans = [cell.span for cell in cells if cell.span]
        words = [" ".join(result.document.text[start:end].split()) for start, end in spans]
        return [words, [start for start, _ in spans], [end for _, end in spans]]

    chapters = result.document.chapter_at([row.start for row in table.rows]).tolist()
    for row, chapter in zip(table.rows, chapters, strict=True):
        fields = zip(table.fields, row.cells, strict=True)
        lists = (values for (_, kind), cells in fields for values in columns(kind, cells))
        yield [chapter, *(v[0] if len(v) == 1 else "|".join(map(str, v)) for v in lists), row.start, row.end]
