"""Scenes, their ties and tables, and their corrections."""

from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support_scenes import TEXT, outline, read, staged

import llmnet
from llmnet.annotations import Annotations, SceneReading
from llmnet.corrections.file import parse_cast_file
from llmnet.pipeline import assemble
from llmnet.scenes.edits import correct_scenes, scene_faults
from llmnet.text import parse_text

PLAIN = [(1, "orley", "anne basil"), (2, "orley", "anne basil"), (3, "bath", "anne clara"), (4, "bath", "anne clara")]


@pytest.fixture(scope="module")
def result():
    return staged(ties="scene")


def corrected(result, source):
    corrections = parse_cast_file(source).corrections
    return replace(
        result, scenes=correct_scenes(result.scenes, result.document, result.cast, result.geography, corrections)
    )


def test_talk_puts_nobody_on_stage_or_abroad_and_people_stay_where_they_are(result):
    assert outline(result) == PLAIN
    assert [(stop.chapter, stop.place) for stop in result.itineraries["clara"]] == [(3, "bath"), (4, "bath")]
    assert "denis" not in result.itineraries


def test_a_tie_counts_shared_scenes_and_shows_them(result):
    assert result.weights == {("anne", "basil"): 2, ("anne", "clara"): 2}
    assert [(p.start, p.end) for p in result.ties.passages("clara", "anne")] == [
        (s.start, s.end) for s in result.scenes[2:]
    ]


def test_the_folder_keeps_scenes_and_the_level(tmp_path):
    llmnet.extract(parse_text(TEXT), tmp_path, method=read, place_level="country")
    result = llmnet.load(tmp_path)
    assert result.options.place_level == "country"
    header, first = (tmp_path / "scenes.csv").read_text(encoding="utf-8-sig").splitlines()[:2]
    assert header.startswith("scene,chapter,start,end,place,present")
    assert first.startswith(f"1,1,{result.scenes[0].start},{result.scenes[0].end},orley,anne|basil,Orley,")
    header, *rows = (tmp_path / "characters.csv").read_text(encoding="utf-8-sig").splitlines()
    counts = {row.split(",")[0]: row.split(",")[header.split(",").index("scenes")] for row in rows}
    assert counts == {"anne": "4", "basil": "2", "clara": "2", "denis": "0"}


def test_without_places_the_place_is_unknown_and_without_people_there_are_no_scenes():
    document = parse_text(TEXT)
    assert outline(staged(annotations=replace(read(document), places=(), pairs=()))) == [
        (c, None, p) for c, _, p in PLAIN
    ]
    assert assemble(document, Annotations()).scenes == ()


@settings(max_examples=15)
@given(
    st.lists(
        st.sampled_from(["Anne ", "Basil ", "Anne at Bath", "“Oh,” said Anne. ", "\n\n", ". ", "ran "]), max_size=12
    )
)
def test_scenes_cover_any_text(pieces):
    document = parse_text("Anne " + "".join(pieces))
    scenes = assemble(document, read(document)).scenes
    assert (scenes[0].start, scenes[-1].end) == document.offsets(0, len(document.words))
    assert all(before.end == after.start for before, after in pairwise(scenes))


def test_an_llms_scenes_are_followed_and_the_rest_is_filled_in(result):
    first, second = result.scenes[:2]
    middle = TEXT.index("“Not a word", first.start)
    readings = (
        SceneReading(first.start, middle, ("Anne Grey", "Nobody Known"), ("the Old Mill", "Orley")),
        SceneReading(middle, first.end, ("Anne", "Basil"), ()),
        SceneReading(second.start, second.end, ("Denis",), ("Rome",)),
    )
    found = outline(staged(annotations=replace(result.annotations, scenes=readings)))
    assert found == [(1, "orley", "anne"), (1, "orley", "anne basil"), (2, "rome", "denis"), *PLAIN[2:]]


def test_a_correction_changes_what_it_selects_and_nothing_else():
    found = staged(
        "scenes:\n- {chapters: 2, place: Rome, present: [Denis], absent: [Basil]}\n- {chapters: 4, place: null}"
    )
    assert outline(found) == [PLAIN[0], (2, "rome", "anne denis"), PLAIN[2], (4, None, "anne clara")]


def test_a_scene_is_split_and_joined_again(result):
    at = TEXT.index("“Not a word")
    split = f"scenes:\n- {{at: {at - 1}, cut: start, absent: [Basil]}}\n"
    found = corrected(result, split)
    assert outline(found) == [PLAIN[0], (1, "orley", "anne"), *PLAIN[1:]]
    assert (found.scenes[1].start, [scene.number for scene in found.scenes]) == (at, [1, 2, 3, 4, 5])
    assert corrected(result, f"{split}- {{at: {at}, cut: join}}").scenes == result.scenes
    assert corrected(result, "scenes:\n- {chapters: 2, cut: join}").scenes == result.scenes


def test_an_entry_that_cannot_work_is_reported_and_changes_nothing(result):
    source = "scenes:\n- {chapters: 1, place: Atlantis}\n- {chapters: 1, present: [Zed]}"
    faults = list(scene_faults(parse_cast_file(source).corrections, result.cast, result.geography))
    assert [(line, text.split(".")[0]) for line, text in faults] == [
        (2, "No place is called Atlantis"),
        (3, "Nobody is called Zed"),
    ]
    assert corrected(result, source).scenes == result.scenes
