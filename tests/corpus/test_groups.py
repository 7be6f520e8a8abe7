"""Networks and speech across groups of books."""

import pytest
from scipy.stats import ttest_ind
from support_core import by_rule, table
from support_corpus import write_books

import llmnet
from llmnet.corpus.combine import combine
from llmnet.corpus.groups import compare_groups
from llmnet.corpus.manifest import read_manifest
from llmnet.corpus.metadata import Metadata


def compared(**values):
    books = {f"{group}{n}": (group, value) for group, own in values.items() for n, value in enumerate(own)}
    profiles = {book: {} if value is None else {"main_density": value} for book, (_, value) in books.items()}
    groups = {book: group.replace("blank", "") for book, (group, _) in books.items()}
    return {mean.group: mean for mean in compare_groups(profiles, groups) if mean.measure == "main_density"}


def test_a_group_is_set_against_the_other_groups_with_welchs_interval():
    early, late, few = [0.9, 0.8, 0.85, 0.7, 0.95], [0.2, 0.5, 0.4, 0.6, 0.3, 0.1], [0.5]
    found = compared(early=[*early, None], late=late, few=few, blank=[0.0] * 5)
    difference = found["early"].difference
    assert (difference.low, difference.high) == pytest.approx(
        ttest_ind(early, late + few, equal_var=False).confidence_interval()
    )
    assert found["early"].bounds[1] < found["early"].bounds[0] == pytest.approx(0.84)
    assert {group: mean.verdict for group, mean in found.items()} == {
        "(all books)": "",
        "early": "higher than the rest",
        "few": "too few books",
        "late": "lower than the rest",
        "(blank)": "",
    }
    assert found["few"].bounds == (0.5, None, None)


def test_groups_that_are_alike_do_not_differ():
    assert compared(a=[1.0] * 5, b=[1.0] * 6)["a"].verdict == "no clear difference"


def test_the_corpus_files(tmp_path):
    shelf, out = write_books(tmp_path / "shelf", "a.txt", "b.txt"), tmp_path / "out"
    (tmp_path / "m.csv").write_text("file,Title,words,gender\na,<b>Ash,7,female\nb,,8,male\n", encoding="utf-8")
    corpus = llmnet.extract_corpus(shelf, out, method=by_rule, metadata=tmp_path / "m.csv", group_by="gender")
    first = table(out / "books.csv")[0]
    expected = {"density": "1.0", "main_density": "", "spoken_words": "8", "women_word_share": "0.5", "words": "7"}
    assert expected.items() <= first.items()
    assert {"book": "a", "words": "4", "book_words": "7"}.items() <= table(out / "speech.csv")[0].items()
    means = [row for row in table(out / "analyses_by_group.csv") if row["measure"] == "women_word_share"]
    assert [(row["group"], row["books"], row["mean"]) for row in means] == [
        ("(all books)", "2", "0.5"),
        ("female", "1", "0.5"),
        ("male", "1", "0.5"),
    ]
    assert ">&lt;b&gt;Ash</a>" in (out / "corpus.html").read_text(encoding="utf-8")

    for name in ("speech", "speech_by_gender", "measures"):  # as in a result that an earlier release wrote
        (out / "books" / "a" / f"{name}.csv").unlink()
    combine(out, read_manifest(out).model_copy(update={"group_by": None}), corpus.books, Metadata())
    assert [row["spoken_words"] for row in table(out / "books.csv")] == ["", "8"]
    assert {row["book"] for row in table(out / "speech.csv")} == {"b"}
