"""Networks as `networkx` graphs, for the whole book and by chapter."""

from collections import Counter
from collections.abc import Iterable, Mapping

import networkx as nx

from llmnet.annotations import Annotations
from llmnet.cast.model import Cast, Character
from llmnet.network.cooccurrence import Cooccurrence
from llmnet.network.listed import conversations, passage_graphs
from llmnet.network.ties import Ties, Weights
from llmnet.options import BuildOptions
from llmnet.text.document import Document

Presence = dict[str, Counter[int]]
"""For each character id, the mentions in each chapter. After LLM-E2E, the passages that list the character."""


def find_ties(document: Document, annotations: Annotations, cast: Cast, options: BuildOptions) -> Ties:
    """The ties that the options ask for. LLM-E2E's are the ones that it stored."""
    if annotations.graphs is not None:
        return passage_graphs(document, annotations.graphs, cast)
    if options.ties == "conversation":
        return conversations(document, cast.speeches)
    return Cooccurrence(document, cast.characters, options)


def find_presence(document: Document, annotations: Annotations, cast: Cast) -> Presence:
    """Who appears in which chapter, and how often."""
    offsets = {character.id: [mention.start for mention in character.mentions] for character in cast.characters}
    graphs = annotations.graphs or ()
    for index, owner in sorted({(index, owner) for (index, _), owner in cast.vertices.items()}):
        offsets[owner].append(graphs[index].start)
    return {owner: Counter(document.chapter_at(starts).tolist()) for owner, starts in offsets.items()}


def make_graph(
    characters: Iterable[Character], weights: Weights, mentions: Mapping[str, int] | None = None
) -> nx.Graph:
    """A graph whose nodes are character ids, with scalar attributes only. `mentions` replaces the totals."""
    graph = nx.Graph()
    for character in characters:
        graph.add_node(
            character.id,
            name=character.name,
            aliases="|".join(character.aliases),
            gender=character.gender,
            mentions=len(character.mentions) if mentions is None else mentions[character.id],
        )
    graph.add_weighted_edges_from((first, second, weight) for (first, second), weight in weights.items())
    return graph


def graphs_by_chapter(
    document: Document, cast: Cast, ties: Ties, presence: Presence, *, cumulative: bool = False
) -> dict[int, nx.Graph]:
    """For each chapter's number, the graph of that chapter or, if `cumulative`, of the book up to its end."""
    graphs = {}
    weights: Counter[tuple[str, str]] = Counter()
    mentions: Counter[str] = Counter()
    for chapter in document.layout.chapters:
        if not cumulative:
            weights, mentions = Counter(), Counter()
        weights.update(ties.by_chapter.get(chapter.number, {}))
        for character in cast.characters:
            if chapter.number in presence[character.id]:
                mentions[character.id] += presence[character.id][chapter.number] if character.mentions else 0
        tied = {owner for pair in weights for owner in pair}
        present = [character for character in cast.characters if character.id in mentions or character.id in tied]
        graphs[chapter.number] = make_graph(present, weights, mentions)
        graphs[chapter.number].graph.update(chapter=chapter.number, title=chapter.title)
    return graphs
