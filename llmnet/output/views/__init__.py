"""Parts of the report that bring their own data, script and styles. Each is a folder here, and needs no registering.

A folder's `__init__.py` has `data(result)`, which returns what its script finds in `book.views.NAME`.
`llmnet open` calls it after every correction, or else a quicker `live_data(result)` if there is one.
`assets/views.js` says what that script may add to the page.
"""

from importlib import import_module
from pathlib import Path
from typing import Any

from llmnet.result import Result


def view_folders() -> list[Path]:
    """The folder of each view, by name."""
    return sorted(path.parent for path in Path(__file__).parent.glob("*/__init__.py"))


def view_data(result: Result, *, live: bool = False) -> dict[str, Any]:
    """Each view's data, by the name of its folder."""
    data = {}
    for folder in view_folders():
        view = import_module(f"{__name__}.{folder.name}")
        data[folder.name] = (view.live_data if live and hasattr(view, "live_data") else view.data)(result)
    return data
