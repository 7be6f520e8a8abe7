"""Character networks and characters in places from novels.

`extract` reads a book, `load` opens an output folder, `build` applies corrections or new options to one, and `show`
finds the passages behind a claim. They are imported on first use, which keeps the command line quick to start.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from llmnet.errors import IncompleteError, LlmnetError, UsageError

if TYPE_CHECKING:
    from llmnet.corpus import extract_corpus
    from llmnet.output.presented import Result
    from llmnet.pipeline import build, extract, load, show

# ONNX Runtime and Hugging Face report to their makers unless this is set when they load. Every command, worker and
# script passes through here first.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")

__version__ = "0.3.0"
__all__ = [
    "IncompleteError",
    "LlmnetError",
    "Notice",
    "Result",
    "UsageError",
    "build",
    "extract",
    "extract_corpus",
    "load",
    "show",
]


class Notice(UserWarning):
    """Something to know before relying on a result, such as passages not covered. `Result.notices` lists them."""


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'llmnet' has no attribute {name!r}")
    return getattr(import_module("llmnet.corpus" if name == "extract_corpus" else "llmnet.pipeline"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
