"""The result as users get it: what was found, with the means to tabulate and draw it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, overload

from llmnet import result
from llmnet.output.all_tables import all_tables
from llmnet.output.csv_file import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Columns = dict[str, list[Any]]
Frame = TypeVar("Frame")


class Result(result.Result):
    """A book's cast, places and network, with its `tables()` and figures."""

    @overload
    def tables(self) -> dict[str, Columns]: ...

    @overload
    def tables(self, frame: Callable[[Columns], Frame]) -> dict[str, Frame]: ...

    def tables(self, frame: Callable[[Columns], Any] = dict) -> dict[str, Any]:
        """Every table of the output folder by name, as a dict of columns or as a `frame`, such as `pandas.DataFrame`.

        An empty cell is `None`.
        """
        return {name: frame(_columns(table)) for name, table in all_tables(self).items()}

    def draw(self, **options: Any) -> "Figure":
        """The network of the main characters, as a matplotlib figure."""
        from llmnet.output.figures import draw_network

        return draw_network(self, **options)

    def draw_pair(self, first: str, second: str, **options: Any) -> "Figure":
        """Two characters, by any alias or id, through the book, as a matplotlib figure."""
        from llmnet.output.figures import draw_pair

        return draw_pair(self, first, second, **options)

    def _repr_png_(self) -> bytes | None:
        """How a notebook shows the result."""
        from llmnet.output.figures import to_bytes

        return to_bytes(self.draw(), "png") if self.characters else None


def _columns(table: Table) -> Columns:
    rows = list(table.rows)
    return {name: _of_one_type([row[index] for row in rows]) for index, name in enumerate(table.columns)}


def _of_one_type(cells: Sequence[Any]) -> list[Any]:
    """Polars refuses a column that mixes types.

    >>> _of_one_type([1, 0.5, None]), _of_one_type([1, "2|3", ""]), _of_one_type([1, ""])
    ([1.0, 0.5, None], ['1', '2|3', None], [1, None])
    """
    cells = [None if cell == "" else cell for cell in cells]
    types = {type(cell) for cell in cells if cell is not None}
    if len(types) < 2:
        return cells
    common = float if all(issubclass(kind, int | float) for kind in types) else str
    return [None if cell is None else common(cell) for cell in cells]
