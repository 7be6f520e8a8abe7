from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support_cast import PAUSE, annotated, cast_of, groups, named, sets

from llmnet.annotations import Annotations, GraphCharacter, PassageGraph
from llmnet.cast import build_cast
from llmnet.corrections.file import parse_cast_file
from llmnet.text import parse_text


def test_short_forms_join_their_bearer():
    cast = cast_of(
        '[Hugh Vale|m] met [Mrs. Marsh].\n\n"Sit, [Hugh|m]," said [MRS. MARSH|*].\n\n"I will," said [Vale|m*].'
    )
    assert groups(cast) == sets("Hugh Vale|Hugh|Vale", "Mrs. Marsh|MRS. MARSH")
    assert named(cast, "Hugh").id == "hugh-vale"


def test_a_shared_surname_does_not_chain_a_family_together():
    cast = cast_of("[Tom Vale|m] met [Hugh Vale|m]. [Vale|m] bowed. [Miss Vale] and [Mrs. Vale] looked on.")
    assert len(cast.characters) == 4


def test_names_that_keep_standing_side_by_side_are_two_people():
    assert len(cast_of("[Hugh Vale|m] came. " + "[Hugh|m] walked with [Mr. Vale]. " * 4).characters) == 2


def test_each_use_of_a_shared_name_goes_where_a_trusted_chain_puts_it():
    scenes = "".join(
        f"[{name} Vale|{n}f] came. [Miss Vale|{n}] sat.{PAUSE}" for n, name in enumerate(["Ada", "Nora", "Ada"] * 2)
    )
    cast = cast_of(scenes + "[Ada Vale|7f] met [Nora Vale|8f]. " * 9)
    assert [len(named(cast, name).mentions) for name in ("Ada Vale", "Nora Vale")] == [17, 13]


def test_what_trusted_chains_keep_apart_stays_apart():
    marked = "[Hugh Vale|1m] came in. [He|1] sat down. [Mr. Vale|{}m] was tired."
    assert [len(cast_of(marked.format(chain)).characters) for chain in (1, 2)] == [1, 2]


def test_one_link_of_the_cascade_does_not_fuse_two_people():
    marked = "[Miss Vale|1] smiled. [She|1] sat. [Miss Marsh|1] came, and [she|1] stood."
    assert len(cast_of(marked, weak_chains=True).characters) == 2
    assert len(cast_of(marked, rules="paper").characters) == 1


def test_whoever_answers_to_a_name_bears_it():
    talk = '"Good day, [Miss Vale]," said [Mr. Marsh|*].\n\n"Good day," said [Nora|f*].' + PAUSE + "\n\n"
    assert groups(cast_of(talk * 3)) == sets("Miss Vale|Nora", "Mr. Marsh")


def test_a_marriage_on_slight_evidence_is_only_a_doubt():
    cast = cast_of(("[Miss Vale] was to marry [Mr. Marsh]." + PAUSE) * 5 + ("[Mrs. Marsh] gave a dinner." + PAUSE) * 9)
    assert len(cast.characters) == 3
    (doubt,) = cast.doubts
    assert (doubt.kind, doubt.names, doubt.weight) == ("apart", ("Miss Vale", "Mrs. Marsh"), 5)
    assert 0 < doubt.probability < 0.5


def test_families_oaths_and_passing_titles_are_no_characters_but_the_hatter_is():
    cast = cast_of("[Mr. Vale] met the [Vales]. Oh [God]! Then [the Mayor] came. " + "And [the Hatter] sang. " * 4)
    assert groups(cast) == sets("Mr. Vale", "Hatter")


def test_a_plural_name_after_the_is_a_group_but_a_duchess_is_not():
    assert groups(cast_of("Then the [Martians] met the [Duchess]. " * 4)) == sets("Duchess")


def test_gender_is_unknown_without_evidence():
    cast = cast_of("[Dr. Vale] met [Robin|1]. [She|1] smiled.")
    assert (named(cast, "Dr. Vale").gender, named(cast, "Robin").gender) == ("unknown", "female")


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[John Vale] and [Vale] and [John].", ["John Vale|Vale|John"]),
        ("[Elizabeth] and [Lizzy].", ["Elizabeth|Lizzy"]),
        ("[Dr. Vale] and [Vale].", ["Dr. Vale|Vale"]),
        ("[Tuppence|1] is [Miss Vale|1].", ["Tuppence|Miss Vale"]),
        ("[Tuppence|1] is [Miss Vale|1], and [Tuppence|2].", ["Tuppence", "Miss Vale"]),
        ("[John Vale] and [Hugh Vale].", ["John Vale", "Hugh Vale"]),
        ("[Mr. Vale] and [Mrs. Vale].", ["Mr. Vale", "Mrs. Vale"]),
    ],
)
def test_the_papers_six_rules(marked, expected):
    assert groups(cast_of(marked, rules="paper")) == sets(*expected)


