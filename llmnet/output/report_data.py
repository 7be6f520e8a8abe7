"""What the report's script knows about a book. Characters and places are referred to by their index."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from llmnet.corrections.file import as_data
from llmnet.corrections.model import Corrections, flattened
from llmnet.network import Ties, total
from llmnet.output.layout import positions, weight_matrix
from llmnet.output.palette import MAIN_CHARACTERS, group_characters
from llmnet.output.views import view_data
from llmnet.result import Result
from llmnet.text.document import Document

PAGE_LENGTH = 50_000
_LEAST_BUDGET = 500_000


def report_data(result: Result) -> dict[str, Any]:
    """Plain data for the page. Long lists hold rows, whose columns `book.js` names."""
    document = result.document
    people = {id: index for index, id in enumerate(result.characters)}
    places = {place.id: index for index, place in enumerate(result.geography.places)}
    groups, group_of = group_characters(result)
    corrections = result.corrections
    main = list(people)[:MAIN_CHARACTERS]
    layout = positions(weight_matrix(result.weights, main), [group_of[id] for id in main])
    return {
        "text": document.text,
        "positions": result.has_positions,
        "unit": "mention" if result.has_positions else "passage",
        "main": MAIN_CHARACTERS,
        "layout": layout.tolist(),
        "chapters": [{"title": c.title, "start": c.start, "end": c.end} for c in document.layout.chapters],
        "pages": list(_pages(document)),
        "paragraphs": document.starts[document.paragraphs].tolist(),
        "sentences": document.starts[document.sentences].tolist(),
        "gaps": [(gap.start, gap.end) for gap in result.annotations.gaps],
        "groups": [{"label": group.label, "colour": group.colour, "shape": group.shape} for group in groups],
        "characters": list(_characters(result, corrections, group_of)),
        "mentions": sorted((m.start, m.end, people[c.id]) for c in result.cast.characters for m in c.mentions),
        "speeches": [
            (s.start, people.get(s.speaker or ""), s.kind, round(100 * (s.confidence or 0)))
            for s in result.cast.speeches
        ],
        "narration": [(narrated.start, people[narrated.narrator]) for narrated in result.cast.narration],
        "ties": tie_rows(result, result.ties),
        "places": [
            {"id": place.id, "name": place.name, "aliases": place.aliases, "setting": place.setting}
            for place in result.geography.places
        ],
        "placements": [
            (
                people[p.character],
                places[p.place],
                p.chapter,
                p.narrative_tense == "ONGOING",
                p.character_span,
                p.place_span,
            )
            for p in result.geography.placements
            if p.relation == "IN"
        ],
        "corrections": as_data(corrections, result.text_hash),
        "views": view_data(result),
    }


def _characters(result: Result, corrections: Corrections, group_of: dict[str, int]) -> Iterator[dict[str, Any]]:
    """`handle` is the name by which a new correction addresses someone, and `typed` those by which old ones do."""
    typed = defaultdict(list)
    for entry in corrections.of("rename", "gender", "split"):
        for name in flattened(list(entry.data)):
            typed[result.cast.find(name)].append(name)
    for character in result.cast.characters:
        yield {
            "id": character.id,
            "name": character.name,
            "aliases": character.aliases,
            "gender": character.gender,
            "narrator": character.narrator,
            "community": group_of[character.id],
            "chapters": sorted(result.presence[character.id].items()),
            "handle": result.cast.handles.get(character.id),
            "typed": list(dict.fromkeys(typed[character.id])),
        }


def tie_rows(result: Result, ties: Ties) -> list[tuple[int, int, list[tuple[int, int]], list[Any] | None]]:
    """Each tie with its weights by chapter and its passages.

    A very wide window ties everyone to everyone all the time. So that the page's size and the time to write it stay
    in step with the text, passages come out of a budget, the heaviest tie first, and are `None` once it is spent.
    """
    weights = defaultdict(list)
    people, rows = {id: index for index, id in enumerate(result.characters)}, []
    for chapter, own in sorted(ties.by_chapter.items()):
        for pair, weight in own.items():
            weights[pair].append((chapter, weight))
    pairs_left = max(len(result.document.text), _LEAST_BUDGET)
    passages_left = pairs_left // 15
    for pair, weight in total(ties.by_chapter.values()).items():
        passages: list[tuple[int, ...]] | None = None
        if weight <= pairs_left and passages_left > 0:
            passages = [(p.start, p.end, p.chapter, p.weight) for p in ties.passages(*pair)]
            pairs_left -= weight
            passages_left -= len(passages)
        rows.append((people[pair[0]], people[pair[1]], weights[pair], passages))
    return rows


def _pages(document: Document) -> Iterator[tuple[int, int, int]]:
    """Each chapter's start, end and number. A long one is cut in parts, at a paragraph, sentence or word."""
    breaks = [document.starts[document.paragraphs], document.starts[document.sentences], document.starts]
    for chapter in document.layout.chapters:
        parts = -(-(chapter.end - chapter.start) // PAGE_LENGTH)
        cuts = [chapter.start]
        for wanted in np.linspace(chapter.start, chapter.end, parts + 1, dtype=int)[1:-1].tolist():
            following = (starts[starts.searchsorted(wanted) :][:1].tolist() for starts in breaks)
            cuts.append(next((at for found in following for at in found if at < wanted + PAGE_LENGTH // 5), wanted))
        yield from ((start, end, chapter.number) for start, end in pairwise([*cuts, chapter.end]))
