"""Each fault over real HTTP, with the exact number of requests. The book makes three."""

import json
import time
from email.utils import formatdate

import pytest
from support_llm import ENDLESS_BODY, ENDLESS_HEADER, Http, Server, by_titles, completion, error

from llmnet.llm.calls import provider
from llmnet.llm.calls.faults import retry_after
from llmnet.llm.errors import ModelError


def in_chapter_two(*replies):
    """Answers chapter two with these replies in turn, and then properly."""
    left = list(replies)
    return lambda call: left.pop(0) if left and "day 2" in call.passage else by_titles(call)


@pytest.mark.parametrize("status", [429, 500, 502, 503, 529])
def test_a_passing_fault_is_retried_once_for_each_failure(ask, server, status):
    server.answer = in_chapter_two(error(status), error(status))
    extraction = ask()
    assert len(server.calls) == 5
    assert (extraction.annotations.gaps, extraction.usage.requests) == ((), 3)


def test_waits_double(ask, server, monkeypatch):
    waits = []
    monkeypatch.setattr(provider, "FIRST_WAIT", {"failed": 10})
    monkeypatch.setattr(provider.Ledger, "sleep", lambda self, seconds: waits.append(seconds))
    server.answer = in_chapter_two(*[error(503)] * 4)
    ask()
    assert all(least <= wait <= 1.25 * least for wait, least in zip(waits, [10, 20, 40, 60], strict=True))


def test_retry_after_is_obeyed(ask, server):
    server.answer = in_chapter_two(error(429, Retry_After="0.4"))
    ask()
    refused, repeated = (call for call in server.calls if "day 2" in call.passage)
    assert len(server.calls) == 4
    assert repeated.started - refused.ended >= 0.4


def test_retry_after_can_be_a_date():
    assert 50 < retry_after({"retry-after": formatdate(time.time() + 100, usegmt=True)}) <= 100
    assert retry_after({"retry-after": "soon"}) is None


def test_a_time_out_is_retried(ask, server):
    slow = [3]
    server.answer = lambda call: (slow and "day 2" in call.passage and time.sleep(slow.pop())) or by_titles(call)
    assert ask(timeout=2).annotations.gaps == ()
    assert len(server.calls) == 4


@pytest.mark.parametrize("model", ["openai/m", "anthropic/m", "ollama/m", "vllm/m"])
def test_a_server_that_trickles_is_hung_up_on_at_the_time_out(ask, server, model):
    server.answer = lambda call: ENDLESS_BODY
    gaps = ask(model=model, timeout=1, retries=0).annotations.gaps
    assert ["timed out after 1 s" in gap.reason for gap in gaps] == [True] * 3
    assert server.hung_up.wait(15)


def test_the_time_out_also_holds_for_headers_that_never_end(ask, server):
    server.answer = lambda call: ENDLESS_HEADER
    assert ["timed out" in gap.reason for gap in ask(timeout=1, retries=0).annotations.gaps] == [True] * 3


@pytest.mark.parametrize(
    ("reply", "remedy"),
    [
        (error(401, "Incorrect API key provided"), "--api-key-env"),
        (error(400, "API key not valid. Please pass a valid API key."), "--api-key-env"),
        (error(403), "denies access"),
        (error(404, "The model `scripted` does not exist"), "Check the name after --model"),
        (error(429, "You exceeded your current quota", "insufficient_quota"), "Add credit"),
        (error(400, "Your credit balance is too low to access the API"), "Add credit"),
        (error(402), "Add credit"),
        (error(429, Retry_After="7200"), "120 minutes"),
        (error(400, "response_format json_schema is not supported"), "--no-structured"),
        (error(400, "Unsupported value: 'temperature' does not support 0"), "--temperature"),
    ],
)
def test_a_fault_that_no_retry_mends_ends_the_run(extract, server, tmp_path, reply, remedy):
    server.answer = lambda call: reply
    run = extract("--concurrency", 1)
    assert (run.status, len(server.calls)) == (1, 1)
    assert remedy in run.text and run.raw.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_a_wrong_key_costs_no_more_requests_than_were_in_flight(ask, server):
    server.answer = lambda call: error(401)
    with pytest.raises(ModelError):
        ask(passage_words=20, concurrency=2)
    assert len(server.calls) <= 2


def test_a_stopped_server_ends_the_run(ask, server):
    with Server() as stopped:
        pass
    with pytest.raises(ModelError, match=f"Cannot connect to {stopped.url}.*Start the server"):
        ask(api_base=stopped.url)


