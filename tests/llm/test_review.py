"""What a reply to the review of the cast does to it."""

from dataclasses import replace

import pytest
from support_cast import PAUSE, annotated, corrections_of, groups, named, sets

from llmnet.cast import correct, infer
from llmnet.corrections.decisions import entries_of, reversal
from llmnet.llm.tasks.hybrid.entries import loose_phrases, make_entries
from llmnet.llm.tasks.hybrid.reply import ReviewReply, read_reply

BOOK = f"""Chapter 1

[Hugh Vale|1m] came. [He|1] sat. [Hugh|1m] ate. [Mr. Vale|1] rose, and [he|1] bowed to [Ada|2f].{PAUSE}

Chapter 2

[Mr. Vale|1] rode, and [he|1] sang. [Edwin|3m] met [Mr. Pell|4m]. [Mr. Pell|4m] gave [Ada Edwin|5]'s hat.{PAUSE}
"""


@pytest.fixture(scope="module")
def inferred():
    return infer(*annotated(BOOK))


def reviewed(inferred, *changes, yaml=""):
    reply = ReviewReply.model_validate({"changes": [{"reason": "So.", **change} for change in changes]})
    entries = make_entries(inferred.document, correct(inferred))
    decisions, _ = read_reply(reply, entries, ["the hat"], inferred.document)
    decided = replace(inferred, annotations=replace(inferred.annotations, decisions=tuple(decisions)))
    return correct(decided, corrections_of(yaml)), decisions


def assign(*names, **fields):
    return {"action": "assign", "names": names, **fields}


def test_a_name_is_shared_by_chapters_with_its_pronouns(inferred):
    cast, _ = reviewed(inferred, assign("Mr. Vale", entry="Hugh", to="Edwin", chapters="2"))
    words = [inferred.document.text[m.start : m.end] for m in named(cast, "Edwin").mentions]
    assert (words[:3], len(named(cast, "Hugh").mentions)) == (["Mr. Vale", "he", "Edwin"], 5)


def test_only_the_names_given_leave_an_entry(inferred):
    cast, _ = reviewed(inferred, assign("Hugh", "Mr. Vale", to="Mr. Vale"))
    assert sets("Hugh Vale", "Hugh|Mr. Vale") <= groups(cast)


def test_names_mean_the_cast_as_it_was_shown_whatever_moves_first(inferred):
    merge = {"action": "merge", "names": ["Mr. Vale", "Mr. Pell"]}
    cast, _ = reviewed(inferred, merge, assign("Mr. Vale", entry="Mr. Vale", to="Old Vale"))
    assert sets("Hugh Vale|Hugh|Mr. Pell", "Mr. Vale") <= groups(cast)


def test_two_names_that_ran_together_are_cut(inferred):
    cast, _ = reviewed(inferred, {"action": "cut", "names": ["Ada Edwin", "Ada", "Edwin"]})
    assert not any("Ada Edwin" in character.aliases for character in cast.characters)
    at = inferred.document.text.index("Ada Edwin")
    assert (named(cast, "Ada").mentions[-1].end, named(cast, "Edwin").mentions[-1].start) == (at + 3, at + 4)


@pytest.mark.parametrize(
    "change",
    [
        assign("Mr. Vale", entry="Ada", to="Edwin"),
        assign("Mr. Vale", to="Edwin", chapters="2-9"),
        assign("Mr. Vale", to=None),
        assign("Nobody", to="Edwin"),
        {"action": "cut", "names": ["Mr. Pell", "Ada", "Edwin"]},
    ],
)
def test_a_change_that_does_not_fit_the_cast_is_left_out(inferred, change):
    assert reviewed(inferred, change) == (correct(inferred), [])


@pytest.mark.parametrize(
    "change",
    [
        assign("Mr. Vale", to="Old Vale", chapters="1"),
        {"action": "cut", "names": ["Ada Edwin", "Ada", "Edwin"]},
        {"action": "narrator", "names": ["Ada"], "chapters": "2"},
    ],
)
def test_the_user_can_overrule_a_decision(inferred, change):
    cast, (decision,) = reviewed(inferred, change)
    line = str(reversal(next(entries_of(decision))))
    assert cast.characters != correct(inferred).characters == reviewed(inferred, change, yaml=line)[0].characters


def test_a_recurring_phrase_that_is_nobodys_is_offered():
    document, annotations = annotated("[Hugh|1m] fled. " + "Then [the thing] howled. " * 8)
    assert list(loose_phrases(document, annotations.mentions, correct(infer(document, annotations)))) == ["the thing"]
