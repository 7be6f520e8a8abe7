import pytest
from support_core import run, table

from llmnet.annotations import Mention
from llmnet.cast.model import Cast, Character, Doubt
from llmnet.datasets.casts import LabelledCast, Person, choose_casts, fingerprint, labelled_casts
from llmnet.datasets.litbank import TEST_BOOKS
from llmnet.errors import UsageError
from llmnet.evaluation.main_cast import cast_scores, judge
from llmnet.sites import find_phrases
from llmnet.text import parse_text

DOCUMENT = parse_text("Then Ada met Hugh, and Miss Vale saw the cook, and Mr. Hugh left. " * 20 + "So Nora came.")
PEOPLE = (
    Person("Ada Vale", aliases=("Ada", "Miss Vale")),
    Person("Hugh", aliases=("Hugh",), descriptions=("the man",)),
    Person("the cook", descriptions=("the cook",)),
    Person("Nora", aliases=("Nora",)),
)
GOLD = LabelledCast("test", "litbank", "dev", PEOPLE)


def cast_of(*groups, doubts=()):
    def character(group):
        found = find_phrases(DOCUMENT.words, group.split("|"))
        return Character(
            group, group, (), "unknown", tuple(Mention(*DOCUMENT.offsets(a, b), "name") for a, b, _ in found)
        )

    return Cast(tuple(map(character, groups)), doubts=doubts)


@pytest.mark.parametrize(
    ("groups", "verdicts"),
    [
        (["Ada|Miss Vale", "Hugh", "the cook"], ["right", "right", "right"]),
        (["Ada|Miss Vale|Nora", "Hugh"], ["right", "right", "missed"]),
        (["Ada", "Miss Vale", "Hugh", "the cook"], ["split", "right", "right"]),
        (["Ada|Miss Vale|the cook", "Hugh"], ["fused", "right", "fused"]),
    ],
)
def test_each_main_character_gets_a_verdict(groups, verdicts):
    judgements = judge(DOCUMENT, cast_of(*groups), GOLD)
    assert [(j.person.name, j.matches) for j in judgements] == [("Ada Vale", 40), ("Hugh", 20), ("the cook", 20)]
    assert [judgement.verdict for judgement in judgements] == verdicts
    scores = cast_scores(judgements)
    assert scores["main_cast"] == pytest.approx(100 * verdicts.count("right") / 3)
    assert scores["main_fusion"] == 100 * ("fused" in verdicts)


@pytest.mark.parametrize(
    ("kind", "names", "doubted"),
    [("apart", ("Miss Vale", "Ada"), True), ("merged", ("Miss Vale", "Ada"), False), ("apart", ("Hugh", "Ada"), False)],
)
def test_a_fault_is_doubted_only_by_a_doubt_that_would_mend_it(kind, names, doubted):
    cast = cast_of("Ada", "Miss Vale", doubts=(Doubt(kind, names, "", 1),))
    assert judge(DOCUMENT, cast, GOLD)[0].doubted is doubted


def test_a_shared_name_counts_where_its_use_is_labelled_however_the_text_is_wrapped():
    text = "In the morning of that long day Miss Vale rose early. At night, when all was dark again, Miss Vale slept."
    people = (Person("Ada", aliases=("Miss Vale",)), Person("Nora", aliases=("Miss Vale",)))
    gold = LabelledCast("test", "litbank", "dev", people, uses={fingerprint(text, text.index(" slept")): 1})
    assert [match.person for match in gold.matches(parse_text(text.replace("dark ", "dark\r\n")))] == [None, 1]


def test_no_test_novel_of_litbank_is_trained_on_and_many_novels_are_set_aside():
    trained = {cast.book.split("_")[0] for cast in choose_casts("train")}
    assert trained.isdisjoint(map(str, TEST_BOOKS))
    assert len(choose_casts("test")) >= 30
    assert len(labelled_casts()) >= 150
    with pytest.raises(UsageError, match="Several novels fit"):
        choose_casts("dev", ["nesbit"])


def test_the_benchmark_lists_each_fault_with_its_passage(data, tmp_path):
    extractor = tmp_path / "mine.py"
    extractor.write_text(
        "import re\nfrom llmnet.annotations import Annotations, Mention\n\n"
        "def names(document):\n"
        "    found = re.finditer('Winterbourne', document.text)\n"
        "    return Annotations(tuple(Mention(*match.span(), 'name') for match in found))\n",
        encoding="utf-8",
    )
    out = tmp_path / "out"
    run("bench", "cast", "--novel", "daisy miller", "--extractor", f"{extractor}:names", "--data", data, "-o", out)
    scores = {row["system"]: float(row["value"]) for row in table(out / "scores.csv") if row["measure"] == "main_cast"}
    assert scores["cascade"] >= 80 > scores["mine:names"] > 0
    fault = next(row for row in table(out / "faults.csv") if row["system"] == "mine:names" and row["name"] == "Daisy")
    assert (fault["verdict"], fault["held_by"]) == ("missed", "")
    assert "Daisy" in fault["passage"]
