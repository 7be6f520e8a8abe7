from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support_cast import PAUSE, annotated, cast_of, named

from llmnet.cast import build_cast

TALK = """"Are [you] ready?" said [Nora|f*].

"[I] am," said [Hugh|m*].

"Then [I] shall drive."

"As [you] like, [my dear]."
"""


def texts(document, character):
    return [document.text[mention.start : mention.end] for mention in character.mentions]


def lines(marked, **more):
    document, annotations = annotated(marked, **more)
    speeches = build_cast(document, annotations).speeches
    return [(s.kind, s.speaker, s.addressee, document.text[s.start : s.end]) for s in speeches]


@pytest.mark.parametrize("weak_chains", [False, True])
def test_untagged_turns_alternate(weak_chains):
    speeches = cast_of(TALK, weak_chains=weak_chains).speeches
    assert [(s.speaker, s.addressee) for s in speeches] == [("nora", "hugh"), ("hugh", "nora")] * 2


def test_confidence_fades_with_distance_from_a_tag():
    speeches = cast_of(TALK + '\n"It is late."\n\n"It is."\n' * 6).speeches
    assert 0.9 < speeches[0].confidence < 1
    assert speeches[-1].confidence < speeches[0].confidence


def test_i_and_you_follow_the_speakers():
    document, annotations = annotated(TALK)
    cast = build_cast(document, annotations)
    assert texts(document, named(cast, "Nora")) == ["Nora", "I", "you", "my dear"]
    assert texts(document, named(cast, "Hugh")) == ["you", "I", "Hugh"]


def test_whoever_is_called_speaks_next():
    speeches = cast_of("[Ada|f] came in and sat down.\n\n" + TALK + '\n"Will [you] come, [Ada|f]?"\n\n"No."').speeches
    assert [speech.speaker for speech in speeches[-2:]] == ["nora", "ada"]


def test_a_chained_i_names_the_speaker():
    assert cast_of('[Nora|1] and [Hugh] sat.\n\n"[I|1] am cold."').speeches[0].speaker == "nora"


def test_a_voice_is_nobody():
    speech = cast_of(TALK + '\n"The road is shut," a voice said, and [Nora|*] turned.', weak_chains=True).speeches[-1]
    assert (speech.speaker, speech.confidence) == (None, None)


def test_the_chains_of_an_llm_are_trusted():
    document, annotations = annotated("[Nora|1] met [Ada|2]. [Ada|2] sat down. [She|1] smiled. [She|3] left.")
    cast = build_cast(document, annotations)
    assert (texts(document, named(cast, "Nora")), texts(document, named(cast, "Ada"))) == (["Nora", "She"], ["Ada"] * 2)


LETTER = """[Mr. Lyle] gave [Nora|f] a letter and went away. [Nora|f] opened the letter. It ran as follows:

"[You] will wonder, madam, that [I] write to [you] again. [I] have no wish to trouble [you], and [I] shall be brief.

"[I] have known [Hugh] for years, and [I] beg that [you] will not lend him money.

"Yours faithfully,

"[EDWIN LYLE]."

[Nora|f] read it twice, and put it in the fire.
"""


def test_a_letter_is_its_writers():
    found = lines(LETTER, weak_chains=True)
    assert {line[:3] for line in found} == {("letter", "mr-lyle", "nora")}
    assert len(found) == 4


def test_a_letter_without_quotation_marks_makes_no_narrator():
    document, annotations = annotated(PAUSE + "\n\n" + LETTER.replace('"', "") + "\n" + PAUSE, weak_chains=True)
    cast = build_cast(document, annotations)
    assert cast.narration == ()
    assert texts(document, named(cast, "Mr. Lyle")).count("I") == 5


def test_dialogue_inside_a_tale_has_its_own_speakers():
    road = '"' + "[I] had walked all day, and [I] was tired when [I] came to the town where he had lived. " * 12
    talk = "\"'Who are [you]?' said [Ada].\n\n\"'[I] am a traveller,' said [I].\n\n"
    tale = f'[Nora] asked for his story, and [Hugh|*] began his tale.\n\n{road}\n\n{road}\n\n{talk}{road}\n\n{road}"'
    found = lines(f"{tale} said [Hugh|*].\n\n[Nora] was silent.", weak_chains=True)
    assert [line[:2] for line in found] == [
        *[("tale", "hugh")] * 2,
        *[("speech", "ada"), ("tale", "hugh"), ("speech", "hugh")],
        *[("tale", "hugh")] * 3,
    ]


def told_by(name, other):
    scene = f'[I] went in, and [I] saw [{other}].\n\n"Sit down, [{name}]," said [{other}|*].\n\n"No," said [I|*].\n\n'
    return scene * 10


