"""`--task FILE`: a user's own prompt and schema, asked of every passage."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from llmnet.annotations import Annotations, TaskRow
from llmnet.errors import UsageError
from llmnet.llm.tasks.custom.file import read_task_file
from llmnet.llm.tasks.custom.question import CustomQuestion
from llmnet.llm.tasks.task import Book, Stage, Task, unzipped
from llmnet.llm.template import Template, Variables, parse_template
from llmnet.llm.usage import Usage


def _needs_file(*unused: object) -> NoReturn:
    raise UsageError("This prompt is filled in from a task. Give the task's file in place of its name.")


TASK = Task[Any](
    name="custom",
    summary="--task: put your own question to a passage",
    step="task",
    stage=Stage.DETAILS,
    variables=Variables(("question", "fields", "passage"), ("cast", "context")),
    wanted=lambda choice: False,
    questions=_needs_file,
    collect=_needs_file,
    any_language=True,
)
"""What all users' tasks have in common. `load_tasks` completes it for each file."""


def load_tasks(paths: Sequence[Path], frame: Template) -> list[tuple[Task[Any], Template]]:
    """The task in each file with its template: the `frame`, unless its prompt is a whole template itself."""
    steps = [_load(path, frame) for path in dict.fromkeys(paths)]
    names = [task.name for task, _ in steps]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"Two tasks would both write {repeated[0]}.csv. Rename one of the files.")
    return steps


def _load(path: Path, template: Template) -> tuple[Task[Any], Template]:
    file = read_task_file(path)
    if "{{" in file.prompt:
        variables = Variables(("passage",), ("fields", "cast", "context"))
        template = parse_template(file.prompt, f"The prompt in {path}", variables)
        if "fields" not in template.used:
            template = parse_template(f"{file.prompt}\n\n{{{{ fields }}}}", template.where, variables)

    def questions(book: Book, template: Template) -> list[CustomQuestion]:
        return [CustomQuestion(passage, book.cast.characters, file, template) for passage in book.passages]

    def collect(book: Book, answers: Sequence[tuple[list[TaskRow], Usage]]) -> tuple[Annotations, Usage]:
        passages, dropped = unzipped(answers)
        table = file.table(book.client.llm.model if book.client else "")
        table = replace(table, rows=tuple(row for rows in passages for row in rows))
        return replace(book.found, tasks=(*book.found.tasks, table)), dropped

    task = replace(TASK, name=file.name, step=file.name, questions=questions, collect=collect)
    return task, replace(template, given="\n".join([file.prompt, *map(str, file.fields)]))
