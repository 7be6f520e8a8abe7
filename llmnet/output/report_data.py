"""What the report's script knows about a book. Characters and places are referred to by their index."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from llmnet.network import Ties, total
from llmnet.output.evidence import Excerpt, chapter_names, excerpts, excerpts_of_placements
from llmnet.output.layout import positions, weight_matrix
from llmnet.output.method import method_paragraph, what_a_weight_counts
from llmnet.output.palette import MAIN_CHARACTERS, group_characters
from llmnet.output.views import view_data
from llmnet.result import Result
from llmnet.text.document import Document

PAGE_LENGTH = 50_000
_LEAST_BUDGET = 500_000


def book_data(document: Document) -> dict[str, Any]:
    """The part of the page's data that no correction changes."""
    names = chapter_names(document.layout)
    return {
        "text": document.text,
        "chapters": [
            {"name": names[c.number], "heading": c.title or names[c.number], "start": c.start, "end": c.end}
            for c in document.layout.chapters
        ],
        "pages": list(_pages(document)),
        "paragraphs": document.starts[document.paragraphs].tolist(),
        "sentences": document.starts[document.sentences].tolist(),
    }


def report_data(result: Result, *, live: bool = False) -> dict[str, Any]:
    """The rest of the page's data. Long lists hold rows, whose columns `book.js` names.

    The passages of ties take long to find, so a `live` page asks for each tie's when it needs them.
    """
    people = {id: index for index, id in enumerate(result.characters)}
    places = {place.id: index for index, place in enumerate(result.geography.places)}
    groups, group_of = group_characters(result)
    main = list(people)[:MAIN_CHARACTERS]
    layout = positions(weight_matrix(result.weights, main), [group_of[id] for id in main])
    stays = [placement for placement in result.geography.placements if placement.relation == "IN"]
    effects = {(change.entry.line, str(change.entry)): change.text for change in result.changes}
    return {
        "positions": result.has_positions,
        "unit": "mention" if result.has_positions else "passage",
        "counts": what_a_weight_counts(result),
        "method": method_paragraph(result),
        "main": MAIN_CHARACTERS,
        "layout": layout.tolist(),
        "gaps": [(gap.start, gap.end) for gap in result.annotations.gaps],
        "groups": [{"label": group.label, "colour": group.colour, "shape": group.shape} for group in groups],
        "characters": [
            {
                "id": character.id,
                "name": character.name,
                "aliases": character.aliases,
                "gender": character.gender,
                "narrator": character.narrator,
                "community": group_of[character.id],
                "chapters": sorted(result.presence[character.id].items()),
                "handle": result.cast.handles.get(character.id),
            }
            for character in result.cast.characters
        ],
        "mentions": sorted((m.start, m.end, people[c.id]) for c in result.cast.characters for m in c.mentions),
        "speeches": [
            (
                s.start,
                s.end,
                s.turn,
                people.get(s.speaker or ""),
                people.get(s.addressee or ""),
                s.kind,
                round(100 * (s.confidence or 0)),
            )
            for s in result.cast.speeches
        ],
        "narration": [(told.start, told.end, people[told.narrator]) for told in result.cast.narration],
        "ties": tie_rows(result, result.ties, passages=not live),
        "places": [
            {"id": place.id, "name": place.name, "aliases": place.aliases, "setting": place.setting}
            for place in result.geography.places
        ],
        "spots": sorted((*span, places[place.id]) for place in result.geography.places for span in place.mentions),
        "placements": [
            (
                people[p.character],
                places[p.place],
                p.chapter,
                p.narrative_tense == "ONGOING",
                p.character_span,
                p.place_span,
                (excerpt.start, excerpt.end),
            )
            for p, excerpt in zip(stays, excerpts_of_placements(result.document, stays), strict=True)
        ],
        "entries": [
            {
                "section": e.section,
                "data": e.data,
                "line": e.line,
                "yaml": str(e),
                "effect": effects.get((e.line, str(e))),
            }
            for e in result.corrections.entries
        ],
        "unused": result.run.get("unused_corrections", []),
        "views": view_data(result, live=live),
    }


def tie_rows(result: Result, ties: Ties, *, passages: bool = True) -> list[tuple[Any, ...]]:
    """Each tie's two characters, its weights by chapter and its passages, which are those of `llmnet show`.

    A very wide window ties everyone to everyone all the time. So that the page's size and the time to write it stay
    in step with the text, passages come out of a budget, the heaviest tie first, and are `None` once it is spent.
    """
    weights = defaultdict(list)
    people, rows = {id: index for index, id in enumerate(result.characters)}, []
    for chapter, own in sorted(ties.by_chapter.items()):
        for pair, weight in own.items():
            weights[pair].append((chapter, weight))
    read = passage_reader(result, ties)
    pairs_left = max(len(result.document.text), _LEAST_BUDGET)
    passages_left = pairs_left // 15 * passages
    for pair, weight in total(ties.by_chapter.values()).items():
        found = None
        if weight <= pairs_left and passages_left > 0:
            found = read(*pair)
            pairs_left -= weight
            passages_left -= len(found)
        rows.append((people[pair[0]], people[pair[1]], weights[pair], found))
    return rows


def passage_reader(result: Result, ties: Ties) -> Callable[[str, str], list[tuple[int, ...]]]:
    """Gives two ids' passages, each with its chapter, its weight, its first mark, and whether it marks speeches."""
    spoken = {(speech.start, speech.end) for speech in result.cast.speeches}

    def row(p: Excerpt) -> tuple[int, ...]:
        marks = p.marks or ((p.start, p.start),)
        return p.start, p.end, p.chapter, p.weight, marks[0][0], int(spoken.issuperset(marks))

    return lambda first, second: list(map(row, excerpts(result.document, ties.passages(first, second))))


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
