import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support_places import chapters, corrected, mark, places_of

from llmnet.annotations import Annotations, Mention, PlaceMention
from llmnet.errors import LlmnetError
from llmnet.pipeline import assemble
from llmnet.places import enclose
from llmnet.text import parse_text


def lineages(geography):
    return {place.name: [outer.name for outer in geography.lineage(place.id)[1:]] for place in geography.places}


def test_a_seat_is_one_place_under_all_its_names():
    text = "We were at [Quenby|GPE]. We dined at [Quenby|GPE]. See [Quenby Park] and [Quenby House]."
    assert places_of(text) == [("Quenby Park", 4)]


def test_a_last_word_stands_for_the_only_name_that_has_it():
    assert places_of("See [Withering Heights], [Withering Heights] and [the Heights].") == [("Withering Heights", 3)]


def test_town_is_london_only_in_a_british_book():
    british = "We went to [London|GPE] from [Kent|GPE], and stayed in [town|GPE]."
    assert places_of(british)[0] == ("London", 2)
    assert ("town", 1) in places_of(british + " We lived in [Chicago|GPE]." * 3)


def test_a_room_is_in_a_house_in_a_county_in_a_country():
    text = "We lived at [Quenby Hall], in [Hertfordshire|GPE], and never left [England|GPE]."
    geography = mark(text + " See [the library at Quenby Hall] and [the Quenby Hall road].").geography
    assert lineages(geography)["the library at Quenby Hall"] == ["Quenby Hall", "Hertfordshire", "England"]
    assert [p.level for p in geography.lineage("the-library-at-quenby-hall")] == ["room", "house", "region", "country"]
    assert lineages(geography)["the Quenby Hall road"] == []


def test_a_list_is_no_address():
    assert lineages(mark("We went to [Quenby Hall], [London|GPE] and [Paris|GPE].").geography)["Quenby Hall"] == []


def test_a_house_is_in_the_county_that_the_narration_names_with_it():
    north = "They came into [Derbyshire|GPE]. They stayed at [Quenby Hall]. " * 4 + "It rained on and on. " * 900
    south = "They came into [Kent|GPE]. They stayed at [Orlop Hall]. " * 4 + "“How I miss [Derbyshire|GPE]!” "
    found = lineages(mark(chapters(north, south)).geography)
    assert (found["Quenby Hall"], found["Orlop Hall"]) == (["Derbyshire"], ["Kent"])


HOMES = (
    "{Mr. Cole} lived at [Quenby Hall]. {Mr. Cole}, of [Quenby Hall], was rich. See [{Mr. Cole}'s house]. "
    + "It rained on and on. " * 9
    + "See [{Mrs. Cole}'s home] and [{Mrs. Cole}'s garden]. {Tom} was poor. See [{Tom}'s house]."
)


def test_a_familys_home_is_joined_to_its_name():
    geography = mark(HOMES).geography
    assert lineages(geography) == {"Quenby Hall": [], "Mrs. Cole's garden": ["Quenby Hall"], "Tom's house": []}
    assert geography.homes == {"mr-cole": "quenby-hall", "mrs-cole": "quenby-hall", "tom": "toms-house"}


def test_a_home_can_be_split_from_its_name():
    assert dict(places_of(HOMES, corrected("split: [[Quenby Hall, Mr. Cole's house]]")))["Mr. Cole's house"] == 1


def test_an_inn_or_a_ship_that_was_read_as_a_person_is_a_place():
    text = (
        "Jim lived at the Admiral Blake. Jim went aboard the Florence. Jim looked at the Squire. " * 6 + "See Bristol."
    )
    found = [(at, name) for name in ("Jim", "Admiral Blake", "Florence", "Squire") for at in range(len(text))]
    mentions = sorted((at, at + len(name)) for at, name in found if text.startswith(name, at))
    bristol = PlaceMention(len(text) - 8, len(text) - 1, "GPE")
    result = assemble(
        parse_text(text), Annotations(tuple(Mention(*m, "name") for m in mentions), (bristol,), weak_chains=True)
    )
    assert {c.name for c in result.cast.characters} <= {"Jim", "Squire", "the Squire"}
    sites = [(p.name, p.level, len(p.mentions), p.location) for p in result.geography.places[:2]]
    assert sites == [("the Admiral Blake", "house", 6, None), ("the Florence", "house", 6, None)]


TEXT = "We lived at [Quenby Hall], in [Kent|GPE]. See [the room], [Orlop Hall] and [England|GPE]."


def test_the_user_puts_places_inside_others_or_in_none():
    found = lineages(mark(TEXT, corrected("within: {Orlop Hall: Kent, Quenby Hall: null}")).geography)
    assert (found["Orlop Hall"], found["Quenby Hall"]) == (["Kent", "England"], [])


def test_scenes_fill_only_what_is_open():
    geography = mark(TEXT, corrected("within: {Orlop Hall: null}")).geography
    given = {"the-room-ch-1": "quenby-hall", "orlop-hall": "kent", "kent": "orlop-hall", "england": "quenby-hall"}
    enclosed = enclose(geography, given)
    assert lineages(enclosed) == lineages(geography) | {"the room (ch. 1)": ["Quenby Hall", "Kent", "England"]}
    assert enclosed.by_id["the-room-ch-1"].located_by == "kent"


def test_dropping_a_place_leaves_its_contents_in_the_next():
    assert lineages(mark(TEXT, corrected("drop: [Kent]")).geography)["Quenby Hall"] == ["England"]


def test_a_ring_in_the_file_is_refused():
    with pytest.raises(LlmnetError, match="line 1: This puts “Kent” inside itself"):
        corrected("within: {Orlop Hall: Kent, Kent: Orlop Hall}")


NAMES = st.permutations(["Quenby Hall", "Kent", "the room", "Orlop Hall", "England"])


@given(NAMES, NAMES)
@settings(max_examples=25, deadline=None)
def test_no_corrections_put_a_place_inside_itself(nested, merged):
    a, b, c, *_ = nested
    geography = mark(TEXT, corrected(f"within: {{{a}: {b}, {b}: {c}}}, merge: [[{merged[0]}, {merged[1]}]]")).geography
    for place in geography.places:
        for _ in geography.places:
            place = place and geography.by_id.get(place.within)
        assert place is None
