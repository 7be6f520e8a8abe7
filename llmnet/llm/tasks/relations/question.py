"""What the people of one passage are to each other, and how they feel. The request holds nothing but the text."""

from dataclasses import dataclass, replace

from pydantic import BaseModel

from llmnet.annotations import Claim, Role, Span
from llmnet.llm.calls.request import Request
from llmnet.llm.reading.quotes import Quotes
from llmnet.llm.tasks.task import PassageQuestion
from llmnet.llm.template import Template
from llmnet.llm.usage import Usage

_ENTRIES = 12
_TOKENS_PER_ENTRY = 40


class RelationEntry(BaseModel):
    source: str
    relation: Role
    target: str
    quote: str


class AttitudeEntry(BaseModel):
    source: str
    target: str
    warmth: int
    quote: str


class RelationsReply(BaseModel):
    relations: list[RelationEntry]
    attitudes: list[AttitudeEntry]


@dataclass(frozen=True)
class RelationsQuestion(PassageQuestion):
    template: Template

    def request(self) -> Request:
        prompt = self.template.fill(**self.texts)
        bounds = {"relations": _ENTRIES, "attitudes": _ENTRIES, "source": 60, "target": 60, "quote": 200}
        return Request(prompt, RelationsReply, 2 * _ENTRIES * _TOKENS_PER_ENTRY, bounds)

    def read(self, reply: RelationsReply) -> tuple[list[Claim], Usage]:
        """An entry is dropped unless the passage itself holds its quote. The reply is refused if most are."""
        if wrong := [entry.warmth for entry in reply.attitudes if abs(entry.warmth) > 2]:
            raise ValueError(f"warmth must be from -2 to 2, not {wrong[0]}")
        entries: list[RelationEntry | AttitudeEntry] = [*reply.relations, *reply.attitudes]
        quotes = Quotes(self.passage)
        found = [(entry, quotes.find(entry.quote)) for entry in entries]
        false = [entry.quote for entry, quote in found if quote is None]
        if len(false) > len(entries) / 2:
            raise ValueError(f"each quote must be copied word for word from the passage, but “{false[0]}” is not")
        claims = [self._claim(entry, quote) for entry, quote in found if quote and quote[1] > self.span[0]]
        return claims, Usage(dropped_rows=len(entries) - len(claims))

    def _claim(self, entry: RelationEntry | AttitudeEntry, quote: Span) -> Claim:
        claim = Claim(entry.source.strip(), entry.target.strip(), self.span, quote)
        if isinstance(entry, RelationEntry):
            return replace(claim, role=entry.relation)
        return replace(claim, warmth=entry.warmth)

    def shorter(self) -> list["RelationsQuestion"]:
        return [replace(self, passage=half) for half in self.passage.halves()]
