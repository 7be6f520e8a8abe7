"""`--relations llm`. The answers are scripted, so this tests what llmnet does with them."""

from pathlib import Path

import pytest
from support_llm import MODEL
from support_relations import FAMILY, STORY, by_rule, facts

import llmnet
from llmnet.annotations import Annotations
from llmnet.datasets.relations import PATHS
from llmnet.errors import UsageError
from llmnet.llm.settings import LLMSettings
from llmnet.methods import annotate
from llmnet.text import parse_text, read_book


def relation(source, role, target, quote):
    return {"source": source, "relation": role, "target": target, "quote": quote}


def attitude(source, warmth, target, quote):
    return {"source": source, "target": target, "warmth": warmth, "quote": quote}


REPLIES = {
    "lived at the mill": {
        "relations": [
            relation("Mrs. Hale", "parent", "Tom", "her son Tom drove the cart"),
            relation("the miller's cat", "friend", "Tom", "drove the cart"),
            relation("Dr. Quill", "enemy", "Tom", "they fought a duel at dawn"),
        ],
        "attitudes": [],
    },
    "could not bear": {
        "relations": [relation("Dr. Quill", "admirer", "Agnes Hale", "the finest girl in the county")],
        "attitudes": [
            attitude("Agnes", -1, "Dr. Quill", "COULD NOT BEAR the sight"),
            attitude("Dr. Quill", 1, "Agnes", "the finest girl"),
        ],
    },
    "all her heart": {
        "relations": [relation("Agnes", "lover", "Dr. Quill", "had come to love Dr. Quill")],
        "attitudes": [attitude("Agnes", 2, "Dr. Quill", "with all her heart")],
    },
}


@pytest.fixture
def read(server):
    server.answer = lambda call: next(reply for words, reply in REPLIES.items() if words in call.passage)
    options = {"relations": "llm", "model": MODEL, "api_base": server.url}
    return lambda out=None, method=by_rule: llmnet.extract(parse_text(STORY), out, method=method, **options)


def test_replies_become_relations_and_a_course_with_checked_quotes(read, tmp_path):
    result = read(tmp_path / "out")
    assert ("mrs-hale", "parent", "tom-hale") in facts(result)
    assert facts(result) - FAMILY == {("dr-quill", "admirer", "agnes-hale"), ("agnes-hale", "lover", "dr-quill")}
    assert [(a.source, a.chapter, a.warmth, STORY[slice(*a.passage)]) for a in result.attitudes] == [
        ("agnes-hale", 2, -1, "could not bear the sight"),
        ("agnes-hale", 3, 2, "with all her heart"),
        ("dr-quill", 2, 1, "the finest girl"),
    ]
    assert result.run["usage"]["dropped_rows"] == 1
    assert llmnet.load(tmp_path / "out").relationships == result.relationships
    assert [axes.get_ylabel() for axes in result.draw_pair("Agnes", "Dr. Quill").axes][-1] == "Warmth"


def test_another_cast_needs_no_new_request(read):
    read()
    result = read(method=lambda document: Annotations(by_rule(document).mentions[::2]))
    assert (result.run["usage"]["requests"], result.run["usage"]["cache_hits"]) == (0, 3)


def test_claims_follow_the_corrected_cast(read, tmp_path):
    read(tmp_path / "out")
    (tmp_path / "out" / "cast.yaml").write_text("rename: {Dr. Quill: Septimus}\ndrop: [Tom]\n", encoding="utf-8")
    result = llmnet.load(tmp_path / "out")
    assert ("agnes-hale", "lover", "septimus") in facts(result)
    assert not any("tom-hale" in relation.pair for relation in result.relations)


@pytest.mark.parametrize(
    "entry", [attitude("Agnes", 5, "Tom", "Agnes"), attitude("Agnes", 1, "Tom", "words that are not in the book")]
)
def test_a_reply_that_cannot_be_right_leaves_a_gap(read, server, entry):
    server.answer = lambda call: {"relations": [], "attitudes": [entry]}
    with pytest.warns(llmnet.Notice, match="not covered: 3"):
        assert read().attitudes == ()


def test_it_needs_a_model_and_positions():
    with pytest.raises(UsageError, match="--relations llm needs an LLM"):
        llmnet.extract(parse_text(STORY), relations="llm")
    with pytest.raises(UsageError, match="--relations llm needs the positions"):
        llmnet.extract(parse_text(STORY), relations="llm", method="llm-e2e", model=MODEL)


def test_the_published_replies_still_answer_the_prompt(cli, data):
    """Herland, with no cast at all: the requests depend on the text alone."""
    assert cli("cache", "import", Path(__file__).parents[2] / "benchmarks" / "replies" / "relations.jsonl").status == 0
    book, llm = read_book(data / PATHS["Herland"]), LLMSettings(model="openai/model-labelled", offline=True)
    found = annotate(book, method=lambda document: Annotations(), llm=llm, details=["relations"])
    assert (found.usage.cache_hits, found.annotations.gaps) == (12, ())
    assert any(claim.role == "friend" for claim in found.annotations.claims)