def test_passage_graphs_are_merged_by_the_same_rules():
    document = parse_text("Nora Vale met Mr. Marsh." + PAUSE + "Nora left.")
    first = PassageGraph(0, 24, (GraphCharacter(("Nora Vale",)), GraphCharacter(("Mr. Marsh",))), ((0, 1, 1),))
    second = PassageGraph(25, len(document.text), (GraphCharacter(("Nora",)),), ())
    cast = build_cast(document, Annotations(graphs=(first, second)))
    assert cast.vertices == {(0, 0): "nora-vale", (0, 1): "mr-marsh", (1, 0): "nora-vale"}


FORMS = ["Mr. Vale", "Mrs. Vale", "Miss Vale", "Ada Vale", "Hugh Vale", "Ada", "Hugh", "Vale", "Captain", "she", "I"]
MARKS = st.builds("[{}|{}]".format, st.sampled_from(FORMS), st.sampled_from(["", "1", "2", "3"]))
STORIES = st.lists(st.one_of(MARKS, st.sampled_from(["and", ".", '"Well,"', "married", "\n\n"]))).map(" ".join)


@given(STORIES, st.sampled_from(["default", "paper"]))
def test_no_mention_has_two_owners_and_ids_are_unique(story, rules):
    cast = cast_of(f"It began. {story}", rules=rules)
    mentions = [mention for character in cast.characters for mention in character.mentions]
    ids = {character.id for character in cast.characters}
    assert len(set(mentions)) == len(mentions)
    assert len(ids) == len(cast.characters)
    assert {speech.speaker for speech in cast.speeches} <= ids | {None}


@given(STORIES, st.booleans())
def test_a_husband_is_never_his_wife(story, weak):
    cast = cast_of(f"It began. {story}", weak_chains=weak)
    assert not any({"Mr. Vale", "Mrs. Vale"} <= group for group in groups(cast))


def test_a_stray_name_is_no_bridge_between_two_people():
    cast = cast_of("[Hugh Vale|1] met [Fury|1]." + PAUSE + "[Tom Marsh|2] met [Fury|2].", weak_chains=True)
    assert named(cast, "Hugh Vale") != named(cast, "Tom Marsh")


def test_a_daughter_is_not_her_mother_for_one_link():
    cast = cast_of("[Ada Vale|1f] came. [Miss Vale|1] sat. [She|1] rose. [Mrs. Vale|1] left.", weak_chains=True)
    assert groups(cast) == sets("Ada Vale|Miss Vale", "Mrs. Vale")


def test_one_link_between_unlike_names_joins_them_only_if_the_chains_are_trusted():
    marked = "[Tom|1m] came in. [He|1] sat down. [Ned|1m] was tired."
    assert len(cast_of(marked).characters) == 1
    weak = cast_of(marked, weak_chains=True)
    assert groups(weak) == sets("Tom", "Ned")


def test_a_byname_is_part_of_the_alias():
    assert groups(cast_of("Old [Vale|m] came. Then [Mr. Vale] sat down.")) == sets("Old Vale|Mr. Vale")


def test_a_character_goes_by_a_name_rather_than_a_description():
    scenes = "".join(
        f"Then [the Miller|{n}m] came. Now [the Miller|{n}] sat. [Hugh|{n}m] ate.{PAUSE}" for n in range(4)
    )
    assert [(c.name, set(c.aliases)) for c in cast_of(scenes).characters] == [("Hugh", {"Hugh", "Miller"})]


def test_narrators_who_take_turns_stay_apart():
    talk = '"Come here, [{}|f]," said [Mr. Marsh|*].\n\n"Coming," said [I|*].' + PAUSE + "\n\n"
    cast = cast_of("".join(f"Chapter {n + 1}\n\n" + talk.format(("Nora", "Ada")[n % 2]) * 2 for n in range(6)))
    assert named(cast, "Nora") != named(cast, "Ada")


def test_those_whom_a_narrator_calls_stay_apart():
    talk = '"Come here, [{}|m]," said [I|*].\n\n"Do come," said [I|*].' + PAUSE + "\n\n"
    assert {frozenset({"Wat"}), frozenset({"Sprig"})} <= groups(
        cast_of((talk.format("Wat") + talk.format("Sprig")) * 5)
    )


def test_a_first_name_is_no_bridge_between_mother_and_daughter():
    mother = "".join(f"[Nora|{n}f] came. [Nora|{n}f] sat. [Mrs. Vale|{n}] rose.{PAUSE}" for n in range(8))
    daughter = "".join(f"[Nora|{n}f] came. [Ada Vale|{n}f] sat.{PAUSE}" for n in range(8, 14))
    cast = cast_of(f"{mother}{daughter}[Miss Vale] left.", weak_chains=True)
    assert named(cast, "Mrs. Vale") != named(cast, "Miss Vale")


