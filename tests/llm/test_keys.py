"""Where keys go, and what each route sends."""

import json
import logging
import os
import subprocess
import sys
import traceback

import pytest
from support_llm import MODEL, Http, by_titles, completion, error

from llmnet.llm.calls import request
from llmnet.llm.calls.request import Reply
from llmnet.llm.errors import ModelError
from llmnet.llm.settings import LLMSettings

KEY = "k3y-of-the-test-0123456789"
TOKEN = "t0ken-in-the-path"
PROVIDERS = ["OPENAI", "ANTHROPIC", "GEMINI", "GOOGLE", "AZURE", "OLLAMA", "HOSTED_VLLM", "GROQ"]


@pytest.mark.parametrize(
    "model", ["openai/m", "anthropic/m", "gemini/m", "azure/m", "ollama/m", "vllm/m", "groq/m", "Qwen/m", "m"]
)
def test_a_custom_endpoint_gets_no_providers_key(ask, server, monkeypatch, model):
    for name in [*(f"{provider}_API_KEY" for provider in PROVIDERS), "ANTHROPIC_AUTH_TOKEN", "AZURE_AD_TOKEN"]:
        monkeypatch.setenv(name, KEY)
    server.answer = lambda call: error(401)
    with pytest.raises(ModelError):
        ask(model=model, concurrency=1)
    assert len(server.calls) == 1 and KEY not in repr(server.calls)


def test_a_custom_endpoint_gets_the_key_given_for_it(ask, server, monkeypatch):
    monkeypatch.setenv("MINE", KEY + "\n")
    ask(api_key_env="MINE")
    assert {call.headers["authorization"] for call in server.calls} == {f"Bearer {KEY}"}


def test_a_key_given_in_place_of_its_variable_is_not_repeated(extract, server):
    run = extract("--api-key-env", KEY)
    assert (run.status, server.calls) == (1, []) and KEY not in run.text


def test_a_key_in_the_address_is_refused(cli, book, tmp_path, server):
    run = cli("extract", book, "-o", tmp_path / "out", "--model", "m", "--api-base", f"{server.url}?key={KEY}")
    assert (run.status, server.calls) == (2, []) and KEY not in run.text


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini"])
def test_a_missing_key_names_its_variable(ask, server, monkeypatch, provider):
    monkeypatch.setenv(f"{provider.upper()}_API_BASE", server.url)
    with pytest.raises(ModelError, match=f"Set {provider.upper()}_API_KEY"):
        ask(model=f"{provider}/m", api_base=None)
    assert server.calls == []


def test_an_unknown_provider_is_named(ask):
    with pytest.raises(ModelError, match="PROVIDER/NAME"):
        ask(model="opnai/m", api_base=None)


@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_key_that_the_server_quotes_reaches_no_file_and_no_log(
    extract, server, monkeypatch, tmp_path, caplog, status
):
    monkeypatch.setenv("MINE", KEY)
    caplog.set_level(logging.INFO)
    server.answer = lambda call: error(status, f"Bad: {KEY}")
    run = extract("--api-key-env", "MINE", "--retries", 0)
    assert run.status in (1, 3) and "Bad: [key]" in run.text
    assert KEY not in run.text + caplog.text
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_no_traceback_holds_the_key_even_with_its_local_variables(ask, server, monkeypatch):
    monkeypatch.setenv("MINE", KEY)
    server.answer = lambda call: error(401, KEY) if len(call.body["messages"]) > 1 else "invalid"
    with pytest.raises(ModelError) as caught:
        ask(api_key_env="MINE")
    assert KEY not in "".join(traceback.TracebackException.from_exception(caught.value, capture_locals=True).format())


def test_by_default_no_sampling_option_is_sent_and_the_schema_is_strict(ask, server):
    ask()
    body = server.calls[0].body
    assert set(body) == {"model", "messages", "max_tokens", "response_format"}
    schema = body["response_format"]["json_schema"]
    assert schema["strict"] and schema["schema"]["additionalProperties"] is False


def test_ollama_is_given_room_and_told_not_to_cut(ask, server):
    message = {"role": "assistant", "content": '{"characters": []}'}
    reply = {
        "model": "m",
        "message": message,
        "done": True,
        "done_reason": "stop",
        "prompt_eval_count": 9,
        "eval_count": 2,
    }
    server.answer = lambda call: Http(200, reply)
    assert ask(model="ollama/m").annotations.gaps == ()
    call = server.calls[0]
    assert (len(server.calls), call.path, call.body["options"]["num_ctx"]) == (3, "/api/chat", 16_384)
    assert (call.body["truncate"], call.body["shift"], call.body["format"]["type"]) == (False, False, "object")


def test_anthropics_replies_are_read(ask, server):
    content = [{"type": "text", "text": '{"characters": []}'}]
    reply = {"id": "1", "type": "message", "role": "assistant", "model": "m", "content": content}
    endings = iter(["end_turn", "refusal", "end_turn"])
    usage = {"input_tokens": 9, "output_tokens": 2}
    server.answer = lambda call: Http(200, reply | {"stop_reason": next(endings), "usage": usage})
    extraction = ask(model="anthropic/m")
    assert (extraction.usage.input_tokens, len(extraction.annotations.gaps), len(server.calls)) == (27, 1, 3)


