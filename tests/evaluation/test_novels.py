from collections import Counter

from support_evaluation import llmnet, rows, scores

from llmnet.annotations import Mention
from llmnet.cast.model import Cast, Character, Speech
from llmnet.datasets.pdnc import DEV_NOVELS, TEST_NOVELS, Item, Novel, Person, load_novel
from llmnet.evaluation.novels import score_novel
from llmnet.output.csv_file import write_csv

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


def test_the_benchmark_scores_a_novel_and_lists_its_errors(tmp_path, no_plots):
    text = '"I have seen Mr. Garrow at the mill," said Miss Tull.\n\n"And did you speak to him?" asked Mrs. Onslow.\n'
    for name in ("Mill", "NorthangerAbbey"):
        home = tmp_path / "pdnc" / "data" / name
        home.mkdir(parents=True)
        (home / "novel_text.txt").write_text(text, encoding="utf-8")
        people = [(name, {name}, gender) for name, gender in (("Mr. Garrow", "M"), ("Miss Tull", "F"))]
        write_csv(home / "character_info.csv", ("Main Name", "Aliases", "Gender"), people)
        quotation = ([[1, 36]], "Miss Tull", [[[13, 23], [3, 7]]], [[["Mr. Garrow"], ["Miss Tull"]]])
        columns = ("quoteByteSpans", "speaker", "mentionSpansList", "mentionEntitiesList")
        write_csv(home / "quotation_info.csv", columns, [quotation])
    run = ("bench", "pdnc", "--data", tmp_path)
    llmnet(*run, "--novel", "mill,Northanger Abbey", "-o", tmp_path / "out")
    found = scores(tmp_path / "out")["cascade"]["Mill"]
    assert (found["names"], found["other"], found["gender_male"]) == (100, 0, 100)
    errors = rows(tmp_path / "out" / "errors.csv")
    assert {row["document"] for row in errors} == {"Mill"}
    assert ("other", "missed", "have") in [(row["task"], row["verdict"], row["text"]) for row in errors]
    assert "Choose from Mill" in llmnet(*run, "--novel", "Emma", status=2)
    assert "no gold names" in llmnet(*run, "--novel", "Mill", "--system", "gold", status=2)
    assert "is damaged" in llmnet(*run, status=1)
