import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.path import Path
from support_places import corrected, mark, travelled

from llmnet.corpus.measures import BookTables, measure_book
from llmnet.errors import LlmnetError
from llmnet.output.atlas import frame_around, outline
from llmnet.output.figures import draw_map, to_bytes
from llmnet.output.geojson import write_geojson
from llmnet.output.layout import place_labels
from llmnet.places.model import Location
from llmnet.scenes.departures import before_departures


def points(names, corrections=None):
    places = mark(" ".join(f"We went to [{name}|GPE]." for name in names), corrections).geography.places
    return {p.name: p.location and (round(p.location.latitude), round(p.location.longitude)) for p in places}


def test_a_namesake_is_chosen_by_the_other_places():
    assert points(["Edinburgh", "Perth", "Dundee", "Scotland"])["Perth"] == (56, -3)
    assert points(["Australia", "Perth", "Fremantle", "Sydney"])["Perth"] == (-32, 116)


def test_old_names_counties_and_streets_are_found_and_invented_names_are_not():
    found = points(["Leghorn", "Rome", "Surry", "London", "Fleet Street", "Quenbridge", "the Baltimore"])
    assert found == {
        **{"Leghorn": (44, 10), "Rome": (42, 13), "Surry": (51, 0), "London": (52, 0), "Fleet Street": (52, 0)},
        **{"Quenbridge": None, "the Baltimore": None},
    }


def test_an_obscure_namesake_is_not_the_books_main_setting():
    assert points(["Highbury"] * 20 + ["London", "Surrey"])["Highbury"] is None


TEXT = "We lived at [Quenby Hall], in [Kent|GPE]. We went to [Orlop Hall], in [Russia|GPE]. We left [England|GPE]."


def test_an_invented_place_borrows_the_point_of_a_county_but_not_of_an_empire():
    places = mark(TEXT).geography.by_id
    assert (places["quenby-hall"].location, places["quenby-hall"].located_by) == (places["kent"].location, "kent")
    assert (places["orlop-hall"].within, places["orlop-hall"].location) == ("russia", None)


@pytest.mark.parametrize("typed", ["[41.15, -81.36]", '"41.15, −81.36"'])
def test_a_place_that_is_moved_takes_its_contents_and_leaves_its_namesakes_country(typed):
    places = mark(TEXT, corrected(f"coordinates: {{Kent: {typed}}}")).geography.by_id
    assert places["quenby-hall"].location == places["kent"].location == (41.15, -81.36, 0)
    assert places["kent"].within is None


@pytest.mark.parametrize("name", ["Quenby Hall", "Kent"])
def test_a_place_can_be_taken_off_the_map(name):
    assert mark(TEXT, corrected(f"coordinates: {{{name}: null}}")).geography.by_id["quenby-hall"].location is None


@pytest.mark.parametrize(
    "typed", ["51", "[51]", "[1, 2, 3]", "[95, 0]", "[0, 200]", "[nan, 0]", "[[1], 2]", "{a: 1}", ""]
)
def test_bad_coordinates_are_explained(typed):
    with pytest.raises(LlmnetError, match=r"line 1: .* as in \[51.3, -0.33\]"):
        corrected(f"coordinates: {{Kent: {typed}}}")


def test_a_journey_counts_moves_and_not_changes_of_level():
    journey = travelled("Fleet Street", "London", "England", "Quenbridge", "France", "Paris", "England").journeys[
        "anne"
    ]
    assert [(w.place, len(w.scenes)) for w in journey.waypoints] == [("london", 3), ("paris", 2), ("england", 1)]
    assert journey.legs[0] == pytest.approx(344, abs=2)


def test_a_brief_stay_that_the_narration_does_not_show_is_no_move():
    texts = ["{Anne} was in [London|GPE].", "{Anne} read a letter from [Paris|GPE NO-REL].", "{Anne} slept."]
    assert travelled("London", "Paris", "London", texts=texts).journeys["anne"].distance == 0


