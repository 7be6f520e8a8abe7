"""The prompt templates: the bundled ones, or a user's edited copies."""

from importlib.resources import files
from pathlib import Path

from llmnet.errors import UsageError
from llmnet.llm.tasks.registry import TASKS
from llmnet.llm.template import Template, parse_template
from llmnet.text.decoding import decode

BUNDLED = Path(str(files("llmnet.prompts")))
SUFFIX = ".txt"


def load_template(name: str, folder: Path | None = None) -> Template:
    """A prompt from `folder`, or the bundled one if the folder has no copy of it. A broken one is refused."""
    path = template_path(name, folder)
    saved = decode(path.read_bytes(), path, "utf-8" if path.parent == BUNDLED else None)
    return parse_template(saved, path, TASKS[name].variables)


def template_path(name: str, folder: Path | None = None) -> Path:
    """The file that a prompt comes from."""
    if name not in TASKS:
        raise UsageError(f"There is no prompt called {name}. Choose from {', '.join(TASKS)}.")
    if folder is None:
        return BUNDLED / f"{name}{SUFFIX}"
    folder = folder.expanduser()
    copies = {known: path for known in TASKS if (path := folder / f"{known}{SUFFIX}").is_file()}
    if not copies:
        raise UsageError(f"{folder} holds no prompt, such as marked{SUFFIX}. Fill it: llmnet prompts copy {folder}")
    return copies.get(name) or template_path(name)


def copy_templates(folder: Path) -> list[Path]:
    """Copy the bundled prompts for editing, and return the new files. A file that is already there is kept."""
    folder.mkdir(parents=True, exist_ok=True)
    new = [path for name in TASKS if not (path := folder / f"{name}{SUFFIX}").exists()]
    for path in new:
        path.write_bytes((BUNDLED / path.name).read_bytes())
    return new
