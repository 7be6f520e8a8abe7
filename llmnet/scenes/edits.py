"""The section `scenes` of `cast.yaml`. Each entry changes the scenes that it selects, and no others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from llmnet.cast.model import Cast
from llmnet.corrections.model import Corrections, Entry
from llmnet.lang import alias_key
from llmnet.places.model import Geography
from llmnet.scenes.model import Scene
from llmnet.text.document import Document

Fault = tuple[int, str]
"""An entry's line, and what is wrong with it."""


def correct_scenes(
    scenes: Sequence[Scene], document: Document, cast: Cast, geography: Geography, corrections: Corrections
) -> tuple[Scene, ...]:
    """The scenes after each entry in turn, numbered anew."""
    order = {character.id: rank for rank, character in enumerate(cast.characters)}
    for entry in corrections.of("scenes"):
        data, spans = entry.data, entry.selector.spans(document)
        if data.get("cut") == "start" and spans:
            token = min(int(document.token_at(spans[0][0])), len(document.words) - 1)
            spans[0] = int(document.starts[token]), max(spans[0][1], int(document.ends[token]))
            scenes = [part for scene in scenes for part in _split(scene, spans[0][0])]
        came, gone = (set(filter(None, map(cast.find, _listed(data.get(key))))) for key in ("present", "absent"))
        place = _find_place(geography, data["place"]) if data.get("place") else None
        changed: list[Scene] = []
        for scene in scenes:
            if any(start < scene.end and scene.start < end for start, end in spans):
                present = set(scene.present)
                if data.get("cut") == "join" and changed and changed[-1].chapter == scene.chapter:
                    earlier = changed.pop()
                    present.update(earlier.present)
                    scene = replace(earlier if earlier.place else scene, start=earlier.start, end=scene.end)
                present = (present | came) - gone
                scene = replace(scene, present=tuple(sorted(present, key=order.__getitem__)))
                if "place" in data and (place or not data["place"]) and place != scene.place:
                    scene = replace(scene, place=place, room=None)
            changed.append(scene)
        scenes = changed
    return tuple(scene if scene.number == at else replace(scene, number=at) for at, scene in enumerate(scenes, 1))


def scene_faults(corrections: Corrections, cast: Cast, geography: Geography) -> Iterator[Fault]:
    """The entries that name someone or somewhere that the book lacks."""
    for entry in corrections.of("scenes"):
        yield from ((entry.line, message) for message in _faults(entry, cast, geography))


def _faults(entry: Entry, cast: Cast, geography: Geography) -> Iterator[str]:
    data = entry.data
    if entry.selector.names or entry.selector.holder:
        yield "Scenes are chosen by chapters, within or at. The name here is ignored."
    if data.get("place") and not _find_place(geography, data["place"]):
        yield f"No place is called {data['place']}. Use a name from places.csv."
    for name in (*_listed(data.get("present")), *_listed(data.get("absent"))):
        if not cast.find(name):
            yield f"Nobody is called {name}. Use a name from characters.csv."


def _split(scene: Scene, at: int) -> list[Scene]:
    return [replace(scene, end=at), replace(scene, start=at)] if scene.start < at < scene.end else [scene]


def _listed(names: str | list[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else names or []


def _find_place(geography: Geography, name: str) -> str | None:
    key = alias_key(name)
    named = (place.id for place in geography.places if key in (place.id, alias_key(place.name)))
    return next(named, None) or next((p.id for p in geography.places if key in map(alias_key, p.aliases)), None)
