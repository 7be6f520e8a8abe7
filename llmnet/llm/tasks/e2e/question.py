"""LLM-E2E: the reply is the passage's graph."""

from dataclasses import dataclass

from pydantic import BaseModel

from llmnet.annotations import Gender, GraphCharacter, PassageGraph, Span
from llmnet.llm.calls.request import Request
from llmnet.llm.reading.names import NameFinder
from llmnet.llm.reading.thin import LEAST_NAMED, check_edges, check_misfits, check_named
from llmnet.llm.tasks.task import PassageQuestion
from llmnet.llm.template import Template
from llmnet.llm.usage import Usage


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
class GraphQuestion(PassageQuestion):
    """A passage, and the window within which two mentions co-occur."""

    template: Template
    window: int
    unit: str

    def request(self) -> Request:
        prompt = self.template.fill(**self.texts, window=self.window, unit=self.unit)
        words = self.passage.last - self.passage.first
        bounds = {"characters": 3 + words // 40, "names": 6, "edges": 3 + words // 20}
        return Request(prompt, GraphReply, 80 + words // 4, bounds)

    def read(self, reply: GraphReply) -> tuple[PassageGraph, Usage]:
        """A character none of whose names is in the text is dropped with its edges, unless it is the narrator."""
        passage, finder = self.passage, NameFinder(self.passage.text)
        characters: list[GraphCharacter] = []
        index: dict[int, int] = {}
        uses: dict[Span, int] = {}
        absent = repeated = 0
        for vertex in reply.characters:
            places = [finder.find(name) for name in dict.fromkeys(vertex.names)]
            absent += places.count([])
            aliases = dict.fromkeys(passage.document.phrase(*passage.in_book(found[0])) for found in places if found)
            if vertex.id in index:
                repeated += 1
            elif aliases or (vertex.narrator and all(other.aliases for other in characters)):
                index[vertex.id] = len(characters)
                uses |= {span: len(characters) for found in places for span in found}
                characters.append(GraphCharacter(tuple(aliases), vertex.gender))
        check_named(passage, uses, LEAST_NAMED)
        most = ((passage.last - passage.first) // 2) ** 2
        weights: dict[Span, int] = {}
        for edge in reply.edges:
            if edge.source != edge.target and edge.source in index and edge.target in index and 0 < edge.weight <= most:
                first, second = sorted((index[edge.source], index[edge.target]))
                weights.setdefault((first, second), edge.weight)
        listed = {vertex.id for vertex in reply.characters}
        misfits = sum(not {edge.source, edge.target} <= listed for edge in reply.edges)
        check_misfits(misfits, len(reply.edges), "edges must join the ids of listed characters")
        sure = {span: bearer for span, bearer in uses.items() if finder.stands_alone(span)}
        check_edges(passage, sure, weights, self.window, self.unit)
        edges = tuple((first, second, weight) for (first, second), weight in sorted(weights.items()))
        dropped = Usage(dropped_names=absent, dropped_numbers=repeated, dropped_edges=len(reply.edges) - len(edges))
        return PassageGraph(*passage.span, tuple(characters), edges), dropped

    def shorter(self) -> list["GraphQuestion"]:
        return [GraphQuestion(half, self.template, self.window, self.unit) for half in self.passage.halves()]
