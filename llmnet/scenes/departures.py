"""Places that are named only as someone leaves them, as Victor Frankenstein's Ireland is."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from llmnet.lang.en import movement
from llmnet.places.model import Geography, Place
from llmnet.scenes.model import Scene
from llmnet.text.document import Document

_QUITTING = frozenset(movement.LEAVING) - {"from", "leave"}
_NOT_NOW = frozenset(movement.UNREAL + movement.EARLIER + ["since", "after", "before", "when"])
_FAR = 100
"""Kilometres. To leave a nearer place says too little against the one that the scenes were given."""


def departures(document: Document, geography: Geography) -> Iterator[tuple[int, Place]]:
    """The offset and the place of each leaving of a real place that the narration tells as it happens."""
    spoken = document.spoken()
    for place in geography.places:
        if place.located_by == place.id and place.level != "other":
            for token in document.token_at([start for start, _ in place.mentions]).tolist():
                sentence = int(document.sentences[document.sentences.searchsorted(token, side="right") - 1])
                before = [word.lower() for word in document.words[max(token - 8, sentence) : token]]
                if not spoken[token] and not _QUITTING.isdisjoint(before[-1:]) and _NOT_NOW.isdisjoint(before):
                    yield int(document.starts[token]), place


def before_departures(scenes: Sequence[Scene], document: Document, geography: Geography) -> list[Scene]:
    """Where people leave a place that they were not thought to be near just then, their scenes up to then are there.

    That reaches back to the chapter's start, or to a scene whose own narration puts its people where it is.
    """
    scenes, starts, spoken = list(scenes), [scene.start for scene in scenes], document.spoken()

    def is_far(scene: Scene, place: Place) -> bool:
        here = geography.by_id[scene.place].location if scene.place else None
        if not (here and place.location):
            return not scene.place
        return here.distance(place.location) > _FAR + here.radius + place.location.radius

    firm = set()
    for p in geography.placements:
        at = bisect_right(starts, p.place_span[0]) - 1
        if (p.relation, p.narrative_tense) == ("IN", "ONGOING") and p.character in scenes[at].present:
            is_there = any(outer.id == scenes[at].place for outer in geography.lineage(p.place))
            if is_there and geography.by_id[p.place].scope == "name" and not spoken[document.token_at(p.place_span[0])]:
                firm.add(at)
    for offset, place in sorted(departures(document, geography), key=lambda departure: departure[0]):
        last = bisect_right(starts, offset) - 1
        chapter, company = scenes[last].chapter, set(scenes[last].present)
        recent = [s for s in scenes[: last + 1] if s.chapter >= chapter - 1 and not company.isdisjoint(s.present)]
        if all(is_far(scene, place) for scene in recent[-2:]):
            for at in range(last, -1, -1):
                if at in firm or scenes[at].chapter != chapter or company.isdisjoint(scenes[at].present):
                    break
                if is_far(scenes[at], place):
                    scenes[at] = replace(scenes[at], place=place.id, room=None)
    return scenes
