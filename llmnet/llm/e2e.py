"""LLM-E2E: the reply is the passage's graph."""

from dataclasses import dataclass

from pydantic import BaseModel

from llmnet.annotations import Gender, GraphCharacter, PassageGraph, Span
from llmnet.llm.names import NameFinder, check_unpeopled
from llmnet.llm.passages import Passage
from llmnet.llm.prompts import Template
from llmnet.llm.request import Request
from llmnet.llm.usage import Usage

_MANY_EDGES = 5


class Vertex(BaseModel):
    id: int
    names: list[str]
    gender: Gender
    narrator: bool


class Edge(BaseModel):
    source: int
    target: int
    weight: int


class GraphReply(BaseModel):
    characters: list[Vertex]
    edges: list[Edge]


@dataclass(frozen=True)
class GraphTask:
    """A passage, and the window within which two mentions co-occur."""

    passage: Passage
    template: Template
    window: int
    unit: str

    @property
    def span(self) -> Span:
        return self.passage.span

    def request(self) -> Request:
        text, body = self.passage.text, self.passage.body
        prompt = self.template.fill(
            passage=text[body:], context=text[:body].strip(), window=self.window, unit=self.unit
        )
        words = self.passage.last - self.passage.first
        bounds = {"characters": 3 + words // 40, "names": 6, "edges": 3 + words // 20}
        return Request(prompt, GraphReply, 80 + words // 4, bounds)

    def read(self, reply: GraphReply) -> tuple[PassageGraph, Usage]:
        """A character none of whose names is in the text is dropped with its edges, unless it is the narrator."""
        passage, finder = self.passage, NameFinder(self.passage.text)
        characters: list[GraphCharacter] = []
        index: dict[int, int] = {}
        absent = repeated = 0
        for vertex in reply.characters:
            places = [finder.find(name) for name in dict.fromkeys(vertex.names)]
            absent += places.count([])
            aliases = dict.fromkeys(passage.document.phrase(*passage.in_book(found[0])) for found in places if found)
            if vertex.id in index:
                repeated += 1
            elif aliases or (vertex.narrator and all(other.aliases for other in characters)):
                index[vertex.id] = len(characters)
                characters.append(GraphCharacter(tuple(aliases), vertex.gender))
        if not any(character.aliases for character in characters):
            check_unpeopled(passage.text[passage.body :])
        most = ((passage.last - passage.first) // 2) ** 2
        weights: dict[tuple[int, ...], int] = {}
        for edge in reply.edges:
            if edge.source != edge.target and edge.source in index and edge.target in index and 0 < edge.weight <= most:
                weights.setdefault(tuple(sorted((index[edge.source], index[edge.target]))), edge.weight)
        if not weights and len(characters) > 1 and len(reply.edges) >= _MANY_EDGES:
            raise ValueError("each edge must join the ids of two listed characters, with a weight above 0")
        edges = tuple((first, second, weight) for (first, second), weight in sorted(weights.items()))
        dropped = Usage(dropped_names=absent, dropped_numbers=repeated, dropped_edges=len(reply.edges) - len(edges))
        return PassageGraph(*passage.span, tuple(characters), edges), dropped

    def shorter(self) -> list["GraphTask"]:
        return [GraphTask(half, self.template, self.window, self.unit) for half in self.passage.halves()]
