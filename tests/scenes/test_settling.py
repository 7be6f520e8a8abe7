"""What is settled once each scene has its likeliest place: moves that nobody makes, and which place lies in which."""

from dataclasses import replace

import numpy as np
import pytest
from support_scenes import staged

from llmnet.places.model import LEVELS, Geography, Place
from llmnet.scenes import Scene, nesting
from llmnet.scenes.sites import read_sites
from llmnet.scenes.steadying import steadied
from llmnet.scenes.story import read_story
from llmnet.scenes.whereabouts import Setting


def place(name, level):
    return Place(name, name, (name,), "FAC", "unknown", (), level=level)


@pytest.mark.parametrize(
    ("visited", "length", "expected"),
    [
        ("bath manor bath", 1000, {"manor": "bath"}),
        ("bath manor york", 1000, {}),
        ("bath manor bath", 50_000, {}),
    ],
)
def test_a_house_is_in_the_town_around_a_short_visit(visited, length, expected):
    geography = Geography((place("bath", "town"), place("york", "town"), place("manor", "house")))
    scenes = [Scene(at + 1, 1, at * length, (at + 1) * length, (), name) for at, name in enumerate(visited.split())]
    assert nesting(scenes, geography) == expected


@pytest.mark.parametrize(
    ("chapter", "company", "is_known", "expected"),
    [(2, 0, False, "bath"), (2, 1, False, "orley"), (2, 0, True, "orley"), (1, 0, False, "orley")],
    ids=["undone", "other people", "known", "narrated"],
)
def test_a_short_stay_at_a_seat_needs_a_reason(chapter, company, is_known, expected):
    result = staged()
    story, sites = read_story(result.document, result.cast), read_sites(result.document, result.cast, result.geography)
    starts = np.sort(np.append(story.chapters, story.chapters[chapter - 1] + 30))
    present = [np.array([company if at == chapter - 1 else 0]) for at in range(len(starts))]
    orley, bath = sites.ids.index("orley"), sites.ids.index("bath")
    seat = np.arange(len(sites.ids)) == orley
    sites = replace(sites, level=np.where(seat, LEVELS.index("house"), sites.level), is_real=~seat)
    before, known = np.full(len(starts), bath), np.zeros((len(starts), len(sites.ids)))
    before[chapter - 1], known[chapter - 1, orley] = orley, is_known
    after = steadied(Setting(story, sites, starts, present, np.ones(len(starts))), before, known)
    assert sites.ids[after[chapter - 1]] == expected
