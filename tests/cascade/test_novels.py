"""Whole novels and the benchmark, through the bundled model."""

import re
from collections import Counter
from statistics import fmean

import pytest

import llmnet
from llmnet.cascade import annotate
from llmnet.cast import build_cast
from llmnet.datasets.casts import choose_casts
from llmnet.datasets.litbank_gold import load_gold
from llmnet.evaluation.main_cast import cast_scores, judge
from llmnet.evaluation.networks import score_cast
from llmnet.places import main_places
from llmnet.text import parse_text


def bearer(result, alias):
    """The id of the character who most often goes by an alias."""
    text = result.document.phrase
    return max(result.cast.characters, key=lambda c: sum(text(m.start, m.end) == alias for m in c.mentions)).id


def voice(result, words):
    """The kind and the speaker of the quotation that holds some words, or else "narration" and their narrator."""
    at = re.search(r"\s+".join(words.split()), result.document.text).start()
    said = [(s.kind, s.speaker) for s in result.cast.speeches if s.start <= at < s.end]
    return (said or [("narration", told.narrator) for told in result.cast.narration if told.start <= at < told.end])[0]


def main_cast(result, novel):
    (gold,) = choose_casts("dev", [novel])
    return cast_scores(judge(result.document, result.cast, gold))["main_cast"]


def test_the_generations_of_wuthering_heights_are_apart(data):
    result = llmnet.extract(data / "litbank" / "original" / "768_wuthering_heights.txt", places=False)
    assert sum("Catherine" in character.aliases for character in result.cast.characters[:10]) == 2
    assert bearer(result, "Edgar") != bearer(result, "Master Heathcliff")
    assert voice(result, "I came last night to Wuthering Heights") == ("letter", bearer(result, "Isabella"))
    assert voice(result, "my first bonny little nursling") == ("narration", bearer(result, "Nelly"))
    for words in ("I have just returned from a visit", "A charming introduction", "I lingered round them"):
        assert voice(result, words) == ("narration", bearer(result, "Mr. Lockwood"))
    assert main_cast(result, "wuthering") >= 65


def test_frankenstein_has_its_creature(data):
    result = llmnet.extract(
        data / "litbank" / "original" / "84_frankenstein_or_the_modern_prometheus.txt", places=False
    )
    assert "the monster" in result.characters[bearer(result, "the fiend")].aliases
    assert not [character for character in result.cast.characters if "Unfeeling" in character.aliases]
    assert voice(result, "You will rejoice to hear") == ("narration", bearer(result, "Walton"))
    assert voice(result, "I am by birth a Genevese") == ("narration", bearer(result, "Victor"))
    assert voice(result, "It is with considerable difficulty") == ("tale", bearer(result, "the fiend"))
    assert voice(result, "You have been ill, very ill") == ("letter", bearer(result, "Elizabeth"))
    assert voice(result, "You have probably waited") == ("letter", bearer(result, "my father"))
    assert main_cast(result, "frankenstein") >= 65


@pytest.fixture(scope="module")
def emma(data):
    return llmnet.extract(data / "litbank" / "original" / "158_emma.txt")


def test_pride_and_prejudice_as_downloaded(data):
    result = llmnet.extract(data / "gutenberg" / "1342_as_downloaded.txt", places=False)
    aliases = {alias for character in result.cast.characters for alias in character.aliases}
    assert len(result.document.layout.chapters) == 61
    assert "Elizabeth" in result.cast.characters[0].aliases
    assert bearer(result, "Mr. Bennet") != bearer(result, "Mrs. Bennet")
    for one, other in ("Kitty", "Lady Catherine"), ("Colonel Fitzwilliam", "Mr. Darcy"), ("Mary", "Miss King"):
        assert bearer(result, one) != bearer(result, other)
    assert bearer(result, "Mrs. Collins") == bearer(result, "Miss Lucas")
    assert voice(result, "Be not alarmed, madam") == ("letter", bearer(result, "Mr. Darcy"))
    for words in ("Since writing the above", "By this time, my dearest sister"):
        assert voice(result, words) == ("letter", bearer(result, "Jane"))
    assert main_cast(result, "pride and prejudice") >= 70
    parents, daughters = (
        {result.cast.find(name) for name in names}
        for names in (("Mr. Bennet", "Mrs. Bennet"), ("Jane", "Lizzy", "Kitty", "Lydia"))
    )
    descent = {(r.source, r.target) for r in result.relations if r.relation == "parent" and r.target in daughters}
    assert descent == {(parent, daughter) for parent in parents for daughter in daughters}
    assert not [alias for alias in aliases if any(word in alias for word in ("Gutenberg", "Hart", "Newby", "Austen"))]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Miss Woodhouse", "Emma", True),
        ("Mr. Knightley", "Mr. John Knightley", False),
        ("Miss Bates", "Mrs. Bates", False),
        ("Miss Taylor", "Mrs. Weston", True),
        ("Miss Taylor", "Miss Woodhouse", False),
    ],
)
def test_who_is_who_in_emma(emma, one, other, same):
    assert {one, other} <= {alias for character in emma.cast.characters for alias in character.aliases}
    assert (bearer(emma, one) == bearer(emma, other)) is same


def test_a_marriage_that_is_not_joined_is_a_doubt(emma):
    doubted = [set(doubt.names) for doubt in emma.cast.doubts]
    assert bearer(emma, "Miss Hawkins") == bearer(emma, "Mrs. Elton") or {"Miss Hawkins", "Mrs. Elton"} in doubted


def test_emma_lives_at_hartfield_which_is_no_person(emma):
    aliases = [alias for character in emma.cast.characters for alias in character.aliases]
    assert not [alias for alias in aliases if alias == "Hartfield" or "CHAPTER" in alias or "--" in alias]
    assert main_places(emma.geography)["emma-woodhouse"][0][0] == "hartfield"


def test_emma_meets_those_who_come_and_not_those_who_are_talked_of(emma):
    scenes = Counter(character for scene in emma.scenes for character in scene.present)
    assert scenes[bearer(emma, "Mrs. Churchill")] * 8 < scenes[bearer(emma, "Mr. Woodhouse")]
    assert Counter(stop.place for stop in emma.itineraries["emma-woodhouse"]).most_common(1)[0][0] == "hartfield"


def test_accuracy_on_the_dev_excerpts_does_not_slip(data):
    scores = []
    for gold in load_gold(data / "litbank", "dev"):
        document = parse_text(gold.excerpt.text)
        scores.append(score_cast(document, build_cast(document, annotate(document, places=False)), gold))
    assert fmean(score["F1_V"] for score in scores) > 70
    assert fmean(score["WF1_E"] for score in scores) > 40


def test_a_stored_result_remembers_that_its_chains_are_weak(story, tmp_path):
    result = llmnet.extract(story, tmp_path / "out")
    assert result.annotations.weak_chains
    assert llmnet.load(tmp_path / "out").annotations == result.annotations
