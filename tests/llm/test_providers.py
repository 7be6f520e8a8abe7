"""Each provider's own ways and words, played by a scripted server. The book makes three requests."""

import json
import threading
import time
from dataclasses import replace

import pytest
from support_llm import Call, Http, by_titles, completion, error

from llmnet.llm.calls import batch
from llmnet.llm.calls.models import load_litellm
from llmnet.llm.errors import ModelError


def from_gemini(body):
    return Call({"messages": [{"content": body["contents"][0]["parts"][0]["text"]}]})


def gemini_reply(body, end="STOP"):
    parts = [{"text": "Let me see.", "thought": True}, {"text": json.dumps(by_titles(from_gemini(body)))}]
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 15, "thoughtsTokenCount": 5, "totalTokenCount": 120}
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": end}
    return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": "m"}


def anthropic_reply(body, end="end_turn"):
    prompt = body["messages"][0]["content"]
    call = Call({"messages": [{"content": prompt if isinstance(prompt, str) else prompt[0]["text"]}]})
    content = [{"type": "text", "text": json.dumps(by_titles(call))}]
    message = {"id": "1", "type": "message", "role": "assistant", "model": "m", "content": content}
    return message | {"stop_reason": end, "usage": {"input_tokens": 100, "output_tokens": 20}}


def gemini_quota(quota="GenerateRequestsPerMinutePerProjectPerModel-FreeTier", limit=5, wait="0.2s"):
    message = (
        "You exceeded your current quota, please check your plan and billing details. For more information on this "
        "error, head to: https://ai.google.dev/gemini-api/docs/rate-limits.\n* Quota exceeded for metric: "
        f"generativelanguage.googleapis.com/generate_content_free_tier_requests, limit: {limit}, model: m\n"
        f"Please retry in {wait}."
    )
    details = [{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]}]
    return Http(429, {"error": {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}})


def anthropic_error(message):
    return Http(400, {"type": "error", "error": {"type": "invalid_request_error", "message": message}})


