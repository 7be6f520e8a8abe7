import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support_places import chapters, mark, places_of

from llmnet.cast.model import Cast
from llmnet.corrections.file import parse_cast_file
from llmnet.places import build_geography
from llmnet.places.phrases import parse_phrase


def test_a_name_is_one_place_throughout_however_it_is_written():
    text = chapters("See [Bell Lane].", "See [BELL\nLANE], [muddy Bell Lane] and [the end of _Bell Lane_].")
    assert places_of(text) == [("Bell Lane", 4)]


def test_a_town_is_named_in_apposition():
    assert places_of("See [the little town of Orley|GPE] and [Orley, where it rains|GPE].") == [("Orley", 2)]


def test_short_names_join_their_long_form():
    assert places_of("See [Donwell Abbey], [Donwell], [Donwell] and [the Abbey].") == [("Donwell Abbey", 4)]


def test_fragments_and_repeats_of_a_mention_count_for_nothing():
    text = "See [the Lake of [Shining Waters]], [[the big] [Orley|GPE] school] and [[the garden] behind it]."
    names = {"the Lake of Shining Waters", "the big Orley school", "Orley", "the garden (ch. 1)"}
    assert dict(places_of(text)) == dict.fromkeys(names, 1)


def test_a_list_of_places_is_not_one_more():
    text = "See [[Orley] and [Bath]] and [the Rose and Thistle]."
    assert [name for name, _ in places_of(text)] == ["Orley", "Bath", "the Rose and Thistle"]


def test_a_town_is_not_the_hall_named_after_it():
    assert len(places_of("See [Orley|GPE] and [Orley Hall].")) == 2


def test_an_ambiguous_short_name_stays_apart():
    assert len(places_of("See [Orley Hall], [Dunmow Hall] and [the Hall].")) == 3


def test_a_room_belongs_to_its_owner_across_chapters():
    text = chapters("See [{her=Anne} room] and [{her=Diana} room].", "See [{Anne}'s own little room].")
    assert places_of(text) == [("Anne's room", 2), ("Diana's room", 1)]


def test_someones_is_their_house():
    text = "See [{Mrs. Cole}'s], [{her=Mrs. Cole} home] and [the house of {Mrs. Cole}]."
    (place,) = mark(text).geography.places
    assert (place.name, place.setting, len(place.mentions)) == ("Mrs. Cole's", "indoor", 3)


def test_a_bare_noun_lasts_for_one_scene():
    text = chapters("See [the room] and [the dark room] and [the dining room].", "[The room] was cold.")
    assert places_of(text) == [("the room (ch. 1)", 2), ("the dining room (ch. 1)", 1), ("the room (ch. 2)", 1)]


def test_a_scene_ends_without_a_chapter_break():
    places = mark("See [the room]. " + "It rained on and on. " * 200 + "See [the room].").geography.places
    assert [(place.id, place.scope) for place in places] == [("the-room-ch-1", "scene"), ("the-room-ch-1-2", "scene")]


def test_an_indefinite_noun_is_a_new_place():
    assert [count for _, count in places_of("See [the inn]. See [an inn]. See [the inn].")] == [2, 1]


def test_a_noun_located_by_a_name_lasts():
    text = chapters("See [the kitchen at Orley Farm].", "See [the Orley Farm kitchen].")
    assert places_of(text) == [("the kitchen at Orley Farm", 2)]


@pytest.mark.parametrize("pointer", ["there", "Here", "it", "this place", "the world", "Netflix"])
def test_a_pointer_is_no_place(pointer):
    geography = mark(f"{{Anne}} was [{pointer}].").geography
    assert geography.places == geography.placements == ()


def test_home_is_that_of_whoever_goes_or_is_taken_there():
    text = "{Anne} ran [home]. {Tom} took {her=Anne} [home]. See [{her=Anne} house]. {Tom} stayed at [home]."
    places = mark(text).geography.places
    assert [(p.name, p.aliases[0], len(p.mentions)) for p in places] == [
        ("Anne's home", "Anne's home", 3),
        ("Tom's home", "Tom's home", 1),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "{Anne} felt quite at [home].",
        "{Anne} wept. All went [home].",
        "{Anne} wanted [a home].",
        "Far from [home] was {Anne}.",
        "{Anne} knew that nobody was at [home].",
    ],
)
def test_a_home_without_a_clear_owner_is_no_place(text):
    assert places_of(text) == []


def test_a_home_is_not_given_to_a_character_past_someone_else():
    result = mark("{Anne} saw {the girls} go [home].")
    anne_alone = Cast(result.cast.characters[:1])
    assert build_geography(result.document, result.annotations, anne_alone).places == ()


def test_a_pointer_resolves_by_its_chain_but_gives_no_alias():
    geography = mark("See [Orley|GPE 1]. {Anne} was [there|1].").geography
    assert [p.place for p in geography.placements] == ["orley"]
    assert geography.places[0].aliases == ("Orley",)


def test_a_noisy_chain_fuses_nothing():
    text = "See [Hartfield|1], [Randalls|1], [the garden|1], [the village|1]."
    assert len(places_of(text)) == 4


def test_a_general_noun_follows_its_chain():
    assert places_of("See [Hartfield|1]. See [the house|1].") == [("Hartfield", 2)]