@pytest.mark.parametrize(("words", "place"), [("left", "ireland"), ("had left", "geneva"), ("loved", "geneva")])
def test_whoever_leaves_a_far_place_was_there(words, place):
    texts = ["{Anne} was in [Geneva|GPE], in [Switzerland|GPE].", f"{{Anne}} {words} [Ireland|GPE NO-REL]."]
    result = travelled("Geneva", "Geneva", texts=texts)
    assert [s.place for s in before_departures(result.scenes, result.document, result.geography)] == ["geneva", place]


def test_the_files_hold_the_points_and_the_moves(tmp_path):
    result = travelled("London", "Paris", "London")
    write_geojson(result, tmp_path)
    places, legs = (json.loads((tmp_path / f"{n}.geojson").read_bytes())["features"] for n in ("places", "journeys"))
    assert [place["geometry"]["coordinates"] for place in places] == [[-0.13, 51.51], [2.35, 48.85]]
    assert [[leg["properties"][key] for key in ("from", "to", "chapter")] for leg in legs] == [
        ["london", "paris", 2],
        ["paris", "london", 3],
    ]
    characters = result.tables()["characters"]
    assert (characters["distance_km"], characters["mapped_scenes"]) == ([pytest.approx(688, abs=3)], [3])


def test_a_corpus_compares_distance_at_equal_numbers_of_scenes():
    common = {"gender": "unknown", "degree": "0", "betweenness": "0", "pagerank": "0"}
    people = [("hero", 90, 4000, 41), ("friend", 50, 3000, 11), ("caller", 9, 1000, 2), ("name", 1, "", 0)]
    rows = [dict(zip(("id", "mentions", "distance_km", "mapped_scenes"), map(str, row), strict=True)) for row in people]
    measured = measure_book(BookTables([row | common for row in rows], [], []))
    found = {comparison.control: means for comparison, means in measured.items() if comparison.analysis == "distance"}
    assert found == {"equal sample": (1000, 3000), "none": (4000, 2000)}


def test_the_figure_names_each_place_with_its_chapters():
    figure = draw_map(travelled("London", "Paris", "Paris", "Rome"))
    assert {"London", "Paris", "ch. 2–3", "Rome"} <= {text.get_text() for text in figure.axes[0].texts}
    assert figure.axes[0].get_title("right") == "1,500 km"
    assert to_bytes(figure, "svg").startswith(b"<?xml")


def test_there_is_no_figure_of_nothing():
    with pytest.raises(LlmnetError, match="No main character goes"):
        draw_map(travelled("London", "Quenbridge"))


@pytest.mark.parametrize(
    ("land", "sea"),
    [((51.5, -0.5), (54, 3)), ((36, 139), (25, -160)), ((-25, 135), (-30, -100)), ((40, -100), (35, -60))],
)
def test_the_clipped_outline_keeps_land_and_sea_apart_even_across_the_date_line(land, sea):
    frame = frame_around(spots := [Location(*land), Location(*sea)], (0.5, 1))
    rings = [Path(ring) for ring in outline(frame, "land", 300)]
    assert [any(ring.contains_point(spot) for ring in rings) for spot in frame.project(spots)] == [True, False]
    assert frame.size[0] < 200


@given(st.lists(st.tuples(st.floats(5, 195), st.floats(5, 145)), min_size=1, max_size=14))
@settings(max_examples=25, deadline=None)
def test_labels_stay_on_the_page_and_off_each_other(spots):
    size, page = np.array([40.0, 10]), np.array([200.0, 150])
    centres = place_labels(
        np.array(spots), np.full(len(spots), 2.0), np.tile(size, (len(spots), 1)), np.zeros((0, 2)), page
    )
    centres = centres[~np.isnan(centres).any(axis=1)]
    assert len(centres) and (np.abs(centres - page / 2) <= (page - size) / 2).all()
    assert (np.abs(centres[:, None] - centres) < size).all(axis=2).sum() == len(centres)