def test_geminis_recitation_filter_is_a_refusal(ask, server):
    usage = {"promptTokenCount": 9, "totalTokenCount": 9}
    server.answer = lambda call: Http(200, {"candidates": [{"finishReason": "RECITATION"}], "usageMetadata": usage})
    assert ["refused" in gap.reason for gap in ask(model="gemini/m").annotations.gaps] == [True] * 3
    assert len(server.calls) == 3


def test_a_stray_env_file_is_not_loaded_and_the_cascade_imports_no_client(tmp_path, story):
    (tmp_path / ".env").write_text("STRAY=1\n", encoding="utf-8")
    script = (
        f"import llmnet, os, sys; llmnet.extract({str(story)!r})\n"
        "assert not {'litellm', 'instructor', 'openai', 'httpx'} & set(sys.modules)\n"
        "from llmnet.llm.calls.models import load_litellm; load_litellm(); assert 'STRAY' not in os.environ"
    )
    clean = {name: value for name, value in os.environ.items() if not name.startswith("LITELLM_")}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=clean, check=True)


def nowhere(secret, folder, *texts):
    files = (path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return not any(secret.encode() in data for data in files) and secret not in "".join(texts)


ECHOES = {
    "refusal": lambda said: completion(None, refusal=f"Not with {said}"),
    "prose": lambda said: f"Your key is {said}",
    "cut off": lambda said: completion(f'{{"key": "{said}', "length"),
    "reason": lambda said: {
        "changes": [{"reason": said, "action": "drop", "names": ["Mr. Pell"], "gender": None, "chapters": None}]
    },
    "escaped": lambda said: json.dumps(ECHOES["reason"](said)).replace("-", "\\u002d"),
    "error": lambda said: error(400, f"Odd: {said}"),
    "fatal": lambda said: error(404, f"No {said}"),
}


@pytest.mark.parametrize("echo", ECHOES)
def test_an_echoed_key_and_a_token_in_the_address_reach_nothing(cli, book, server, monkeypatch, tmp_path, caplog, echo):
    monkeypatch.setenv("MINE", KEY)
    caplog.set_level(logging.INFO)
    server.answer = lambda call: ECHOES[echo](f"{call.headers['authorization'][7:]} at {call.path}")
    options = ["--model", MODEL, "--api-base", server.url.replace("/v1", f"/{TOKEN}/v1"), "--api-key-env", "MINE"]
    run = cli("extract", book, "-o", tmp_path / "out", "--method", "hybrid", "--no-places", *options)
    assert run.status == {"reason": 0, "escaped": 0, "fatal": 1}.get(echo, 3) and TOKEN in server.calls[0].path
    assert nowhere(KEY, tmp_path, run.text, caplog.text) and nowhere(TOKEN, tmp_path, run.text, caplog.text)


def test_the_published_address_replays_and_tells_two_paths_apart(ask, server):
    first = ask(api_base=server.url.replace("/v1", f"/{TOKEN}/v1"))
    assert TOKEN not in repr(first) + repr(LLMSettings(model=MODEL, api_base=f"{server.url}/{TOKEN}"))
    assert ask(offline=True, **first.provenance.settings).annotations == first.annotations
    assert ask(api_base=server.url.replace("/v1", "/other/v1")).usage.requests == 3


def test_replies_cached_under_the_whole_address_are_found_and_shown_without_their_key(
    extract, cli, server, monkeypatch, tmp_path
):
    monkeypatch.setenv("MY_KEY", KEY)
    server.answer = lambda call: completion(None, refusal=KEY) if "day 2" in call.passage else by_titles(call)
    address = ("--api-base", server.url.replace("/v1", f"/{TOKEN}/v1"))
    with monkeypatch.context() as earlier:
        earlier.setattr(request, "public_address", str)
        earlier.setattr(Reply, "redacted", lambda self, *secrets: self)
        assert KEY in extract(*address).text
    run = extract(*address, "--offline")
    assert "2 cache hits" in run.text
    assert cli("cache", "export", tmp_path / "out" / "replies.jsonl").status == 0
    assert nowhere(KEY, tmp_path / "out", run.text)


def test_a_key_in_a_batchs_results_is_not_stored(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("MY_KEY", KEY)
    response = {"status_code": 200, "body": completion(f"It is {KEY}").body}
    (tmp_path / "results").write_text(json.dumps({"custom_id": f"llmnet-{1:040x}", "response": response}), "utf-8")
    assert cli("cache", "import", tmp_path / "results").status == 0 and nowhere(KEY, tmp_path / "cache")


def test_a_word_of_the_book_stays_in_a_reply_even_if_it_is_a_key(ask, monkeypatch):
    monkeypatch.setenv("MY_PASSWORD", "Mrs. Ashby")
    monkeypatch.setenv("MINE", "gender")
    extraction = ask(api_key_env="MINE")
    assert (extraction.annotations.gaps, extraction.usage.dropped_names) == ((), 0)
