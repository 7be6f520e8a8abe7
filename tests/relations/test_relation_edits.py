"""The `relations` and `attitudes` of cast.yaml."""

import pytest
from support_core import refusal
from support_relations import FAMILY, STORY, by_rule, facts

import llmnet
from llmnet.text import parse_text


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("family")
    llmnet.extract(parse_text(STORY), folder, method=by_rule)
    return folder


@pytest.fixture
def corrected(folder):
    def load(*entries, section="relations"):
        (folder / "cast.yaml").write_text(f"{section}:\n" + "".join(f"  - {{{e}}}\n" for e in entries), "utf-8")
        return llmnet.load(folder)

    return load


def test_a_stated_relation_is_certain_and_others_follow(corrected):
    result = corrected("source: Dr. Quill, target: Agnes, relation: spouse")
    assert facts(result) - FAMILY == {
        ("agnes-hale", "spouse", "dr-quill"),
        ("mr-hale", "parent-in-law", "dr-quill"),
        ("mrs-hale", "parent-in-law", "dr-quill"),
        ("dr-quill", "sibling-in-law", "tom-hale"),
    }
    assert [(r.relation, r.confidence) for r in result.relations if r.basis == "correction"] == [("spouse", 1)]


def test_a_stated_father_takes_the_place_of_the_one_found(corrected):
    found = facts(corrected("source: Tom, target: Dr. Quill, relation: child"))
    assert found ^ FAMILY == {("dr-quill", "parent", "tom-hale"), ("mr-hale", "parent", "tom-hale")}


@pytest.mark.parametrize("denial", ["not: sibling", "relation: none"])
def test_a_denied_relation_is_not_inferred_again(corrected, denial):
    found = facts(corrected(f"source: Tom, target: Agnes, {denial}"))
    assert found == FAMILY - {("agnes-hale", "sibling", "tom-hale")}


@pytest.mark.parametrize(
    ("entries", "notice"),
    [
        (["source: Tom, target: Dr. Quill, not: enemy"], "line 2: No such relation"),
        (["source: Tom, target: Tom Hale, relation: friend"], "line 2: Tom and Tom Hale are one character"),
        (
            ["source: Tom, target: Agnes, relation: parent", "source: Agnes, target: Tom, relation: parent"],
            "line 3: This is applied, but",
        ),
    ],
)
def test_an_idle_or_impossible_entry_is_pointed_out(corrected, entries, notice):
    with pytest.warns(llmnet.Notice, match=notice):
        result = corrected(*entries)
    assert result.tables()["relations"]["source"]


def test_an_unknown_relation_is_refused(folder):
    (folder / "cast.yaml").write_text("relations:\n  - {source: Tom, target: Agnes, relation: sibbling}\n", "utf-8")
    assert "Did you mean “sibling”?" in refusal("build", folder)


def test_warmth_is_set_for_some_chapters(corrected):
    result = corrected("source: Agnes, target: Dr. Quill, chapters: 2-3, warmth: -1", section="attitudes")
    assert [(a.source, a.chapter, a.warmth) for a in result.attitudes] == [("agnes-hale", 2, -1), ("agnes-hale", 3, -1)]
