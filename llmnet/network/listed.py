"""Ties that come with their passages: conversations, and LLM-E2E's graphs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from llmnet.annotations import PassageGraph
from llmnet.cast.model import Cast, Speech
from llmnet.network.ties import Passage, Tie, Weights, joined, tie
from llmnet.text.document import Document

_SPEECH_TAG_LENGTH = 120


class ListedTies:
    """Ties summed from a list, in text order, of two character ids with a passage."""

    def __init__(self, links: Iterable[tuple[str, str, Passage]]) -> None:
        weights: defaultdict[int, Counter[Tie]] = defaultdict(Counter)
        self._passages: dict[Tie, list[Passage]] = {}
        for first, second, passage in links:
            if first != second and passage.weight > 0:
                weights[passage.chapter][tie(first, second)] += passage.weight
                self._passages.setdefault(tie(first, second), []).append(passage)
        self.by_chapter: dict[int, Weights] = {number: dict(chapter) for number, chapter in weights.items()}

    def passages(self, first: str, second: str) -> list[Passage]:
        """The passages behind a tie."""
        return joined(self._passages.get(tie(first, second), []), gap=_SPEECH_TAG_LENGTH)


def conversations(document: Document, speeches: Sequence[Speech]) -> ListedTies:
    """One unit of weight for each turn of speech whose speaker and addressee are both known."""
    known = [speech for speech in speeches if speech.speaker and speech.addressee]
    chapters = dict(zip(known, document.chapter_at([speech.start for speech in known]).tolist(), strict=True))
    links = []
    for (_, speaker, addressee), group in groupby(
        known, lambda speech: (speech.turn, speech.speaker, speech.addressee)
    ):
        turn = list(group)
        marks = tuple((speech.start, speech.end) for speech in turn)
        links.append((str(speaker), str(addressee), Passage(turn[0].start, turn[-1].end, chapters[turn[0]], 1, marks)))
    return ListedTies(links)


def passage_graphs(document: Document, graphs: Sequence[PassageGraph], cast: Cast) -> ListedTies:
    """The edges of every passage's graph, between the characters that their vertices became."""
    chapters = document.chapter_at([graph.start for graph in graphs]).tolist()
    links = []
    for index, (graph, chapter) in enumerate(zip(graphs, chapters, strict=True)):
        weights: Counter[Tie] = Counter()
        for first, second, weight in graph.edges:
            if (index, first) in cast.vertices and (index, second) in cast.vertices:
                weights[tie(cast.vertices[index, first], cast.vertices[index, second])] += weight
        links += [(*pair, Passage(graph.start, graph.end, chapter, weight)) for pair, weight in weights.items()]
    return ListedTies(links)
