"""`scenes.csv` and `itineraries.csv`."""

from collections.abc import Iterator

from llmnet.output.csv_file import Table
from llmnet.result import Result

_SCENES = ("scene", "chapter", "start", "end", "place", "present", "place_name", "room", "opening")
_ITINERARIES = (
    "character", "step", "chapter", "place", "place_name", "relations", "placements", "start", "end", "scenes",
)  # fmt: skip
_OPENING_WORDS = 12


def scene_tables(result: Result) -> dict[str, Table]:
    """The tables by name."""
    return {"scenes": Table(_SCENES, _scenes(result)), "itineraries": Table(_ITINERARIES, _stops(result))}


def _scenes(result: Result) -> Iterator[tuple[object, ...]]:
    for scene in result.scenes:
        name = result.geography.by_id[scene.place].name if scene.place else None
        words = result.document.text[scene.start : min(scene.end, scene.start + 400)].split()
        where = scene.number, scene.chapter, scene.start, scene.end, scene.place
        yield *where, "|".join(scene.present), name, scene.room, " ".join(words[:_OPENING_WORDS])


def _stops(result: Result) -> Iterator[tuple[object, ...]]:
    for character in result.characters:
        for step, stop in enumerate(result.itineraries.get(character, ()), 1):
            yield (
                *(character, step, stop.chapter, stop.place, result.geography.by_id[stop.place].name),
                *("|".join(stop.relations), len(stop.placements), stop.scenes[0].start, stop.scenes[-1].end),
                "|".join(str(scene.number) for scene in stop.scenes),
            )
