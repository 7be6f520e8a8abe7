from support_cast import annotated, cast_of, named

from llmnet.cast import build_cast

TALK = """"Are [you] ready?" said [Nora|f*].

"[I] am," said [Hugh|m*].

"Then [I] shall drive."

"As [you] like, [my dear]."
"""


def texts(document, character):
    return [document.text[mention.start : mention.end] for mention in character.mentions]


def test_untagged_turns_alternate():
    speeches = cast_of(TALK).speeches
    assert [(s.speaker, s.addressee) for s in speeches] == [("nora", "hugh"), ("hugh", "nora")] * 2


def test_i_and_you_follow_the_speakers():
    document, annotations = annotated(TALK)
    cast = build_cast(document, annotations)
    assert texts(document, named(cast, "Nora")) == ["Nora", "I", "you", "my dear"]
    assert texts(document, named(cast, "Hugh")) == ["you", "I", "Hugh"]


def test_whoever_is_called_speaks_next():
    speeches = cast_of(TALK + '\n"And [you], [Ada|f]?"\n\n"Not [I]."').speeches
    assert [speech.speaker for speech in speeches[-2:]] == ["nora", "ada"]


def test_a_chained_i_names_the_speaker():
    assert cast_of('[Nora|1] and [Hugh] sat.\n\n"[I|1] am cold."').speeches[0].speaker == "nora"


def told_by(name, other):
    scene = f'[I] went in, and [I] saw [{other}].\n\n"Sit down, [{name}]," said [{other}|*].\n\n"No," said [I|*].\n\n'
    return scene * 10


def test_the_narrator_is_joined_to_their_name():
    cast = cast_of(told_by("Nora", "Hugh"))
    assert [(c.name, c.narrator, len(c.mentions)) for c in cast.characters] == [("Nora", True, 40), ("Hugh", False, 20)]
    assert {speech.speaker for speech in cast.speeches} == {"nora", "hugh"}


def test_an_unnamed_narrator_is_one_character():
    cast = cast_of("[I] met [Hugh]. [I] liked [Hugh], and [Hugh] liked [me].")
    assert (named(cast, "Narrator").aliases, len(named(cast, "Narrator").mentions)) == ((), 3)


def test_chapters_can_have_different_narrators():
    cast = cast_of(f"Chapter 1\n\n{told_by('Nora', 'Hugh')}Chapter 2\n\n{told_by('Hugh', 'Nora')}")
    assert [(c.narrator, len(c.mentions)) for c in cast.characters] == [(True, 60), (True, 60)]


def test_an_authors_aside_makes_no_narrator():
    cast = cast_of("[I] need not say that [Hugh] came. " + "The day was long and the road was dull. " * 40)
    assert [character.name for character in cast.characters] == ["Hugh"]
