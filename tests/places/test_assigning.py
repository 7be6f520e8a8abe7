import pytest
from support_places import chapters, mark

from llmnet.corrections.file import parse_cast_file

BOOK = chapters("{Ann} was at [Orley|1]. {Ann} liked [it|1].", "{Ann} was at [Orley|2]. {Ann} left [it|2] for [Bath].")


def assigned(entry, more=""):
    result = mark(BOOK, parse_cast_file(f"places: {{assign: [{entry}]{more}}}").corrections)
    return {place.name: len(place.mentions) for place in result.geography.places}, result


def test_a_name_in_some_chapters_goes_to_a_new_place_with_what_points_to_it():
    places, result = assigned("{name: Orley, chapters: 2, to: New Orley}", ", rename: {New Orley: Orley Farm}")
    assert places == {"Orley": 2, "Orley Farm": 2, "Bath": 1}
    assert "orley-farm" in {placement.place for placement in result.geography.placements}
    assert result.changes[0].text == "2 mentions went from Orley to New Orley (new)."


@pytest.mark.parametrize(("to", "places"), [("Bath", {"Orley": 3, "Bath": 2}), ("null", {"Orley": 3, "Bath": 1})])
def test_one_mention_goes_to_another_place_or_to_none(to, places):
    first = mark(BOOK).annotations.places[0]
    assert assigned(f"{{at: {first.start}-{first.end}, to: {to}}}")[0] == places


@pytest.mark.parametrize("entry", ["{name: Bath, chapters: 1, to: Orley}", "{name: Bath, to: Bath}"])
def test_an_assignment_that_moves_nothing_says_so(entry):
    places, result = assigned(entry)
    assert (places, result.changes[0].effective) == ({"Orley": 4, "Bath": 1}, False)


def test_every_correction_to_a_place_says_what_it_did():
    source = "places: {merge: [[Orley, Bath], [Bath, Orley]], rename: {Orley: Home}, drop: [Home, Ann]}"
    assert [change.text for change in mark(BOOK, parse_cast_file(source).corrections).changes] == [
        "1 mention went from Bath to Orley.",
        "No effect: it was already so.",
        "“Orley” is now called Home.",
        "“Home” is dropped.",
        "No effect.",
    ]
