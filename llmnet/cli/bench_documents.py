"""Running a benchmark on some of its documents."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

import typer

from llmnet.errors import UsageError

T = TypeVar("T")

Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N, for a quick look.")]
Documents = Annotated[
    list[str] | None,
    typer.Option("--document", metavar="NAME", help="Only the split's books with this in their name. Repeatable."),
]


def chosen(items: Sequence[T], name_of: Callable[[T], str], given: Sequence[str] | None, limit: int | None) -> list[T]:
    """The items that the user asked for, in the benchmark's order. A whole name picks that item alone."""
    known = list(dict.fromkeys(map(name_of, items)))
    names = set()
    for part in (part for one in given or () for part in one.split(",")):
        wanted = part.strip().lower().replace(" ", "_")
        exact = [name for name in known if wanted in (name.lower(), name.partition("_")[0], name.partition("_")[2])]
        if not (fitting := exact or [name for name in known if wanted and wanted in name.lower()]):
            raise UsageError(
                f"No book of this split is called {part}. Check --split, or choose from {', '.join(known)}."
            )
        names.update(fitting)
    return [item for item in items if not given or name_of(item) in names][:limit]