def test_a_persons_name_is_no_place():
    assert places_of("{Florence} came. {Florence} sat. All looked at [Florence|GPE].") == []


def test_a_stray_person_mention_does_not_remove_a_place():
    geography = mark("See [Hartfield]. See [Hartfield]. See [{Hartfield}].").geography
    assert [place.name for place in geography.places] == ["Hartfield"]
    assert geography.placements == ()


def test_the_kind_is_decided_over_the_book():
    (place,) = mark("See [Orley], [Orley|GPE] and [Orley|GPE].").geography.places
    assert place.kind == "GPE"


@pytest.mark.parametrize(
    ("mention", "setting"),
    [
        ("the drawing-room", "indoor"),
        ("a large, airy room overlooking the garden", "indoor"),
        ("the garden behind the house", "outdoor"),
        ("the kitchen garden", "outdoor"),
        ("the edge of the woods", "outdoor"),
        ("the libraries", "indoor"),
        ("the market-place", "outdoor"),
        ("the Crown Inn", "indoor"),
        ("Lake George|LOC", "outdoor"),
        ("the village|GPE", "unknown"),
        ("Notting Hill|GPE", "unknown"),
        ("Maple Grove", "unknown"),
        ("Hartfield", "unknown"),
        ("the shipyard", "outdoor"),
        ("the boardinghouses", "indoor"),
        ("the steep bank|LOC", "outdoor"),
        ("the bank", "unknown"),
        ("the Danube|LOC", "outdoor"),
        ("the Far West|LOC", "unknown"),
        ("Africa|LOC", "unknown"),
    ],
)
def test_the_setting_follows_the_head_noun(mention, setting):
    assert [place.setting for place in mark(f"They saw [{mention}].").geography.places] == [setting]


WORDS = [
    "the",
    "The",
    "a",
    "of",
    "at",
    "her",
    "'s",
    "'",
    ",",
    "--",
    "(",
    "_",
    "room",
    "town",
    "end",
    "Hall",
    "Ann",
    "and",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), min_size=1, max_size=9).map(" ".join))
def test_any_span_is_parsed_within_its_bounds(text):
    phrase = parse_phrase(f"so {text} so", (3, 3 + len(text)), {"the", "room"})
    assert 3 <= phrase.shown[0] <= phrase.shown[1] <= 3 + len(text)


@given(st.lists(st.tuples(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4), st.integers(0, 2)), max_size=12))
def test_no_mention_is_in_two_places(mentions):
    text = "See " + " then ".join(f"[{' '.join(words)}|{chain}]" for words, chain in mentions)
    places = mark(text).geography.places
    spans = [span for place in places for span in place.mentions]
    assert len(spans) == len(set(spans))
    assert len({place.id for place in places}) == len(places)
    assert all(place.name and place.mentions for place in places)


BOOK = chapters("See [Donwell Abbey], [Donwell], [Donwell] and [the kitchen].", "See [Randalls] and [the kitchen].")


def corrections_of(**edits):
    return parse_cast_file(json.dumps({"places": edits})).corrections


def edited(**edits):
    return dict(places_of(BOOK, corrections_of(**edits)))


def test_merging_a_common_noun_takes_every_scene():
    assert edited(merge=(("randalls", "the kitchen"),)) == {"Donwell Abbey": 3, "Randalls": 3}


def test_one_scene_can_be_merged_and_merges_chain():
    merged = edited(merge=(("Randalls", "the kitchen (ch. 2)"), ("Donwell Abbey", "the kitchen (ch. 2)")))
    assert merged == {"Donwell Abbey": 5, "the kitchen (ch. 1)": 1}


def test_splitting():
    assert edited(split=(("Donwell Abbey", "Donwell"),)).items() >= {"Donwell": 2, "Donwell Abbey": 1}.items()


def test_a_new_name_can_be_used_in_other_corrections():
    assert edited(rename={"Randalls": "Home Farm"}, merge=(("Home Farm", "the kitchen"),))["Home Farm"] == 3


def test_dropping_by_any_alias_and_ignoring_unknown_names():
    assert edited(drop=("Donwell Abbey", "the kitchen", "Atlantis")) == {"Randalls": 1}


def test_one_mention_can_be_moved_or_removed():
    first, _, _, _, randalls, _ = (mention.start for mention in mark(BOOK).annotations.places)
    moved = edited(mentions={first: None, randalls: "Donwell"})
    assert moved["Donwell Abbey"] == 3
    assert "Randalls" not in moved


def test_an_unresolved_pointer_can_be_given_a_place():
    text = "See [Orley]. {Anne} was [there]."
    corrections = corrections_of(mentions={mark(text).annotations.places[1].start: "Orley"})
    assert [p.place for p in mark(text, corrections).geography.placements] == ["orley"]


def test_the_users_setting_wins():
    places = mark(BOOK, corrections_of(setting={"Randalls": "indoor", "the kitchen": "unknown"})).geography.places
    assert {p.name: p.setting for p in places if p.name != "Donwell Abbey"} == {
        "Randalls": "indoor",
        "the kitchen (ch. 1)": "unknown",
        "the kitchen (ch. 2)": "unknown",
    }
