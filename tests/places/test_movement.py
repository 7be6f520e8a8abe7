import csv
from itertools import combinations
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support_places import chapters, mark

from llmnet.output.all_tables import write_tables
from llmnet.places import main_places, mobility, place_graph
from llmnet.places.movement import expected_distinct

WALK = chapters(
    "{Anne} went to [Orley|GPE TO]. {She=Anne} was in [Orley|GPE]. {She=Anne} talked of [London|GPE NO-REL].",
    "{Anne} once lived in [Bath|GPE PAST]. {She=Anne} sat in [{her=Anne} room]. {She=Anne} slept in [{her=Anne} room]. "
    "{Anne} dug in [the garden]. {Diana} liked [gardens|INVALID].",
)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_only_valid_relations_place_someone_and_each_counts_once():
    result = mark(WALK)
    placements = result.geography.placements
    assert [p.place for p in placements] == ["orley", "orley", "bath", "annes-room", "annes-room", "the-garden-ch-2"]
    assert result.document.phrase(*placements[3].character_span) == "She"


def test_mobility_counts_distinct_places_that_someone_is_in():
    geography = mark(WALK).geography
    anne = mobility(geography)["anne"]
    assert (anne.placements, anne.places, anne.expected_places) == (5, 4, None)
    assert anne.indoor_share == pytest.approx(2 / 3)
    assert main_places(geography)["anne"][0] == ("annes-room", 2)


@given(st.lists(st.integers(1, 3), min_size=1, max_size=4), st.integers(1, 6))
def test_the_expectation_equals_the_mean_over_all_samples(counts, size):
    placements = [place for place, count in enumerate(counts) for _ in range(count)]
    samples = [len(set(sample)) for sample in combinations(placements, size)]
    assert expected_distinct(counts, size) == (pytest.approx(fmean(samples)) if samples else None)


def test_the_files_agree_with_the_text(tmp_path):
    result = mark(WALK)
    write_tables(result, tmp_path)
    placements = table(tmp_path / "placements.csv")
    for row in placements:
        for side in ("character", "place"):
            assert result.document.text[int(row[f"{side}_start"]) : int(row[f"{side}_end"])] == row[f"{side}_text"]
    assert placements[0]["evidence"] == "Anne went to Orley."
    assert {row["place"] for row in placements} <= {row["id"] for row in table(tmp_path / "places.csv")}
    edge = place_graph(result.cast, result.geography)["anne"]["place:orley"]
    assert (edge["weight"], edge["in"], edge["to"]) == (2, 1, 1)


def test_a_book_without_places_has_empty_files(tmp_path):
    write_tables(mark("{Anne} slept."), tmp_path)
    assert table(tmp_path / "places.csv") == table(tmp_path / "placements.csv") == []
