"""The tables of characters, mentions, ties, chapters, quotations and narration."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from llmnet.output.csv_file import Table
from llmnet.output.place_tables import JOURNEY_COLUMNS, MOBILITY_COLUMNS, journey_cells, mobility_cells
from llmnet.places import mobility
from llmnet.result import Result

_MEASURES = ("degree", "strength", "betweenness", "pagerank", "community")

Rows = Iterator[tuple[object, ...]]


def cast_tables(result: Result) -> dict[str, Table]:
    """The tables by name."""
    tables = {
        "characters": (
            (
                "id",
                "name",
                "aliases",
                "gender",
                "mentions",
                *_MEASURES,
                *MOBILITY_COLUMNS,
                "narrator",
                *JOURNEY_COLUMNS,
                "scenes",
            ),
            _characters,
        ),
        "mentions": (("character", "start", "end", "text", "kind", "chapter", "in_speech"), _mentions),
        "edges": (("source", "target", "weight", "source_name", "target_name"), _edges),
        "chapters": (("chapter", "title", "start", "end"), _chapters),
        "quotations": (("start", "end", "speaker", "chapter", "addressee", "text", "kind", "confidence"), _quotations),
        "narration": (("start", "end", "narrator"), _narration),
    }
    return {name: Table(columns, rows(result)) for name, (columns, rows) in tables.items()}


def _characters(result: Result) -> Rows:
    """What was not measured is empty rather than 0: mentions and scenes after LLM-E2E, mobility without places."""
    moves = mobility(result.geography)
    scenes = Counter(character for scene in result.scenes for character in scene.present)
    for character in result.cast.characters:
        node = result.network.nodes[character.id]
        yield (
            *(character.id, character.name, node["aliases"], character.gender),
            node["mentions"] if result.has_positions else None,
            *(node[measure] for measure in _MEASURES),
            *(cell if result.geography.places else None for cell in mobility_cells(moves.get(character.id))),
            int(character.narrator),
            *journey_cells(result.journeys.get(character.id)),
            scenes[character.id] if result.has_positions else None,
        )


def _mentions(result: Result) -> Rows:
    mentions = sorted((m.start, m.end, m.kind, c.id) for c in result.cast.characters for m in c.mentions)
    chapters = result.document.chapter_at([mention[0] for mention in mentions]).tolist()
    edges = [edge for speech in result.cast.speeches for edge in (speech.start, speech.end)]
    for (start, end, kind, character), chapter in zip(mentions, chapters, strict=True):
        yield character, start, end, result.document.text[start:end], kind, chapter, bisect_right(edges, start) % 2


def _edges(result: Result) -> Rows:
    for (source, target), weight in result.weights.items():
        yield source, target, weight, result.characters[source].name, result.characters[target].name


def _chapters(result: Result) -> Rows:
    for chapter in result.document.layout.chapters:
        yield chapter.number, chapter.title, chapter.start, chapter.end


def _quotations(result: Result) -> Rows:
    speeches = result.cast.speeches
    chapters = result.document.chapter_at([speech.start for speech in speeches]).tolist()
    for speech, chapter in zip(speeches, chapters, strict=True):
        text = " ".join(result.document.text[speech.start : speech.end].split())
        yield speech.start, speech.end, speech.speaker, chapter, speech.addressee, text, speech.kind, speech.confidence


def _narration(result: Result) -> Rows:
    for narrated in result.cast.narration:
        yield narrated.start, narrated.end, narrated.narrator
