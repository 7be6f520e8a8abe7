"""Every task by name: the `TASK` of each folder beside this file."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from llmnet.llm import tasks
from llmnet.llm.tasks.task import Task

_found = (import_module(f"{tasks.__name__}.{one.name}").TASK for one in iter_modules(tasks.__path__) if one.ispkg)
TASKS: dict[str, Task[Any]] = {task.name: task for task in sorted(_found, key=lambda task: task.stage)}
