"""For the report: the scenes, and the story's lines at each level of place."""

from typing import Any

from llmnet.options import PlaceLevel
from llmnet.output.palette import LINE_COLOURS
from llmnet.result import Result
from llmnet.scenes import place_at_level
from llmnet.scenes.storylines import storylines

_LEVELS: tuple[PlaceLevel, ...] = ("house", "named", "town", "region")
_LINES, _BANDS = 6, 12


def data(result: Result) -> dict[str, Any]:
    """A scene's row has its chapter, offsets, the indices of those present, and its place's id at each level."""
    people = {id: index for index, id in enumerate(result.characters)}
    levels = list(dict.fromkeys([result.options.place_level, *_LEVELS]))
    placed = {id for scene in result.scenes if scene.place for id in scene.present}
    main = [id for id in people if id in placed][:_LINES]
    rows = [
        (
            *(s.chapter, s.start, s.end, [people[id] for id in s.present], s.place, s.room),
            *(place_at_level(result.geography, s, level) for level in levels),
        )
        for s in result.scenes
    ]
    return {
        "scenes": rows,
        "levels": levels,
        "colours": LINE_COLOURS,
        "layouts": [_layout(result, main, level) for level in levels] if main else [],
    }


def _layout(result: Result, characters: list[str], level: PlaceLevel) -> dict[str, Any]:
    own = storylines(result.scenes, result.document.layout.chapters, result.geography, characters, level, _BANDS)
    lines = [(id, [[round(at, 3) for at in run] for run in runs]) for id, runs in own.lines.items()]
    return {"bands": own.bands, "lines": lines}
