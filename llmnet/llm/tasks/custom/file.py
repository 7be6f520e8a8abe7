"""A user's task, from its file."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, PydanticUserError, ValidationError

from llmnet.annotations import TaskTable
from llmnet.errors import UsageError
from llmnet.llm.tasks.custom.schema import RowField, Schema, reply_schema, row_fields
from llmnet.text.decoding import decode
from llmnet.user_code import blamed_on, run_file

Row = dict[str, Any]
Check = Callable[[Row], Row]
"""Returns a row as the user's schema has it, or raises `ValueError`."""

SUFFIXES = (".yaml", ".yml", ".json", ".py")


@dataclass(frozen=True)
class TaskFile:
    """What to ask of each passage, and the fields of each row of the answer."""

    path: Path
    prompt: str
    fields: list[RowField]
    check: Check

    @property
    def name(self) -> str:
        """Its table's name, which no table of llmnet's can have."""
        return "task-" + re.sub(r"[^\w.-]+", "-", self.path.stem).lower()

    @cached_property
    def reply(self) -> type[BaseModel]:
        return reply_schema(self.fields)

    def table(self, model: str = "") -> TaskTable:
        """Its table, without rows."""
        return TaskTable(self.name, model, tuple((field.name, field.kind) for field in self.fields))


def read_task_file(path: Path) -> TaskFile:
    """The task in a YAML, JSON or Python file. Any mistake in it is a `UsageError`."""
    if not path.is_file():
        raise UsageError(f"There is no task file {path}. Check --task.")
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"{path} is no task file. Its name must end in {', '.join(SUFFIXES)}.")
    try:
        prompt, schema, check = _from_python(path) if path.suffix.lower() == ".py" else _from_data(path)
        if not (isinstance(prompt, str) and prompt.strip()):
            raise ValueError("its prompt is missing: say what to find in each passage")
        task = TaskFile(path, prompt.strip(), row_fields(schema), check)
        columns = [column.casefold() for column in ("book", *task.table().columns)]
        if taken := [column for column in columns if columns.count(column) > 1]:
            raise ValueError(f"llmnet writes a column called {taken[0]} itself: rename that field")
    except UsageError:
        raise
    except (ValueError, yaml.YAMLError, PydanticUserError, RecursionError) as error:
        raise UsageError(f"{path}: {' '.join(str(error).split()).rstrip('.')}.") from None
    return task


def _from_data(path: Path) -> tuple[object, Schema, Check]:
    from jsonschema import Draft202012Validator, SchemaError
    from jsonschema.exceptions import best_match
    from jsonschema.validators import validator_for
    from referencing import Registry

    text = decode(path.read_bytes(), path)
    data = json.loads(text) if path.suffix.lower() == ".json" else yaml.safe_load(text)
    if not (isinstance(data, dict) and data.keys() == {"prompt", "schema"} and isinstance(data["schema"], dict)):
        raise ValueError("a task has two keys: `prompt`, and `schema` with the JSON Schema of one row")
    schema = data["schema"]
    kind = validator_for(schema, Draft202012Validator)
    try:
        kind.check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"at {'.'.join(map(str, ['schema', *error.path]))}, {error.message}") from None
    validator = kind(schema, registry=Registry())  # an empty registry fetches nothing
    required, properties = schema.get("required", ()), schema.get("properties", {})
    if unknown := [name for name in required if properties and name not in properties]:
        raise ValueError(f"{unknown[0]} is required, but is not among the schema's `properties`")

    def check(row: Row) -> Row:
        given = {name: value for name, value in row.items() if value is not None or name in required}
        with blamed_on(path):
            fault = best_match(validator.iter_errors(given))
        if fault:
            raise ValueError(f"{'.'.join(map(str, fault.path))}: {fault.message}".removeprefix(": "))
        return given

    return data["prompt"], schema, check


def _from_python(path: Path) -> tuple[object, Schema, Check]:
    names = run_file(path)
    model = names.get("Row")
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        raise ValueError("a task in Python defines PROMPT, and a Pydantic class called Row")
    schema = model.model_json_schema()

    def check(row: Row) -> Row:
        given = {name: value for name, value in row.items() if value is not None or name in schema.get("required", ())}
        try:
            with blamed_on(path, ValidationError):
                return model.model_validate_json(json.dumps(given)).model_dump(mode="json", by_alias=True)
        except ValidationError as error:
            fault = error.errors()[0]
            raise ValueError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ")) from None

    return names.get("PROMPT"), {"required": [], **schema}, check
