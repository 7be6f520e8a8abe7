import re
from dataclasses import replace
from itertools import combinations

import pytest
from support_core import BOOK, refusal, run

import llmnet


def printed(*arguments):
    """The chapter and text of each passage, after checking its offsets."""
    outcome = run("show", *arguments)
    assert outcome.exit_code == 0, outcome.output
    found = re.findall(r"^Chapter (\d+), (\d+)-(\d+).*\n(.*)", outcome.stdout, re.MULTILINE)
    assert all(" ".join(BOOK[int(start) : int(end)].split()) == text for _, start, end, text in found)
    return [(int(chapter), text) for chapter, _, _, text in found]


@pytest.mark.parametrize("names", [("Zoë", "Mr. Finch"), ("mr finch", "ZOË"), ("mr-finch", "zoe")])
def test_a_tie_by_any_spelling(extracted, names):
    assert printed(extracted, *names) == [(2, "Zoë met Mr. Finch in Norwich, and Zoë laughed.")]


def test_the_passages_of_a_tie_add_up_to_its_weight(extracted):
    result = llmnet.load(extracted)
    for pair in combinations(sorted(result.characters), 2):
        assert sum(passage.weight for passage in llmnet.show(result, *pair).passages) == result.weights.get(pair, 0)


def test_a_character_by_chapter_and_in_part(extracted):
    everything = printed(extracted, "Mr. Finch")
    assert {chapter for chapter, _ in everything} == {1, 2, 3}
    assert printed(extracted, "Mr. Finch", "--chapter", 3) == [(3, "Mr. Finch bowed to Mrs. Rudd.")]
    assert printed(extracted, "Mr. Finch", "--limit", 1) == everything[:1]
    assert printed(extracted, "Mr. Finch", "--limit", 1, "--all") == everything
    assert f"first 1 of {len(everything)} passages" in run("show", extracted, "Mr. Finch", "--limit", 1).stdout
    assert f"gave [{BOOK.index('him the')}]him the" in run("show", extracted, "Mr. Finch", "--offsets").stdout


def test_a_chapter_limits_the_counts_too(extracted):
    assert "Weight: 2 " in run("show", extracted, "Mr. Finch", "Zoë", "--chapter", "Chapter 2").stdout
    assert "They have no tie." in run("show", extracted, "Mr. Finch", "Zoë", "--chapter", 1).stdout
    shown = llmnet.show(extracted, "Mr. Finch", chapter=3)
    assert (shown.title, shown.facts[-2:]) == ("Mr. Finch, in Chapter 3", ("Ties: Mrs. Rudd (2)", "Mentions: 1"))
    assert "There is no chapter 9" in refusal("show", extracted, "Mr. Finch", "--chapter", 9)


def test_a_conversation_says_who_speaks_to_whom(extracted):
    (passage,) = llmnet.show(llmnet.load(extracted, ties="conversation"), "Mr. Finch", "Miss Avery").passages
    assert passage.note == "Miss Avery to Mr. Finch; Mr. Finch to Miss Avery; weight 2"


def test_a_place_and_a_character_in_it(extracted):
    assert [chapter for chapter, _ in printed(extracted, "thornby")] == [1, 3]
    assert printed(extracted, "Mrs. Rudd", "Thornby") == [(3, "Mrs. Rudd came home to Thornby.")]
    assert "(IN, punctual, ongoing)" in run("show", extracted, "Thornby", "Mrs. Rudd").stdout
    assert "No passage puts them there." in run("show", extracted, "Zoë", "Thornby").stdout


def test_a_shared_name_points_to_its_other_bearers(extracted):
    result = llmnet.load(extracted)
    characters = tuple(replace(c, aliases=(*c.aliases, "Thornby")) for c in result.cast.characters[:2])
    result = replace(result, cast=replace(result.cast, characters=characters + result.cast.characters[2:]))
    shown = llmnet.show(result, "Thornby")
    assert (shown.title, shown.facts[-1]) == ("Thornby", "Also so called, by id: mr-finch, miss-avery")
    assert llmnet.show(result, "place:Thornby").facts == shown.facts[:-1]


def test_what_cannot_be_shown_is_explained(extracted):
    assert "Did you mean “Mr. Finch”?" in refusal("show", extracted, "Mr. Fitch")
    assert "Both names are Mr. Finch" in refusal("show", extracted, "Mr. Finch", "mr-finch")
    assert "both places" in refusal("show", extracted, "Thornby", "Norwich", status=2)
    assert "They have no tie." in run("show", extracted, "Zoë", "Mrs. Rudd").stdout
