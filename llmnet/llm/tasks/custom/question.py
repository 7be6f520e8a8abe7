"""A user's question about one passage. The reply is a list of rows, whose names and quotes are tied to the text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from llmnet.annotations import Cell, TaskRow
from llmnet.cast.model import Character
from llmnet.llm.calls.request import Request
from llmnet.llm.reading.quotes import Quotes
from llmnet.llm.tasks.custom.file import TaskFile
from llmnet.llm.tasks.custom.roster import Roster
from llmnet.llm.tasks.custom.schema import RowField
from llmnet.llm.tasks.task import PassageQuestion
from llmnet.llm.template import Template
from llmnet.llm.usage import Usage

_REPLY = 'Reply with one JSON object and nothing else. It has one field, "rows": a list of objects with these fields.'


@dataclass(frozen=True)
class CustomQuestion(PassageQuestion):
    """A passage, with the book's cast."""

    cast: Sequence[Character]
    task: TaskFile
    template: Template

    @cached_property
    def _roster(self) -> Roster:
        return Roster(self.passage, self.cast)

    def request(self) -> Request:
        fields = self.task.fields
        prompt = self.template.fill(
            question=self.task.prompt,
            fields="\n".join([_REPLY, *map(str, fields)]),
            cast=str(self._roster),
            **self.texts,
        )
        words = self.passage.last - self.passage.first
        bounds = {field.name: 10 if field.many else 300 for field in fields} | {"rows": 3 + words // 25}
        return Request(prompt, self.task.reply, 100 + words // 2, bounds)

    def read(self, reply: Any) -> tuple[list[TaskRow], Usage]:
        """A row is dropped if it quotes what the passage does not say. The reply is refused if most rows do."""
        quotes, mention_of = Quotes(self.passage), cache(self._roster.mention_of)

        def cells(field: RowField, given: Any) -> tuple[Cell, ...]:
            values = [] if given is None else given if isinstance(given, list) else [given]
            if field.kind == "value":
                return tuple(map(Cell, values))
            locate = quotes.find if field.kind == "quote" else mention_of
            return tuple(Cell(value, locate(value)) for value in values if value.strip() or not field.optional)

        rows: list[TaskRow] = []
        for number, row in enumerate(reply.rows):
            try:
                values = self.task.check(row.model_dump(by_alias=True))
            except ValueError as error:
                raise ValueError(f"in row {number}, {error}") from None
            rows.append(TaskRow(*self.span, tuple(cells(f, values.get(f.name)) for f in self.task.fields)))
        false = [row for row in rows if self._misquoted(row)]
        if len(false) > len(rows) / 2:
            example = self._misquoted(false[0])[0].value
            raise ValueError(f"each quote must be copied word for word from the passage, but “{example}” is not")
        # What the context says has its rows from the passage before.
        kept = [row for row in dict.fromkeys(rows) if not (self._misquoted(row) or self._is_about_context(row))]
        return kept, Usage(dropped_rows=len(rows) - len(kept))

    def _quoted(self, row: TaskRow) -> list[Cell]:
        own = zip(self.task.fields, row.cells, strict=True)
        return [cell for field, cells in own if field.kind == "quote" for cell in cells]

    def _misquoted(self, row: TaskRow) -> list[Cell]:
        return [cell for cell in self._quoted(row) if cell.span is None]

    def _is_about_context(self, row: TaskRow) -> bool:
        ends = [cell.span[1] for cell in self._quoted(row) if cell.span]
        return bool(ends) and max(ends) <= self.span[0]

    def shorter(self) -> list["CustomQuestion"]:
        return [replace(self, passage=half) for half in self.passage.halves()]