def test_a_correction_finds_a_name_by_the_offset_that_the_extractor_gave():
    document, annotations = annotated("Then Old [Vale|m] came. [Hugh|m] sat.")
    moves = parse_cast_file(f"mentions: {{{document.text.index('Vale')}: Hugh}}").corrections
    assert len(named(build_cast(document, annotations, corrections=moves), "Hugh").mentions) == 2


def test_a_fuller_description_is_a_name_where_the_short_one_is():
    cast = cast_of("Then [the Cat] grinned. " * 4 + "Then [the Marsh Cat] left. " * 2)
    assert groups(cast) == sets("Cat|Marsh Cat")


def test_namesakes_in_different_stories_of_a_collection_stay_apart():
    document, annotations = annotated("Chapter 1\n\n[Hugh Vale|m] came.\n\nChapter 2\n\n[Hugh Vale|m] left.")
    chapters = tuple(replace(chapter, story=number) for number, chapter in enumerate(document.layout.chapters))
    collection = replace(document, layout=replace(document.layout, chapters=chapters))
    assert [len(build_cast(book, annotations).characters) for book in (document, collection)] == [1, 2]


def test_a_word_that_only_opens_an_outcry_is_no_name():
    cast = cast_of('[Hugh|m] was unfeeling. "[Unfeeling], heartless man!" cried [Nora|f*].')
    assert groups(cast) == sets("Hugh", "Nora")


def test_a_description_that_a_correction_names_is_a_character():
    marked = "Then [the man|m] came. But [the man|m] was not [Hugh|m]. " * 3
    assert groups(cast_of(marked)) == sets("Hugh")
    cast = cast_of(marked, yaml="rename: {the man: The Stranger}")
    assert len(named(cast, "The Stranger").mentions) == 6


@given(STORIES, st.booleans())
def test_every_doubt_is_about_the_text_and_has_a_probability(story, weak):
    document, annotations = annotated(f"It began. {story}", weak_chains=weak)
    for doubt in build_cast(document, annotations).doubts:
        assert 0 < doubt.probability <= 0.5
        assert {document.phrase(*span) for span in doubt.evidence} <= set(FORMS)


def life(*stages):
    return "".join(f"[{name}|f] {deed}, and [Nora|f] was quiet.{PAUSE}" * times for name, deed, times in stages)


@pytest.mark.parametrize(("end", "people"), [("died and was buried", 2), ("went to town", 1)])
def test_a_miss_who_follows_a_dead_mrs_is_her_heir(end, people):
    marked = life(("Mrs. Nora Vale", "sewed", 18), ("Nora Vale", end, 3), ("Miss Nora", "played", 20))
    cast = cast_of(marked.replace("|f]", "|1f]"))
    assert len(cast.characters) == people
    assert all("Nora" in character.aliases for character in cast.characters)


def test_a_nickname_inside_a_name_joins_its_parts():
    marked = 'The smith was Ezra "[Tongs]" [Hollis]. [Tongs] spat.\n\n"Good day, [Mr. Hollis]," said [Ada|f*].'
    assert groups(cast_of(marked, weak_chains=True)) == sets('Ezra "Tongs" Hollis|Tongs|Mr. Hollis', "Ada")


def test_a_name_and_the_style_beside_it_are_one_person():
    marked = "[Odo], [Duke of Varn], rose. " + '"Go," said the [Duke|*]. [Lady Ash] went.\n\n' * 4 + "[Odo] sat."
    assert [len(character.mentions) for character in cast_of(marked, weak_chains=True).characters] == [7, 4]


def test_a_surname_can_stand_first():
    marked = """[Zhou Yulan|f] came with her brother [Zhou Tao|m]. Their father, [Zhou Dehai|m], was waiting.

"Where were you, [Yulan]?" asked [Zhou Dehai|*].

"With me," said [Tao|*].

A servant came in. "[Master Zhou], a guest is here. [Miss Zhou], your aunt is asking for you."
"""
    people = "Zhou Yulan|Yulan|Miss Zhou", "Zhou Tao|Tao", "Zhou Dehai|Master Zhou"
    assert groups(cast_of(marked, weak_chains=True)) == sets(*people)


def test_in_a_short_text_a_word_is_the_name_of_its_only_bearer():
    marked = '[Takeda Sora] swept. [Sora] hummed. [Mori] came in.\n\n"You are slow, [Takeda-kun]."'
    assert groups(cast_of(marked, weak_chains=True)) == sets("Takeda Sora|Sora|Takeda-kun", "Mori")


def test_in_a_short_text_a_mrs_is_not_the_girl_whom_she_speaks_of():
    marked = '[Prue Vale|f] walked out. [Prue|f] was glad.\n\n"Prue shall go to town," said [Mrs. Vale|f*].'
    assert groups(cast_of(marked, weak_chains=True)) == sets("Prue Vale|Prue", "Mrs. Vale")
