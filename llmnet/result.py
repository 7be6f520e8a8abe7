"""What llmnet found in one book."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import networkx as nx

from llmnet.annotations import Annotations
from llmnet.cast.model import Cast, Character
from llmnet.corrections.model import Change, Corrections
from llmnet.network import (
    Presence,
    Ties,
    Weights,
    add_measures,
    community_numbers,
    find_presence,
    find_ties,
    graphs_by_chapter,
    make_graph,
    measure_network,
    total,
)
from llmnet.network.speech import Turn, find_turns, speech_graph
from llmnet.options import BuildOptions
from llmnet.places.model import Geography
from llmnet.relations import Attitude, Relation, Relationships, build_relationships
from llmnet.scenes import Scene, Stop, itineraries, scene_ties
from llmnet.scenes.journeys import Journey, journeys
from llmnet.text.document import Document
from llmnet.text.doubts import reading_doubts


def text_hash(text: str) -> str:
    """The SHA-256 of `text.txt`."""
    return hashlib.sha256(text.encode("utf-8")).hexdigest()


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A book's cast, places, scenes and network. `run` is what `run.json` holds. The rest is computed on first use."""

    document: Document
    annotations: Annotations
    cast: Cast
    geography: Geography = field(default_factory=Geography)
    corrections: Corrections = field(default_factory=Corrections)
    options: BuildOptions = field(default_factory=BuildOptions)
    run: Mapping[str, Any] = field(default_factory=dict)
    scenes: tuple[Scene, ...] = ()

    @property
    def has_positions(self) -> bool:
        """Whether mentions were located in the text. LLM-E2E gives graphs alone."""
        return self.annotations.graphs is None

    @property
    def notices(self) -> list[str]:
        """What to know before relying on the result: gaps, an empty cast, a doubtful reading, unused corrections."""
        notices = []
        if gaps := self.annotations.gaps:
            notices.append(f"The result is incomplete. Passages not covered: {len(gaps):,}; run.json lists them.")
        elif not self.characters:
            notices.append("No characters were found, so the tables are empty.")
        elif self.options.ties == "conversation" and not self.weights:
            notices.append("No quotation has both a known speaker and a known addressee, so there are no ties.")
        elif self.options.ties == "scene" and not self.weights:
            notices.append("No scene has two characters present, so there are no ties.")
        notices += self.run.get("changed_by_upgrade", ())
        return notices + self.reading_doubts + list(self.run.get("unused_corrections", ()))

    @property
    def changes(self) -> list[Change]:
        """What the corrections moved, in the order of `cast.yaml`."""
        return sorted((*self.cast.changes, *self.geography.changes), key=lambda change: change.entry.line)

    @cached_property
    def reading_doubts(self) -> list[str]:
        """Signs that the book's chapters, speech or story were not found as a reader would find them."""
        return reading_doubts(self.document, own_chapters=bool(self.run.get("options", {}).get("chapters")))

    @cached_property
    def text_hash(self) -> str:
        """The SHA-256 of `text.txt`."""
        return text_hash(self.document.text)

    @cached_property
    def characters(self) -> dict[str, Character]:
        """The characters by id, the most mentioned first."""
        return {character.id: character for character in self.cast.characters}

    @cached_property
    def ties(self) -> Ties:
        """The weights `by_chapter`, and the `passages(first_id, second_id)` behind each tie."""
        if self.options.ties == "scene":
            return scene_ties(self.scenes)
        return find_ties(self.document, self.annotations, self.cast, self.options)

    @cached_property
    def weights(self) -> Weights:
        """Each tie's weight in the whole book, the heaviest first."""
        return total(self.ties.by_chapter.values())

    @cached_property
    def presence(self) -> Presence:
        """For each character id, the mentions in each chapter. After LLM-E2E, the passages that list the character."""
        return find_presence(self.document, self.annotations, self.cast)

    @cached_property
    def network(self) -> nx.Graph:
        """The book's network. Nodes are character ids, with name, gender, mentions, centralities and community."""
        graph = make_graph(self.cast.characters, self.weights)
        add_measures(graph)
        return graph

    @cached_property
    def communities(self) -> dict[str, int]:
        """Each character's `community` in `network`, without the wait for the centralities."""
        return community_numbers(make_graph(self.cast.characters, self.weights))

    def measures(self, main: int | None = None) -> dict[str, float | None]:
        """Density and the other measures of the whole network, or of that among the `main` most mentioned."""
        return measure_network(make_graph(self.cast.characters, self.weights), main)

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """Each turn of speech, letter and tale, with its speaker, addressee, chapter and number of words."""
        return find_turns(self.document, self.cast.speeches)

    @cached_property
    def speech_network(self) -> nx.DiGraph:
        """Who addresses whom. Nodes and arcs have `words` and `turns`, with letters and uncertain speakers apart."""
        return speech_graph(self.cast, self.turns)

    def networks_by_chapter(self, cumulative: bool = False) -> dict[int, nx.Graph]:
        """For each chapter's number, the network of that chapter or, if `cumulative`, of the book up to its end."""
        return graphs_by_chapter(self.document, self.cast, self.ties, self.presence, cumulative=cumulative)

    @cached_property
    def relationships(self) -> Relationships:
        """`relations` and `attitudes` together, with the faults of the corrections to them."""
        return build_relationships(self.document, self.annotations, self.cast, self.corrections)

    @property
    def relations(self) -> tuple[Relation, ...]:
        """Who is whose parent, spouse and so on and, after `--relations llm`, whose friend, enemy or servant."""
        return self.relationships.relations

    @property
    def attitudes(self) -> tuple[Attitude, ...]:
        """After `--relations llm`, how warm one character is towards another in each chapter that shows it."""
        return self.relationships.attitudes

    @cached_property
    def journeys(self) -> dict[str, Journey]:
        """For each character id, their waypoints on the map and the `distance` in kilometres."""
        return journeys(self.document, self.scenes, self.geography, self.corrections)

    @cached_property
    def itineraries(self) -> dict[str, tuple[Stop, ...]]:
        """For each character id, their stops in text order, each with its chapter and its place's id."""
        return itineraries(self.scenes, self.geography, self.options.place_level)

    def __repr__(self) -> str:
        counts = f"{len(self.characters)} characters, {len(self.weights)} ties, {len(self.geography.places)} places"
        return f"<Result {self.document.layout.title!r}: {counts}>"
