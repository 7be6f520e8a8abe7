from collections import Counter

from llmnet.annotations import Mention
from llmnet.cast.model import Cast, Character, Speech
from llmnet.datasets.pdnc import DEV_NOVELS, TEST_NOVELS, Item, Novel, Person, load_novel
from llmnet.evaluation.novels import score_novel

PEOPLE = {"Ann": Person("Ann", ("Ann",), "female"), "Bob": Person("Bob", ("Bob",), "male")}


def character(key, gender, *spans):
    return Character(key, key, (key,), gender, tuple(Mention(*span, "name") for span in spans))


def test_each_item_gets_a_verdict():
    items = [
        *(Item("names", start, start + 5, "Ann") for start in (0, 10, 20)),
        *(Item("names", start, start + 5, "Bob") for start in (30, 40)),
        Item("other", 50, 55, "Bob"),
        Item("other", 60, 65, "Bob"),
        Item("speakers", 2, 18, "Bob"),
        Item("speakers", 18, 28, "Ann"),
    ]
    characters = (
        character("a", "female", (2, 5), (10, 15), (50, 55), (28, 35)),
        character("b", "unknown", (32, 35), (40, 45)),
        character("miss", "female", (20, 25)),
    )
    cast = Cast(characters, (Speech(0, 18, 0, "b", None),))
    score = score_novel(cast, Novel("x", "", PEOPLE, tuple(items)))
    verdicts = "right right split right right confused missed right missed"
    assert [outcome.verdict for outcome in score.outcomes] == verdicts.split()
    assert score.matched == {"Ann": "a", "Bob": "b"}
    assert [score.scores[key] for key in ("names", "other", "speakers", "names_male")] == [80, 0, 50, 100]
    assert [score.scores[f"gender{key}"] for key in ("", "_female", "_male", "_unknown")] == [50, 100, 0, 50]
    assert "other_female" not in score.scores


def test_an_empty_cast_misses_everything():
    score = score_novel(Cast(), Novel("x", "", PEOPLE, (Item("names", 0, 3, "Ann"),)))
    assert score.scores == {"names": 0, "names_female": 0}


def test_the_splits_cover_the_corpus(data):
    assert set(DEV_NOVELS + TEST_NOVELS) <= {path.name for path in (data / "pdnc" / "data").iterdir()}
    assert (len(DEV_NOVELS), len(TEST_NOVELS)) == (11, 4)


def test_labels_that_use_an_alias_reach_its_person(data):
    emma = load_novel(data / "pdnc", "Emma")
    assert len(emma.people) == 16
    assert Counter(item.task for item in emma.items)["speakers"] == 1593
    first = [(item.task, emma.text[item.start : item.end], item.person) for item in emma.items[1:3]]
    assert first == [("names", "Poor Miss Taylor", "Mrs. Weston"), ("other", "she", "Mrs. Weston")]