def test_the_narrator_is_joined_to_their_name():
    cast = cast_of(told_by("Nora", "Hugh"))
    assert [(c.name, c.narrator, len(c.mentions)) for c in cast.characters] == [("Nora", True, 40), ("Hugh", False, 20)]
    assert {speech.speaker for speech in cast.speeches} == {"nora", "hugh"}


def test_the_narrator_is_not_the_friend_whom_they_keep_calling():
    cast = cast_of('"Well, [Hugh]?" said [I|*].\n\n"Wait," he said.\n\n"For what, [Hugh]?"\n\n[I] waited.\n\n' * 10)
    assert [character.name for character in cast.characters if character.narrator] == ["Narrator"]


def test_an_unnamed_narrator_is_one_character():
    cast = cast_of("[I] met [Hugh]. [I] liked [Hugh], and [Hugh] liked [me].")
    assert (named(cast, "Narrator").aliases, len(named(cast, "Narrator").mentions)) == ((), 3)


def test_chapters_can_have_different_narrators():
    cast = cast_of(f"Chapter 1\n\n{told_by('Nora', 'Hugh')}Chapter 2\n\n{told_by('Hugh', 'Nora')}")
    assert [(c.narrator, len(c.mentions)) for c in cast.characters] == [(True, 60), (True, 60)]


def test_the_narrator_can_change_within_a_chapter():
    handed_over = "Long ago, he began, the house was full.\n\n"
    document, annotations = annotated(told_by("Nora", "Hugh") + handed_over + told_by("Hugh", "Ada"))
    first, second = build_cast(document, annotations).narration
    assert (first.narrator, second.narrator, second.start) == ("nora", "hugh", document.text.index("Long ago"))


def test_an_authors_aside_makes_no_narrator():
    cast = cast_of("[I] need not say that [Hugh] came. " + "The day was long and the road was dull. " * 40)
    assert [character.name for character in cast.characters] == ["Hugh"]


def test_corrections_overrule_the_narrator_and_a_mention():
    cast = cast_of(told_by("Nora", "Hugh"), weak_chains=True, yaml="mentions: {0: Hugh}\nnarrator: Ada")
    assert [narrated.narrator for narrated in cast.narration] == ["ada"]
    assert (named(cast, "Hugh").mentions[0].start, len(named(cast, "Ada").mentions)) == (0, 29)


def test_gender_comes_from_the_text_and_never_from_the_sound_of_a_name():
    cast = cast_of(
        '"Sit," said [Kaoru|m]. [She] took off [her] hat.\n\n[Tamsin|f] sat down. The rain fell.', weak_chains=True
    )
    assert (named(cast, "Kaoru").gender, named(cast, "Tamsin").gender) == ("female", "unknown")


def test_they_can_be_one_person():
    marked = "[Ash|m] is late. [Ash|m] hates buses, and [they|p] walk. [They|p] carry [their|p] own chair."
    document, annotations = annotated(marked, weak_chains=True)
    ash = named(build_cast(document, annotations), "Ash")
    assert (ash.gender, texts(document, ash)[2:]) == ("unknown", ["they", "They", "their"])


PIECES = ['"', "'", "\n\n", "[I] ", "[you] ", "[she|1] ", "[Nora|1*] ", "[Hugh] ", "[the man] ", "said ", ", ", ". "]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, LETTER, LETTER.replace('"', ""), TALK]), max_size=25), st.booleans())
def test_speeches_never_overlap_whatever_the_text(pieces, weak_chains):
    document, annotations = annotated("It began. " + "".join(pieces), weak_chains=weak_chains)
    for kept in (annotations, replace(annotations, quotations=())):
        speeches = build_cast(document, kept).speeches
        assert all(one.start < one.end <= other.start for one, other in pairwise(speeches))
        assert all(s.speaker != s.addressee and 0 < s.confidence < 1 for s in speeches if s.speaker)


def test_a_description_in_apposition_means_the_name_before_it():
    marked = "[Hugh|m] sat down. [Dr. Osei], [the old chemist], waved at the door."
    document, annotations = annotated(marked, weak_chains=True)
    assert "the old chemist" in texts(document, named(build_cast(document, annotations), "Dr. Osei"))


def test_a_paragraph_that_breaks_off_leads_into_the_next_quotation():
    marked = TALK + '\n[Ada|f] came in and said:\n\n"The road is shut."'
    assert cast_of(marked, weak_chains=True).speeches[-1].speaker == "ada"


def test_a_clue_that_the_name_belies_and_no_pronoun_supports_gives_no_gender():
    marked = "[Margaret|{}] sat, and shook his hand. " * 3
    assert named(cast_of(marked.format(*"mmm"), weak_chains=True), "Margaret").gender == "male"
    assert named(cast_of(marked.format(*"fff"), weak_chains=True), "Margaret").gender == "unknown"