@pytest.mark.parametrize(
    ("model", "reply", "words"),
    [
        ("gemini/m", gemini_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier", 250), "PerDay.*tomorrow"),
        ("gemini/m", gemini_quota(limit=0), "no quota.*free_tier_requests is 0"),
        ("gemini/m", gemini_quota(wait="1h30m2.5s"), "90 minutes"),
        ("gemini/m", error(429, "Your prepayment credits are depleted. Please go to AI Studio."), "Add credit"),
        ("ollama/m", Http(400, {"error": '"m" does not support thinking'}), "without --reasoning-effort"),
        (
            "anthropic/m",
            anthropic_error("You have reached your specified API usage limits. You will regain access on 2027-02-01."),
            "spending limit.*2027-02-01",
        ),
        ("anthropic/m", anthropic_error("output_config.format: Extra inputs are not permitted"), "--no-structured"),
        ("anthropic/m", anthropic_error("'m' does not support output_format."), "--no-structured"),
    ],
)
def test_a_permanent_fault_ends_the_run_at_once_with_its_reason(ask, server, model, reply, words):
    server.answer = lambda call: reply
    with pytest.raises(ModelError, match=words):
        ask(model=model, concurrency=1)
    assert len(server.calls) == 1


def test_geminis_wait_is_obeyed_and_losing_a_place_to_others_is_no_failure(ask, server):
    lock, free = threading.Lock(), [0.0]

    def one_at_a_time(call):
        with lock:
            if call.started < free[0]:
                return gemini_quota()
            free[0] = call.started + 0.2
        return Http(200, gemini_reply(call.body))

    server.answer, server.delay = one_at_a_time, 0.05
    extraction = ask(model="gemini/m", passage_words=20, retries=2)
    assert extraction.annotations.gaps == () and len(server.calls) > extraction.usage.requests >= 9


def test_a_quota_that_never_frees_still_ends_the_retries(ask, server):
    server.answer = lambda call: gemini_quota(wait="0.01s")
    assert (len(ask(model="gemini/m", retries=1).annotations.gaps), len(server.calls)) == (3, 6)


CROWDED = error(500, "Context size has been exceeded.", "server_error")


def test_llama_cpps_shared_context_lowers_the_concurrency_and_halves_nothing(ask, server):
    def alone(call):
        time.sleep(0.1)
        others = [other for other in server.calls if other is not call and not 0 < other.ended <= call.started]
        return CROWDED if others else by_titles(call)

    server.answer = alone
    extraction = ask(retries=0)
    assert (extraction.annotations.gaps, extraction.usage.requests) == ((), 3)
    assert len({call.prompt for call in server.calls}) == 3 < len(server.calls)


def test_a_passage_that_fills_llama_cpps_context_alone_is_halved(ask, server):
    left = [CROWDED] * 2
    server.answer = lambda call: left.pop() if left and "day 2" in call.passage else by_titles(call)
    assert ask(concurrency=2).annotations.gaps == ()
    with_others, alone, *_ = (call for call in server.calls if "day 2" in call.passage)
    assert with_others.prompt == alone.prompt and len(server.calls) == 2 + 2 + 2


@pytest.mark.parametrize(
    "words",
    [
        "This model's maximum context length is 16384 tokens. However, you requested 21000 tokens (700 in the "
        "messages, 20300 in the completion). Please reduce the length of the messages or completion.",
        "This model's maximum context length is 16384 tokens. However, you requested 20300 output tokens and your "
        "prompt contains at least 700 input tokens, for a total of at least 21000 tokens.",
        "max_tokens=20300 cannot be greater than max_model_len=max_total_tokens=16384.",
        "max_tokens is too large: 20300. This model supports at most 16384 completion tokens.",
    ],
)
@pytest.mark.parametrize(("effort", "rejected"), [("none", (0,)), ("low", (1, 2, 3))])
def test_a_limit_beyond_vllms_context_is_dropped(extract, server, words, effort, rejected):
    server.answer = lambda call: error(400, words) if call.body.get("max_tokens", 0) > 16_000 else by_titles(call)
    assert extract("--model", "vllm/m", "--reasoning-effort", effort, "--concurrency", 1).status == 0
    assert len(server.calls) - 3 in rejected and len({call.prompt for call in server.calls}) == 3


def test_a_prompt_beyond_vllms_context_is_still_halved(ask, server):
    words = "This model's maximum context length is 512 tokens. You requested 900 in the messages, 9 in the completion"
    server.answer = lambda call: error(400, words)
    assert ["does not fit" in gap.reason for gap in ask(model="vllm/m").annotations.gaps] == [True] * 6


@pytest.mark.parametrize(
    ("effort", "think", "context"), [(None, False, 16_384), ("none", False, 16_384), ("low", True, 32_768)]
)
def test_ollama_thinks_only_if_asked_and_may_fill_its_context(ask, server, effort, think, context):
    def answer(call):
        message = {"role": "assistant", "content": json.dumps(by_titles(call))}
        return Http(200, {"model": "m", "message": message, "done": True, "prompt_eval_count": 9, "eval_count": 2})

    server.answer = answer
    assert ask(model="ollama/m", reasoning_effort=effort).annotations.gaps == ()
    body = server.calls[0].body
    assert (body["think"], body["options"]["num_ctx"]) == (think, context) and "think" not in body["options"]
    assert context - 2000 < body["options"]["num_predict"] < context


@pytest.fixture
def thinker(monkeypatch):
    """An Anthropic model that takes an effort."""
    able = dict.fromkeys(("supports_reasoning", "supports_adaptive_thinking", "supports_output_config"), True)
    monkeypatch.setitem(
        load_litellm().model_cost, "claude-m", {"litellm_provider": "anthropic", "mode": "chat", **able}
    )
    return "anthropic/claude-m"


def test_anthropic_gets_the_schema_and_the_effort_in_output_config(ask, server, thinker):
    server.answer = lambda call: Http(200, anthropic_reply(call.body))
    assert ask(model=thinker, reasoning_effort="low").annotations.mentions
    body = server.calls[0].body
    assert not {"output_format", "tools"} & set(body) and body["output_config"]["effort"] == "low"
    assert body["output_config"]["format"]["schema"]["required"] == ["characters", "narrator", "speech"]


NEWER = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
OLDER = "Unrecognized request argument supplied: max_completion_tokens"


@pytest.mark.parametrize(
    ("model", "refused", "words", "most"),
    [
        ("azure/mine", "max_tokens", NEWER, 3),
        ("azure/mine", "max_completion_tokens", OLDER, 6),
        ("openai/m", "max_tokens", NEWER, 6),
    ],
)
def test_a_replys_limit_goes_by_the_name_that_the_server_takes(ask, server, model, refused, words, most):
    server.answer = lambda call: error(400, words) if refused in call.body else by_titles(call)
    assert ask(model=model, retries=0).annotations.gaps == () and len(server.calls) <= most


def test_an_azure_deployment_has_room_to_reason(ask, server):
    ask(model="azure/mine", reasoning_effort="low")
    assert server.calls[0].body["max_completion_tokens"] > 20_000 and server.calls[0].body["reasoning_effort"] == "low"


@pytest.mark.parametrize("own_route", [True, False])
def test_openrouter_moderates_one_passage_and_states_its_cost(ask, server, monkeypatch, own_route):
    def answer(call):
        if "day 2" in call.passage:
            message = 'a/m requires moderation on OpenAI. Your input was flagged for "violence"'
            return Http(
                403, {"error": {"code": 403, "message": message, "metadata": {"flagged_input": "credit balance"}}}
            )
        reply = completion(by_titles(call))
        reply.body["usage"]["cost"] = 0.25
        return reply

    server.answer = answer
    monkeypatch.setenv("OPENROUTER_API_BASE", server.url)
    monkeypatch.setenv("OPENROUTER_API_KEY", "of-the-test")
    extraction = ask(**({"model": "openrouter/a/m", "api_base": None} if own_route else {}))
    (gap,) = extraction.annotations.gaps
    assert "refused" in gap.reason and "violence" in gap.reason
    assert (extraction.usage.cost, len(server.calls)) == (0.5, 3)


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def batched(cli, book, tmp_path, plain_cascade):
    """Runs a batch round with no server, after importing some results."""

    def batched(model, results=(), *options):
        if results:
            (tmp_path / "results.jsonl").write_text("\n".join(map(json.dumps, results)), encoding="utf-8")
            assert "unreadable" not in cli("cache", "import", tmp_path / "results.jsonl").text
        return cli("extract", book, "-o", tmp_path / "out", "--model", model, "--batch", tmp_path / "b.jsonl", *options)

    return batched


def test_anthropics_batch_goes_out_and_comes_back(batched, cli, tmp_path):
    def done(line, end="end_turn"):
        result = {"type": "succeeded", "message": anthropic_reply(line["params"], end)}
        return {"custom_id": line["custom_id"], "result": result}

    assert batched("anthropic/m").status == 3
    one, two, three = lines(tmp_path / "b.jsonl")
    assert set(one) == {"custom_id", "params"} and set(one["params"]) == {
        "model",
        "messages",
        "max_tokens",
        "output_config",
    }
    assert "a request, not a result" in cli("cache", "import", tmp_path / "b.jsonl").text
    expired = {"custom_id": three["custom_id"], "result": {"type": "expired"}}
    assert "Wrote 3 requests" in batched("anthropic/m", [done(one), done(two, "max_tokens"), expired]).text
    run = batched("anthropic/m", list(map(done, lines(tmp_path / "b.jsonl"))))
    assert run.status == 0 and "4 characters" in run.text


def test_geminis_batch_goes_out_and_comes_back(batched, cli, tmp_path):
    def done(line, end="STOP"):
        return {"key": line["key"], "response": gemini_reply(line["request"], end)}

    assert batched("gemini/m", (), "--temperature", 0.5).status == 3
    one, two, three = lines(tmp_path / "b.jsonl")
    config = one["request"]["generation_config"]
    assert set(config) == {"max_output_tokens", "temperature", "response_mime_type", "response_json_schema"}
    failed = {"key": three["key"], "error": {"code": 13, "message": "Internal error encountered."}}
    assert (
        "Wrote 2 requests"
        in batched("gemini/m", [done(one), done(two, "RECITATION"), failed], "--temperature", 0.5).text
    )
    assert batched("gemini/m", list(map(done, lines(tmp_path / "b.jsonl"))), "--temperature", 0.5).status == 0
    assert "gemini/m 4 400 80" in cli("cache").text


@pytest.mark.parametrize("model", ["ollama/m", "openrouter/a/m", "local/m"])
def test_a_provider_without_a_batch_format_is_refused_at_once(batched, tmp_path, model):
    run = batched(model)
    assert run.status == 2 and "no batch format" in run.text and not (tmp_path / "b.jsonl").exists()


def test_vllms_batch_needs_no_address_and_sets_no_limit(batched, tmp_path):
    assert batched("vllm/org/m").status == 3
    assert set(lines(tmp_path / "b.jsonl")[0]["body"]) == {"model", "messages", "response_format"}


@pytest.mark.parametrize("limit", ["most_requests", "most_bytes"])
def test_a_batch_beyond_the_limits_is_split_and_old_parts_go(batched, tmp_path, monkeypatch, limit):
    batched("openai/m")
    whole = lines(tmp_path / "b.jsonl")
    most = 2 if limit == "most_requests" else (tmp_path / "b.jsonl").stat().st_size - 1
    with monkeypatch.context() as small:
        small.setitem(batch.FORMATS, "openai", replace(batch.FORMATS["openai"], **{limit: most}))
        assert "b.part2.jsonl" in batched("openai/m").text
    assert (lines(tmp_path / "b.jsonl"), lines(tmp_path / "b.part2.jsonl")) == (whole[:2], whole[2:])
    batched("openai/m")
    assert not (tmp_path / "b.part2.jsonl").exists()
