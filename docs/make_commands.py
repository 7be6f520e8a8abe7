"""Writes commands.md from the command line's own help. Run: python docs/make_commands.py"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from llmnet.cli import app


def reference() -> str:
    """The page's text."""
    head = "# Commands\n\nThis is each command's `--help`. `python docs/make_commands.py` writes the page.\n"
    return "\n".join([head, *_sections(typer.main.get_command(app), "llmnet", None)])


def _sections(command: Any, name: str, parent: Any) -> Iterator[str]:
    context = command.context_class(command, parent, name, terminal_width=110, **command.context_settings)
    lines = "\n".join(line.rstrip() for line in command.get_help(context).splitlines())
    yield f"## {context.command_path}\n\n```text\n{lines}\n```\n"
    for child_name, child in getattr(command, "commands", {}).items():
        yield from _sections(child, child_name, context)


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_bytes(reference().encode("utf-8"))
