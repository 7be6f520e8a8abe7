"""Corrections move what they name and what hangs on that, and nothing else."""

from functools import cache

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from support_cast import PAUSE, annotated, corrections_of, named

from llmnet.cast import correct, infer
from llmnet.corrections.apply import in_order
from llmnet.corrections.model import Corrections
from llmnet.corrections.yaml_text import one_line

SCENE = """[Nora|1f] came in, and [she|1] sat down by [Hugh|2m]. [He|2] nodded to [his|2] wife.

"Are [you] ready?" said [Nora|1f*].

"[I] am," said [he|2*].

"Then [I] shall drive."
"""
BOOK = f"""Prologue

{SCENE}{PAUSE}

Chapter 1

{SCENE}{PAUSE}

Chapter 2

Then [the monster|7] rose, and [he|7] roared. The fiend's eyes shone.

"[I] am alone," said [the monster|7*].

[Mr. Lyle|3m] gave [Ada|4f] a letter and went away. [Ada|4f] opened the letter. It ran as follows:

"[You] will wonder, madam, that [I] write to [you] again. [I] have no wish to trouble [you], and [I] shall be brief.

"[I] have known [Colonel Lyle|3m] for years, and [I] beg that [you] will not lend him money.

"Yours faithfully,

"[EDWIN LYLE|3m]."

[Ada|4f] read it twice.{PAUSE} But [I] must not go on.
"""


@cache
def the_book():
    return infer(*annotated(BOOK))


@pytest.fixture
def book():
    return the_book()


def fixed(book, yaml):
    return correct(book, corrections_of(yaml))


def words(book, cast, name):
    return [book.document.text[m.start : m.end] for m in named(cast, name).mentions]


def speaker(book, cast, quoted):
    return next(s.speaker for s in cast.speeches if s.start <= book.document.text.rindex(quoted) < s.end)


def test_a_name_in_some_chapters_takes_its_pronouns_and_speeches_along(book):
    cast = fixed(book, "assign: [{name: Nora, chapters: Chapter 1, to: Young Nora}]")
    assert words(book, cast, "Young Nora") == ["Nora", "she", "Nora", "I"]
    assert [speech.speaker for speech in cast.speeches[:6]] == [
        "nora",
        "hugh",
        "nora",
        "young-nora",
        "hugh",
        "young-nora",
    ]
    assert (named(cast, "Young Nora").gender, cast.speeches[4].addressee) == ("female", "young-nora")
    assert cast.changes[0].text == "4 mentions and 2 speeches went from Nora to Young Nora (new)."


FATHER_AND_SON = """[Rook|1m] rode away over the moor, and [he|1] did not look back.{pause}

[Ada|2f] found [Master Rook|1m] on the heath, and [he|1] got up.

"Are [you] ill?" said [Ada|2f*].

"[I] dread my father. [He|1] is hard on [me]," said [Master Rook|1m*].

[Ada|2f] pitied [him|1].
"""


def test_what_someone_says_of_another_never_follows_to_themselves():
    book = infer(*annotated(FATHER_AND_SON.format(pause=PAUSE)))
    cast = fixed(book, "assign: [{name: Master Rook, new: Robin}]")
    assert words(book, cast, "Rook") == ["Rook", "he", "He"]
    assert words(book, cast, "Robin") == ["Master Rook", "he", "you", "I", "me", "Master Rook", "him"]


def test_what_is_given_to_a_bare_surname_goes_to_its_only_titled_bearer():
    book = infer(*annotated("[I] called on [Ada|1f]. [Mr. Lock|2m] bowed to [Mrs. Vane|3f]. [I] left [Ada|1f]."))
    assert words(book, fixed(book, "narrator: Lock"), "Mr. Lock") == ["I", "Mr. Lock", "I"]
    assert words(book, fixed(book, "narrator: Vane"), "Vane") == ["I", "I"]
    assert words(book, fixed(book, "assign: [{name: Ada, new: Lock}]"), "Mr. Lock") == ["Mr. Lock"]


def test_a_number_that_selects_nothing_says_which_chapter_it_is(book):
    (change,) = fixed(book, "assign: [{name: Ada, chapters: 2, to: Nora}]").changes
    assert "Number 2 in chapters.csv is Chapter 1. For the book's own numbers, write `Chapter 2`." in change.faults[0]


def test_new_means_someone_new_though_the_name_is_taken(book):
    cast = fixed(book, "assign: [{from: Nora, chapters: 2, new: Nora}]\ngender: {Nora: unknown}")
    noras = [character for character in cast.characters if character.name == "Nora"]
    assert sorted(c.gender for c in noras) == ["female", "unknown"]
    for nora in noras:
        more = one_line({"assign": [{"from": cast.handles[nora.id], "to": "Ada"}]})
        after = fixed(book, f"assign: [{{from: Nora, chapters: 2, new: Nora}}]\n{more}")
        assert set(nora.mentions) < set(named(after, "Ada").mentions)


def test_descriptions_make_a_character_with_their_speech(book):
    cast = fixed(book, "rename: {Creature: The Creature}\nassign: [{name: [the monster, the fiend], to: Creature}]")
    assert words(book, cast, "The Creature") == ["the monster", "he", "The fiend", "I", "the monster"]
    assert speaker(book, cast, "am alone") == "the-creature"


def test_a_whole_letter_changes_hands_with_its_i(book):
    cast = fixed(book, f"speaker: [{{at: {book.document.text.index('wonder')}, to: Hugh}}]")
    assert {(s.speaker, s.addressee, s.confidence) for s in cast.speeches if s.kind == "letter"} == {("hugh", "ada", 1)}
    assert words(book, cast, "Hugh").count("I") == 2 + 5


