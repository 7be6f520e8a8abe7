"""Loading a user's Python, and saying where it failed."""

import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any

from llmnet.errors import LlmnetError, UsageError, is_out_of_memory


def run_file(path: Path) -> dict[str, Any]:
    """The names that a Python file defines. It can import the files beside it."""
    sys.path.append(str(path.resolve().parent))
    try:
        return runpy.run_path(str(path))
    except Exception as error:
        raise UsageError(f"Cannot load {path}: {explain(error, path)}") from error


def load_extractor(address: str) -> Callable[[Any], Any]:
    """A user's function at `FILE.py:NAME` or `MODULE:NAME`. If it fails, the error gives the line of theirs."""
    home, _, name = address.rpartition(":")
    if not home or not name.isidentifier():
        raise UsageError(f"--extractor takes FILE.py:FUNCTION or MODULE:FUNCTION, not {address}.")
    names = run_file(Path(home)) if home.endswith(".py") else _import(home)
    if not callable(found := names.get(name)):
        raise UsageError(f"{home} has no function called {name}. Check --extractor.")
    file = Path(names.get("__file__") or home)

    @wraps(found)
    def extractor(document: Any) -> Any:
        with blamed_on(file):
            return found(document)

    return extractor


def _import(module: str) -> dict[str, Any]:
    sys.path.append(str(Path.cwd()))
    try:
        return vars(import_module(module))
    except Exception as error:
        raise UsageError(f"Cannot load {module}: {explain(error, Path(f'{module}.py'))}") from error


@contextmanager
def blamed_on(file: Path, *passing: type[Exception]) -> Iterator[None]:
    """Tell any failure but the `passing` ones as that of the user's code in a file."""
    try:
        yield
    except Exception as error:
        if isinstance(error, passing) or is_out_of_memory(error):
            raise
        raise LlmnetError(explain(error, file)) from error


def explain(error: Exception, file: Path) -> str:
    """An error on one line, with the last line that ran in a file or in one beside it."""
    folder = file.resolve().parent
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.line and Path(frame.filename).resolve().parent == folder]
    where = f", at {Path(own[-1].filename).name}, line {own[-1].lineno}: {own[-1].line}" if own else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())}{where}"
