"""Every table of a book. The output folder and `Result.tables` both take theirs from here."""

from collections.abc import Callable
from pathlib import Path

from llmnet.output.csv_file import Table, write_csv
from llmnet.output.network_tables import network_tables
from llmnet.output.place_tables import place_tables
from llmnet.output.relation_tables import relation_tables
from llmnet.output.scene_tables import scene_tables
from llmnet.output.tables import cast_tables
from llmnet.output.task_tables import task_tables
from llmnet.result import Result

SOURCES: list[Callable[[Result], dict[str, Table]]] = [
    cast_tables,
    network_tables,
    place_tables,
    relation_tables,
    scene_tables,
    task_tables,
]


def all_tables(result: Result) -> dict[str, Table]:
    """The tables by name, which is their file's without `.csv`."""
    return {name: table for source in SOURCES for name, table in source(result).items()}


def write_tables(result: Result, folder: Path) -> None:
    """Write every table, with its header alone where it has no rows."""
    for name, table in all_tables(result).items():
        write_csv(folder / f"{name}.csv", *table)