def test_a_server_that_always_fails_is_given_up(ask, server, book):
    book.write_text("\n\n".join(f"It was the day number {n} of the year, and it rained." for n in range(40)), "utf-8")
    server.answer = lambda call: Http(502, "<html>Bad gateway</html>")
    with pytest.raises(ModelError, match="Every request"):
        ask(passage_words=20, concurrency=1, retries=1)
    assert len(server.calls) == 20


def test_replies_before_a_fatal_fault_are_kept(ask, server):
    server.answer = in_chapter_two(error(429, code="insufficient_quota"))
    with pytest.raises(ModelError, match="cached: 1 request, 100 input"):
        ask(concurrency=1)
    assert ask().usage.cache_hits == 1
    assert len(server.calls) == 2 + 2


@pytest.mark.parametrize("method", ["llm-coref", "llm-e2e"])
@pytest.mark.parametrize(
    "reply",
    [
        completion('{"characters": [{"na', "length"),
        error(400, "This model's maximum context length is 4096 tokens", "context_length_exceeded"),
        error(400, "the request exceeds the available context size, try increasing it"),
        error(413),
    ],
)
def test_a_passage_that_does_not_fit_is_split_and_the_split_is_remembered(ask, server, method, reply):
    server.answer = in_chapter_two(reply)
    first = ask(method)
    assert (len(server.calls), first.annotations.gaps) == (5, ())
    assert ask(method).annotations == ask(method, offline=True).annotations == first.annotations
    assert len(server.calls) == 5


def test_splitting_changes_no_name(ask, server, tmp_path):
    whole = ask(cache=tmp_path / "other").annotations.mentions
    server.answer = in_chapter_two(completion("{", "length"))
    assert [(m.start, m.end, m.kind) for m in ask().annotations.mentions] == [(m.start, m.end, m.kind) for m in whole]


def test_splitting_ends(ask, server):
    server.answer = lambda call: completion("{", "length")
    gaps = ask().annotations.gaps
    assert len(server.calls) == 9
    assert len(gaps) == 6 and all("--max-tokens" in gap.reason for gap in gaps)


def test_an_invalid_reply_is_asked_for_again_with_the_error(ask, server):
    server.answer = in_chapter_two({"characters": [{"names": "Miss Vane"}]})
    first = ask()
    again = next(call.body["messages"] for call in server.calls if len(call.body["messages"]) > 1)
    assert [message["role"] for message in again] == ["user", "assistant", "user"]
    assert "characters.0.gender" in again[2]["content"]
    assert (len(server.calls), first.usage.input_tokens, first.annotations.gaps) == (4, 400, ())
    assert ask().annotations == first.annotations
    assert len(server.calls) == 4


def test_json_in_a_code_fence_or_after_reasoning_is_read(ask, server):
    server.answer = lambda call: f"<think>{{so}}</think>Here:\n```json\n{json.dumps(by_titles(call))}\n```"
    assert ask(structured=False).annotations.mentions
    assert len(server.calls) == 3 and "response_format" not in server.calls[0].body


@pytest.mark.parametrize(
    ("replies", "reason"),
    [
        ([completion(None, "content_filter")], "refused"),
        ([completion(None, refusal="I cannot help with that.")], "I cannot help"),
        ([error(400, "Flagged by our content filter", "content_filter")], "refused"),
        (["Sorry?", "{]"], "stayed invalid"),
        ([completion(None), completion("")], "stayed invalid"),
        ([{"people": []}, {"characters": 3}], "stayed invalid"),
        ([error(400, "Odd request")], "Odd request"),
        ([error(503)] * 6, "503"),
        ([Http(200, {"choices": []})] * 6, "failed"),
    ],
)
def test_an_unanswered_passage_is_listed_and_a_rerun_asks_for_it_alone(extract, server, tmp_path, replies, reason):
    def not_covered():
        return json.loads((tmp_path / "out" / "run.json").read_text(encoding="utf-8"))["not_covered"]

    server.answer = in_chapter_two(*replies)
    run = extract()
    (gap,) = not_covered()
    assert (run.status, len(server.calls)) == (3, 2 + len(replies))
    assert gap["chapter"] == 2 and reason in gap["reason"]
    assert "Not covered: chapter 2" in run.text

    assert (extract("--offline").status, not_covered()) == (3, [gap])
    server.calls.clear()
    assert (extract().status, not_covered()) == (0, [])
    assert ["day 2" in call.passage for call in server.calls] == [True]
    assert (extract().status, len(server.calls)) == (0, 1)


def test_a_book_that_is_refused_throughout_does_not_read_as_one_without_characters(extract, server):
    server.answer = lambda call: completion(None, "content_filter")
    run = extract()
    assert (run.status, len(server.calls), run.text.count("Not covered")) == (3, 3, 3)
    assert "no characters" not in run.text.lower()
