"""Paths as an output folder records them. People publish these folders, so none may name the user's home folder."""

import os
from pathlib import Path


def portable(path: Path, folder: Path) -> str:
    """A path from `folder`, or from `~` where the way there would lead down through the home folder."""
    path, folder, home = path.resolve(), folder.resolve(), Path(os.path.expanduser("~")).resolve()  # noqa: PTH111
    if path.is_relative_to(home) and not folder.is_relative_to(home):
        return f"~/{path.relative_to(home).as_posix()}"
    return Path(os.path.relpath(path, folder)).as_posix() if path.drive == folder.drive else path.name


def resolved(recorded: str | Path, folder: Path) -> Path:
    """Where a recorded path leads. Unlike `Path`'s methods, these do not fail on a user who has no home folder."""
    return Path(os.path.normpath(folder.resolve() / os.path.expanduser(recorded)))  # noqa: PTH111
