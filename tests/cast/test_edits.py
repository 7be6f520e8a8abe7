import json

import pytest
from support_cast import PAUSE, annotated, cast_of, corrections_of, groups, named, sets

import llmnet
from llmnet.annotations import Decision
from llmnet.cast import build_cast

STORY = "[Hugh Vale|1m] came. [He|1] sat. [Hugh|1m] ate. [Mr. Vale|1] rose, and [he|1] bowed. [Miss Marsh] met [Ada|f]."


def edited(decisions=(), **edits):
    return cast_of(STORY, decisions, yaml=json.dumps(edits))


def test_a_split_takes_like_names_and_pronouns_with_it():
    assert groups(edited()) == sets("Hugh Vale|Hugh|Mr. Vale", "Miss Marsh", "Ada")
    cast = edited(split=(("Mr. Vale", "Hugh Vale"),))
    assert groups(cast) == sets("Hugh Vale|Hugh", "Mr. Vale", "Miss Marsh", "Ada")
    assert [len(named(cast, name).mentions) for name in ("Hugh", "Mr. Vale")] == [3, 2]


def test_merge_rename_and_drop():
    cast = edited(merge=(("miss marsh", "Ada", "Nobody Here"),), rename={"Ada": "Ada Marsh"}, drop=("Hugh",))
    assert [(c.id, set(c.aliases)) for c in cast.characters] == [("ada-marsh", {"Miss Marsh", "Ada"})]


def test_one_mention_is_reassigned_or_removed():
    document, annotations = annotated(STORY)
    moves = {document.text.index("He sat"): "Ada", document.text.index("Miss Marsh"): None}
    cast = build_cast(document, annotations, corrections=corrections_of(json.dumps({"mentions": moves})))
    assert [(c.name, len(c.mentions)) for c in cast.characters] == [("Hugh Vale", 4), ("Ada", 2)]


def test_the_user_wins_over_the_hybrid_method():
    decisions = [Decision("merge", ("Miss Marsh", "Ada")), Decision("drop", ("Hugh",))]
    assert groups(edited(decisions)) == sets("Miss Marsh|Ada")
    assert groups(edited(decisions, split=(("Ada", "Miss Marsh"),), rename={"Hugh": "Hugh"})) == groups(edited())


def test_the_users_gender_wins_under_any_alias():
    decisions = [Decision("gender", ("Hugh",), "female")]
    assert named(cast_of(STORY, decisions), "Hugh").gender == "female"
    cast = cast_of(STORY, decisions, yaml="gender: {Mr. Vale: unknown}")
    assert named(cast, "Hugh").gender == "unknown"


def test_the_narrator_can_be_named_with_a_name_that_the_text_lacks():
    cast = cast_of("[I] met [Hugh], and [I] left.", yaml="narrator: Ada Marsh")
    assert [(c.id, len(c.mentions)) for c in cast.characters if c.narrator] == [("ada-marsh", 2)]


def test_reassigning_one_use_of_a_name_gives_its_new_bearer_no_alias():
    document, annotations = annotated(STORY)
    moved = document.text.index("Miss Marsh")
    cast = build_cast(document, annotations, corrections=corrections_of(f"mentions: {{{moved}: Ada}}"))
    assert named(cast, "Ada").aliases == ("Ada",)
    assert moved in [mention.start for mention in named(cast, "Ada").mentions]


def test_a_correction_may_leave_out_a_byname():
    corrections = corrections_of("merge: [Billy, Hugh]")
    cast = build_cast(*annotated("Old [Billy|m] came. [Hugh|m] sat."), corrections=corrections)
    assert [set(character.aliases) for character in cast.characters] == [{"Old Billy", "Hugh"}]


SISTERS = (
    "[Ada Vale|1f] came. [Miss Vale|1] sat. [Miss Vale|1] ate."
    + PAUSE
    + "[Nora Vale|2f] came. [Miss Vale|2] ran."
    + PAUSE
) * 4 + "[Ada Vale|3f] and [Nora Vale|4f] met. " * 9


@pytest.mark.parametrize("sister", ["Ada Vale", "Nora Vale"])
def test_merging_a_shared_name_fuses_none_of_its_bearers(sister, tmp_path):
    document, annotations = annotated(SISTERS)
    (tmp_path / "cast.yaml").write_text(f"merge: [[{sister}, Miss Vale]]\n", encoding="utf-8")
    with pytest.warns(llmnet.Notice, match="line 1: “Miss Vale” has several bearers: “Ada Vale”, “Nora Vale”"):
        cast = llmnet.extract(document, tmp_path, method=lambda _: annotations).cast
    assert [set(c.aliases) for c in cast.characters if "Miss Vale" in c.aliases] == [{"Miss Vale", sister}]
    assert len(cast.characters) == 2


def test_renaming_by_a_shared_name_lists_its_bearers():
    cast = cast_of(SISTERS, yaml="rename: {Miss Vale: Miss V.}")
    assert "several bearers: “Ada Vale”, “Nora Vale”. The first was taken" in cast.changes[0].faults[0]