def test_a_split_leaves_a_letter_with_its_signature_and_says_where_each_alias_went(book):
    cast = fixed(book, "split: [[[Mr. Lyle, EDWIN LYLE], Colonel Lyle]]")
    assert words(book, cast, "Colonel Lyle") == ["Colonel Lyle"]
    assert speaker(book, cast, "wonder") == named(cast, "Mr. Lyle").id
    assert cast.changes[0].text.startswith("Split into [Mr. Lyle, EDWIN LYLE] and [Colonel Lyle]")


def test_a_speech_given_to_its_addressee_turns_round_and_takes_its_tag(book):
    at = book.document.text.index("I am,")
    cast = fixed(book, f"speaker: [{{at: {at}, to: Nora}}]")
    assert [(s.speaker, s.addressee) for s in cast.speeches[:3]] == [("nora", "hugh")] * 3
    assert words(book, cast, "Nora")[:6] == ["Nora", "she", "Nora", "I", "he", "I"]


def test_words_that_were_missed_become_a_mention_and_leave_those_inside_alone(book):
    at = book.document.text.index("his wife")
    cast = fixed(book, f"assign: [{{at: {at}-{at + 8}, to: Nora}}]")
    assert "his wife" in words(book, cast, "Nora")
    assert named(cast, "Hugh") == named(correct(book), "Hugh")


def test_a_narrator_of_a_span_may_be_someone_new_and_keeps_their_name_in_a_merge(book):
    at = book.document.text.index("But I must")
    yaml = f"narrator: [{{within: {at}-{at + 21}, to: Tom}}]\nrename: {{Tom: Thomas}}\ngender: {{Tom: male}}\n"
    cast = fixed(book, yaml)
    assert (words(book, cast, "Thomas"), cast.narration[-1].start) == (["I"], at)
    merged = named(fixed(book, yaml + "assign: [{name: he, to: Hugh}]\nmerge: [[Tom, Nora]]"), "Nora")
    assert (merged.name, merged.gender, merged.narrator) == ("Thomas", "male", True)


def test_a_narrator_who_never_says_i_is_still_a_character(book):
    cast = fixed(book, "narrator: {1: Tom}")
    assert (named(cast, "Tom").narrator, cast.changes[0].effective) == (True, True)


def test_a_merge_keeps_the_main_characters_name(book):
    cast = fixed(book, "merge: [[EDWIN LYLE, Hugh]]\nmerge: [[Ada, Nora]]")
    before = correct(book).characters
    assert {c.name for c in cast.characters if c.aliases} == {
        next(c.name for c in before if {*c.aliases} & group) for group in ({"Hugh", "Mr. Lyle"}, {"Ada", "Nora"})
    }


NAMES = st.sampled_from(["Nora", "Hugh", "Ada", "Mr. Lyle", "Colonel Lyle"])
TARGETS = NAMES | st.sampled_from(["Tom", "Una"])
CHAPTERS = st.sampled_from([1, 2, 3, "1-2"])
MOVES = st.one_of(
    st.fixed_dictionaries({"name": NAMES, "to": TARGETS}, optional={"chapters": CHAPTERS}),
    st.fixed_dictionaries({"from": NAMES, "chapters": CHAPTERS, "to": TARGETS}),
)
LINES = st.one_of(
    MOVES.map(lambda move: {"assign": [move]}),
    st.fixed_dictionaries({"chapters": CHAPTERS, "from": NAMES, "to": TARGETS}).map(lambda move: {"speaker": [move]}),
    st.fixed_dictionaries({"chapters": CHAPTERS, "to": TARGETS}).map(lambda move: {"narrator": [move]}),
    st.lists(NAMES, min_size=2, max_size=2, unique=True).map(lambda names: {"merge": [names]}),
    NAMES.map(lambda name: {"drop": [name]}),
    NAMES.map(lambda name: {"gender": {name: "male"}}),
    NAMES.map(lambda name: {"rename": {name: "Hugh"}}),
).map(one_line)
quick = settings(max_examples=60, derandomize=True, deadline=None, phases=[Phase.generate])


def owners(cast):
    found = {(m.start, m.end): c.name for c in cast.characters for m in c.mentions}
    return found | {
        s.start: s.speaker and next(c.name for c in cast.characters if c.id == s.speaker) for s in cast.speeches
    }


@quick
@given(MOVES)
def test_an_assignment_moves_only_from_its_subject_to_its_target_and_within_its_chapters(move):
    book = the_book()
    before, corrections = correct(book), corrections_of(one_line({"assign": [move]}))
    after, spans = correct(book, corrections), corrections.entries[0].selector.spans(book.document)
    source = named(before, move.get("name") or move["from"])
    old, new = owners(before), owners(after)
    assert old.keys() == new.keys()
    for character in before.characters:
        kept = next((c for c in after.characters if set(character.mentions) <= set(c.mentions)), None)
        assert character == source or (kept.name, kept.gender) == (character.name, character.gender)
    for place, name in old.items():
        start = place if isinstance(place, int) else place[0]
        if name != source.name or (not any(low <= start < high for low, high in spans) and "Lyle" not in name):
            assert new[place] == name
    assert correct(book) == before


@quick
@given(st.lists(LINES, max_size=4))
def test_no_effect_is_said_exactly_when_it_is_true(lines):
    def shown(entries):
        cast = correct(the_book(), Corrections(tuple(entries)))
        return cast.characters, cast.speeches, cast.narration

    corrections = corrections_of("\n".join(lines))
    entries = in_order(corrections.entries)
    idle = {change.entry.line for change in correct(the_book(), corrections).changes if not change.effective}
    assert shown(entry for entry in entries if entry.line not in idle) == shown(entries)
    if entries and shown(entries[:-1]) == shown(entries):
        assert idle
