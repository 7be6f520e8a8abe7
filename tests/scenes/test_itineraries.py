"""Levels of place, and the layout of story lines."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmnet.places.model import Geography, Place
from llmnet.scenes import Scene, itineraries, place_at_level
from llmnet.scenes.storylines import storylines
from llmnet.text.document import Chapter

NESTED = {
    "library": ("room", "home", "scene"),
    "home": ("house", "hunsford", "book"),
    "hunsford": ("town", "kent", "name"),
    "rosings": ("house", "kent", "name"),
    "kent": ("region", "england", "name"),
    "england": ("country", None, "name"),
    "hut": ("house", None, "book"),
}
LAND = Geography(
    tuple(
        Place(id, id, (id,), "FAC", "unknown", (), scope, level, within)
        for id, (level, within, scope) in NESTED.items()
    )
)


@pytest.mark.parametrize(
    ("level", "places"),
    [
        ("room", ["library", "rosings", "hut"]),
        ("house", ["home", "rosings", "hut"]),
        ("named", ["hunsford", "rosings", "hut"]),
        ("town", ["hunsford", "rosings", "hut"]),
        ("region", ["kent", "kent", "hut"]),
        ("country", ["england", "england", "hut"]),
    ],
)
def test_a_level_climbs_as_far_as_the_book_allows(level, places):
    scenes = [Scene(1, 1, 0, 1, (), *where) for where in (("home", "library"), ("rosings",), ("hut",), ())]
    assert [place_at_level(LAND, scene, level) for scene in scenes] == [*places, None]


def test_a_stop_runs_on_past_unknown_places_but_not_past_its_chapter():
    where = [(1, "home"), (1, None), (1, "rosings"), (2, "rosings")]
    scenes = [Scene(at + 1, chapter, at, at + 1, ("anne",), place) for at, (chapter, place) in enumerate(where)]
    stops = itineraries(scenes, LAND, "region")["anne"]
    assert [(stop.chapter, stop.place, len(stop.scenes)) for stop in stops] == [(1, "kent", 2), (2, "kent", 1)]


SCENES = st.lists(
    st.tuples(st.sets(st.sampled_from("abc")), st.sampled_from([*list(NESTED)[1:], None])), min_size=1, max_size=12
)


@given(SCENES, st.sampled_from([1, 7, 20]), st.integers(1, 4))
def test_lines_run_forwards_in_lanes_of_their_own(company, repeats, most):
    company = company * repeats
    chapters = [Chapter(at + 1, "", 100 * at, 100 * at + 100) for at in range(len(company))]
    scenes = [
        Scene(c.number, c.number, c.start, c.end, tuple(p), place)
        for c, (p, place) in zip(chapters, company, strict=True)
    ]
    bands, lines = storylines(scenes, chapters, LAND, "abc", "house", most)
    assert set(lines) == {who for present, place in company if place for who in present}
    assert len([band for band in bands if band.place]) <= most
    lanes = [lane for runs in lines.values() for lane in {run.lane for run in runs}]
    assert len(lanes) == len(set(lanes))
    for runs in lines.values():
        assert all(a <= b + 1e-9 for a, b in pairwise([0.5, *(at for run in runs for at in run[:3])]))
        assert all(any(band.top < run.lane < band.bottom for band in bands) for run in runs)
