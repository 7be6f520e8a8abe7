"""From the cast and its places to scenes."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from llmnet.annotations import SceneReading
from llmnet.cast.model import Cast
from llmnet.places.model import Geography
from llmnet.scenes.chain import best_sites
from llmnet.scenes.departures import before_departures
from llmnet.scenes.fitted import Locator, divide, load_models
from llmnet.scenes.model import Scene
from llmnet.scenes.readings import Reader, with_readings
from llmnet.scenes.sites import is_site, read_sites, site_of
from llmnet.scenes.steadying import steadied
from llmnet.scenes.story import Story, read_story
from llmnet.scenes.whereabouts import Setting
from llmnet.text.document import Document

_SURE_CUT = 0.5
"""A less likely cut is undone if the company and the place are the same on both sides."""


def find_scenes(
    document: Document, cast: Cast, geography: Geography, readings: Sequence[SceneReading] = ()
) -> tuple[Scene, ...]:
    """The scenes of a book, which cover its chapters. Where an LLM has given `readings`, they are followed."""
    if not document.words or not any(character.mentions for character in cast.characters):
        return ()
    models, story = load_models(), read_story(document, cast)
    on_stage, features = models.wording.read(story)
    starts, cut, candidates = divide(story, on_stage, models.company.cuts.predict(features))
    present = models.company.present(candidates, len(starts))
    given: dict[int, str] = {}
    if readings:
        starts, present, given = with_readings(Reader(document, story, cast, geography), readings, starts, present)
        cut = np.ones(len(starts))
    sites = read_sites(document, cast, geography, set(given.values()))
    places = _places(Setting(story, sites, starts, present, cut), given, models.locator)
    chapters = document.chapter_at(document.starts[starts]).tolist()
    scenes: list[Scene] = []
    for start, end, chapter, people, place, chance in zip(
        starts.tolist(), story.ends(starts).tolist(), chapters, present, places, cut.tolist(), strict=True
    ):
        ids = tuple(cast.characters[person].id for person in people.tolist())
        scene = Scene(len(scenes) + 1, chapter, *document.offsets(start, end), ids, place)
        if chance < _SURE_CUT and (scenes[-1].present, scenes[-1].place) == (ids, place):
            scenes[-1] = replace(scenes[-1], end=scene.end)
        else:
            scenes.append(scene)
    scenes = _covering(scenes) if readings else before_departures(_covering(scenes), document, geography)
    return _with_rooms(scenes, document, story, geography)


def _places(setting: Setting, given: Mapping[int, str], locator: Locator) -> list[str | None]:
    ids, scenes = setting.sites.ids, len(setting.starts)
    if not ids:
        return [None] * scenes
    known = np.zeros((scenes, len(ids)), np.float32)
    known[list(given), [ids.index(place) for place in given.values()]] = 1
    best = best_sites(setting.sites, locator.locate(setting, known if given else None))
    return [ids[site] if site >= 0 else None for site in steadied(setting, best, known).tolist()]


def _covering(scenes: Sequence[Scene]) -> list[Scene]:
    """Scenes that leave no gap within a chapter, so that any offset there is in one."""
    return [
        replace(scene, end=following.start) if following and following.chapter == scene.chapter else scene
        for scene, following in zip(scenes, [*scenes[1:], None], strict=True)
    ]


def _with_rooms(scenes: Sequence[Scene], document: Document, story: Story, geography: Geography) -> tuple[Scene, ...]:
    """Each scene with the unnamed spot that the narration most often puts its people in, unless that is elsewhere."""
    starts = [scene.start for scene in scenes]
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    quoted = story.quoted[document.token_at([placement.place_span[0] for placement in geography.placements])].tolist()
    for placement, in_speech in zip(geography.placements, quoted, strict=True):
        place, at = geography.by_id[placement.place], bisect_right(starts, placement.place_span[0]) - 1
        if in_speech or (placement.relation, placement.narrative_tense) != ("IN", "ONGOING") or is_site(place):
            continue
        fits = place.level in ("room", "house") and site_of(geography, place.id) in (None, scenes[at].place)
        if fits and placement.character in scenes[at].present:
            votes[at][place.id] += 1
    return tuple(
        replace(scene, room=votes[at].most_common(1)[0][0]) if at in votes else scene for at, scene in enumerate(scenes)
    )
