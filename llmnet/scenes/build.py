"""From the cast and its placements to scenes."""

from collections import Counter

from llmnet.cast.model import Cast
from llmnet.places.model import Geography
from llmnet.scenes.model import Scene
from llmnet.text.document import Document


def find_scenes(document: Document, cast: Cast, geography: Geography) -> tuple[Scene, ...]:
    """A scene for each chapter, with those who speak in it, at the named place where the narration puts most people."""
    named = {place.id for place in geography.places if place.scope == "name"}
    spoken, place, scenes = document.spoken(), None, []
    for chapter in document.layout.chapters:
        speakers = {s.speaker for s in cast.speeches if s.kind == "speech" and chapter.start <= s.start < chapter.end}
        votes = Counter(
            p.place
            for p in geography.placements
            if (p.chapter, p.relation, p.narrative_tense) == (chapter.number, "IN", "ONGOING") and p.place in named
            if not spoken[document.token_at(p.place_span[0])]
        )
        place = max(votes, key=votes.__getitem__, default=place)
        present = tuple(c.id for c in cast.characters if c.id in speakers)
        scenes.append(Scene(chapter.number, chapter.number, chapter.start, chapter.end, present, place))
    return tuple(scenes)
