"""Valid replies that leave out much of their passage, and good ones that must not be taken for them."""

import json
import re
from collections import Counter

import pytest
from support_llm import by_titles
from support_llm_thin import SLIPS, WHOLE, refusals

from llmnet.datasets.litbank_gold import load_gold
from llmnet.evaluation.stages import gold_annotations
from llmnet.llm.reading import chains
from llmnet.text import parse_text

SCENE = "Mrs. Ashby met Mr. Orde at the gate, and she asked him in. He thanked her, and it was the visit number {}."
DOG = "Rusk pulled at the trace, and the snow lay deep. When night came, Rusk crept to the fire, for it was cold. "
FRENCH = "Hélène ouvrit la porte de la maison, et le vent de la mer suivit Hélène dans la salle. "
SHIP = "The brig lay off Harbury, and she rolled. Her masts were gone, and her crew had left her for Harbury. "
TRIBE = "The Orms lived there. In spring the Orms left, for, Orms being few, the hills held them. Orms never sow. "
GERMAN = "Der Wald lag still, und in dem Wald war es kalt. Die Nacht kam über den Wald, und nicht ein Laut war da. "


@pytest.fixture
def scene(book):
    book.write_text("\n\n".join(map(SCENE.format, range(12))), encoding="utf-8")


def with_mentions(change):
    def answer(call):
        people = by_titles(call)["characters"]
        return {"characters": [person | {"mentions": change(person["mentions"])} for person in people]}

    return answer


def wrapped(call, share=1.0):
    """An inline reply with the names and pronouns wrapped, as far as a share of the text."""
    end = int(share * len(call.passage))
    text = re.sub(r"\b(Mrs\. Ashby|she|her)\b", r"[\1]0", call.passage[:end])
    return by_titles(call) | {"text": re.sub(r"\b(Mr\. Orde|He|him)\b", r"[\1]1", text) + call.passage[end:]}


def nobody(call):
    return {"characters": [], "edges": [], "text": call.passage, "pronouns": []}


THIN = {
    "every other mark": ({}, with_mentions(lambda numbers: numbers[::2])),
    "the first half": ({}, with_mentions(lambda numbers: numbers[: len(numbers) // 2])),
    "one mention": ({}, with_mentions(lambda numbers: numbers[:1])),
    "most numbers out of range": ({}, with_mentions(lambda numbers: [*numbers, *range(900, 1100)])),
    "second half unmarked": ({"prompt": "inline"}, lambda call: wrapped(call, 0.5)),
    "no edges": ({"method": "llm-e2e"}, lambda call: by_titles(call) | {"edges": []}),
}


def good(call):
    return wrapped(call) if call.kind == "inline" else by_titles(call)


@pytest.mark.parametrize(("options", "answer"), THIN.values(), ids=THIN)
def test_a_thin_reply_is_asked_for_again_and_then_leaves_a_gap(ask, server, scene, options, answer):
    server.answer = answer
    assert (len(ask(**options).annotations.gaps), len(server.calls)) == (1, 2)
    server.answer = lambda call: good(call) if len(call.body["messages"]) > 1 else answer(call)
    assert (ask(**options).annotations.gaps, len(server.calls)) == ((), 4)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (DOG, {"prompt": "inline"}),
        (DOG, {"method": "llm-e2e"}),
        (DOG, {}),
        (FRENCH, {}),
        (FRENCH, {"method": "llm-e2e"}),
    ],
)
def test_an_empty_reply_is_not_believed_where_names_have_no_title(ask, server, book, text, options):
    book.write_text(text * 4, encoding="utf-8")
    server.answer = nobody
    (gap,) = ask(**options).annotations.gaps
    assert f"such as {text.split()[0]}" in gap.reason


@pytest.mark.parametrize("options", [{}, {"prompt": "inline"}, {"method": "llm-e2e"}])
@pytest.mark.parametrize("text", [SHIP, TRIBE, GERMAN], ids=["ship", "tribe", "nouns"])
def test_a_ship_a_town_a_tribe_and_a_german_noun_are_no_people(ask, server, book, text, options):
    book.write_text(text * 4, encoding="utf-8")
    server.answer = nobody
    assert ask(**options).annotations.gaps == ()


def test_people_who_are_named_far_apart_need_no_edge(ask, server, book):
    book.write_text(f"Mrs. Ashby slept. {'It rained on the hills all day. ' * 9}Mr. Orde woke.", encoding="utf-8")
    server.answer = lambda call: by_titles(call) | {"edges": []}
    assert ask("llm-e2e").annotations.gaps == ()


def test_a_review_of_some_other_cast_leaves_a_gap(ask, server):
    change = {"reason": "", "action": "drop", "names": ["Al", "Bo", "Cy", "Di", "Ed"], "gender": None, "chapters": None}
    server.answer = lambda call: {"changes": [change]}
    assert [gap.step for gap in ask("hybrid").annotations.gaps] == ["cast review"]


def test_a_thin_reply_that_was_cached_as_good_replays_as_a_gap(ask, server, scene, monkeypatch):
    server.answer = THIN["one mention"][1]
    with monkeypatch.context() as lenient:
        lenient.setattr(chains, "check_mentions", lambda *arguments: None)
        assert ask().annotations.gaps == ()
    assert (len(ask(offline=True).annotations.gaps), len(server.calls)) == (1, 1)


def test_score_warns_of_a_partly_covered_result(extract, cli, server, tmp_path):
    out = tmp_path / "out"
    server.answer = lambda call: "invalid" if "day 2" in call.passage else by_titles(call)
    extract()
    for network in (out, out / "network.gexf"):
        assert "Passages not covered: 1" in cli("score", network, out / "network.graphml").text
    assert json.JSONDecoder().raw_decode(cli("score", out, out, "--json").raw)[0]["F1_E"] == 100
    server.answer = by_titles
    extract()
    assert "not covered" not in cli("score", out, out).text


def test_replies_made_from_gold_labels_pass_and_their_halves_do_not(data):
    refused, total = Counter(), Counter()
    for gold in load_gold(data / "litbank", "dev"):
        for _, kind, reason in refusals(parse_text(gold.excerpt.text), gold_annotations(gold).mentions):
            refused[kind] += reason is not None
            total[kind] += 1
    assert refused[WHOLE] == refused[SLIPS] == 0
    assert all(refused[kind] >= 0.8 * total[kind] > 0 for kind in ("every other mention", "first half", "one mention"))
