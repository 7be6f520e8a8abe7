"""`--scenes llm`. The answers are scripted, so this tests what llmnet does with them."""

import pytest
from support_llm import by_titles

import llmnet
from llmnet.llm.prompts import load_template
from llmnet.llm.reading.passages import cut
from llmnet.llm.tasks.scenes.question import ScenesQuestion, ScenesReply
from llmnet.text import read_book


def scene(opening, *present):
    return {"opening": opening, "present": present, "house": "", "town": " Orley "}


def test_the_replies_become_the_scenes_and_are_stored(extract, server, tmp_path):
    scenes = [scene("", "Mr. Orde", "Miss Vane"), scene("It was a long and", "Mr. Pell")]
    server.answer = lambda call: {"scenes": scenes} if '"scenes"' in call.prompt else by_titles(call)
    assert extract("--scenes", "llm", "--ties", "scene").status == 0
    result = llmnet.load(tmp_path / "out")
    assert [len(scene.present) for scene in result.scenes] == [2, 1] * 3
    assert result.document.text[result.scenes[1].start :].startswith("It was a long")
    assert list(result.weights.values()) == [3]


def test_an_opening_that_is_not_there_or_out_of_order_is_dropped_or_refused(book):
    question = ScenesQuestion(cut(read_book(book))[0], load_template("scenes", None))

    def read(*openings):
        return question.read(ScenesReply(scenes=[scene(opening) for opening in openings]))

    scenes, usage = read("Mrs. Ashby met", "it was a LONG", "They talked until")
    assert (len(scenes), usage.dropped_rows, scenes[0].places) == (2, 1, ("Orley",))
    assert (scenes[0].start, scenes[1].end) == question.span
    for openings, message in ((), "none"), (("Mrs. Ashby", "Invented words"), "Invented words"):
        with pytest.raises(ValueError, match=message):
            read(*openings)


def test_it_needs_a_model(cli, book, tmp_path):
    run = cli("extract", book, "-o", tmp_path / "out", "--scenes", "llm")
    assert (run.status, "--scenes llm needs an LLM" in run.text) == (2, True)
