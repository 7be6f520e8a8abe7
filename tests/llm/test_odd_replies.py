"""What real servers and models do that a tidy one does not. The book makes three requests."""

import json

import pytest
from support_llm import DROPPED, Http, Server, by_titles, completion, error

from llmnet.errors import IncompleteError, UsageError
from llmnet.llm.calls import provider
from llmnet.llm.calls.cache import ReplyCache
from llmnet.llm.calls.request import Reply
from llmnet.llm.errors import ModelError
from llmnet.llm.settings import LLMSettings

KEY = "k3y-of-the-test-0123456789"
PAGE = "<!DOCTYPE html><html><head><title>Welcome</title></head></html>"
CROWDED = "Mrs. Ashby met Mr. Orde, and she asked him in. “Come,” said Anne, and he did, for she liked him and he her."
NOBODY = {"characters": [], "edges": [], "text": CROWDED, "pronouns": []}
METHODS = [{"prompt": "marked"}, {"prompt": "inline"}, {"method": "llm-e2e"}]


def someone(name):
    return NOBODY | {"characters": [{"id": 0, "names": [name], "gender": "male", "narrator": False, "mentions": []}]}


@pytest.mark.parametrize("options", METHODS)
@pytest.mark.parametrize("reply", [NOBODY, someone("Colm")], ids=["empty", "invented"])
def test_a_valid_reply_that_finds_no_one_among_plain_names_leaves_a_gap(ask, server, book, options, reply):
    book.write_text(CROWDED, encoding="utf-8")
    server.answer = lambda call: reply
    (gap,) = ask(**options).annotations.gaps
    assert len(server.calls) == 2 and "such as Mrs. Ashby" in gap.reason
    server.answer = by_titles
    assert (ask(**options).annotations.gaps, len(server.calls)) == ((), 3)


@pytest.mark.parametrize("prompt", ["marked", "inline"])
def test_names_without_any_mention_are_no_coreference(ask, server, book, prompt):
    book.write_text(f"{CROWDED} So he sat by her.", encoding="utf-8")
    server.answer = lambda call: someone("Mr. Orde")
    assert len(ask(prompt=prompt).annotations.gaps) == 1


def test_a_graph_none_of_whose_edges_fits_leaves_a_gap(ask, server):
    server.answer = lambda call: by_titles(call) | {"edges": [{"source": 7, "target": 8, "weight": 1}] * 5}
    assert len(ask("llm-e2e").annotations.gaps) == 3


@pytest.mark.parametrize("options", METHODS)
def test_a_passage_without_people_may_have_none(ask, server, book, options):
    book.write_text("It rained all day on the hills, and the river rose over the road to the mill.", encoding="utf-8")
    assert (ask(**options).annotations.gaps, len(server.calls)) == ((), 1)


@pytest.mark.parametrize(
    ("content", "read"),
    [
        ('```json\n{"a": "b"}\n```\nNote that {x} is {"a": 1}.', '{"a": "b"}'),
        ('In the form {a: ...}: {"a": "one\ntwo"}', '{"a": "one\\ntwo"}'),
        ('<think>Perhaps {"a": []}</think>I cannot.', "I cannot."),
        ('<think>Perhaps {"a": []}', ""),
        ('{"a": [{"b": 1}, ', '{"a": [{"b": 1}, '),
    ],
)
def test_the_answer_is_told_from_what_surrounds_it(content, read):
    assert Reply(model="m", status="answered", content=content).json_text == read


def test_a_model_that_reasons_until_it_is_cut_off_ends_the_run(ask, server, book):
    book.write_text(f"{CROWDED}\n\n".join(map(str, range(99))), encoding="utf-8")
    server.answer = lambda call: completion(None, "length")
    with pytest.raises(ModelError, match="higher --max-tokens"):
        ask(concurrency=1)
    assert len(server.calls) == len(list(ReplyCache().replies())) == 10


@pytest.mark.parametrize("reply", [DROPPED, Http(504, PAGE), Http(200, PAGE)], ids=["dropped", "gateway", "page"])
def test_a_lost_reply_is_retried_but_counts_against_max_cost(ask, server, reply):
    server.answer = lambda call: reply
    with pytest.raises(IncompleteError, match="--max-cost"):
        ask(price=(0, 1000), max_tokens=1000, max_cost=2.5, concurrency=1)
    assert len(server.calls) == 2
    server.answer = lambda call: reply if len(server.calls) == 3 else by_titles(call)
    assert (ask(concurrency=1).annotations.gaps, len(server.calls)) == ((), 2 + 4)


def test_reasoning_that_only_the_total_shows_is_counted(ask, server):
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 1010}
    server.answer = lambda call: Http(200, completion(by_titles(call)).body | {"usage": usage})
    assert ask(price=(0, 1000)).usage.cost == pytest.approx(3)


def test_a_retry_after_in_the_past_does_not_cancel_the_back_off(ask, server, monkeypatch):
    waits = []
    monkeypatch.setattr(provider, "FIRST_WAIT", {"busy": 10})
    monkeypatch.setattr(provider.Ledger, "sleep", lambda self, seconds: waits.append(seconds))
    late = error(429, Retry_After="Wed, 21 Oct 2015 07:28:00 GMT")
    server.answer = lambda call: late if len(server.calls) == 1 else by_titles(call)
    ask(concurrency=1)
    assert len(waits) == 1 and waits[0] >= 10


@pytest.mark.parametrize("model", ["openai/m", "anthropic/m", "gemini/m", "azure/m", "vllm/m", "ollama/m"])
def test_a_redirect_passes_no_key_on(ask, server, monkeypatch, model):
    monkeypatch.setenv("MINE", KEY)
    with Server(lambda call: error(401)) as other:
        server.answer = lambda call: Http(307, "", {"Location": other.url})
        with pytest.raises(ModelError):
            ask(model=model, api_key_env="MINE", concurrency=1)
    assert len(server.calls) == 1 and KEY not in repr(other.calls)


def test_an_address_that_is_no_api_ends_the_run(ask, server):
    server.answer = lambda call: Http(405, PAGE)
    with pytest.raises(ModelError, match="--api-base"):
        ask(concurrency=1)
    assert len(server.calls) == 1


def test_a_pasted_key_loses_its_line_end_and_a_mangled_one_is_named(ask, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", f"“{KEY}”")
    with pytest.raises(ModelError, match="OPENAI_API_KEY holds"):
        ask(api_base=None)
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\r")
    ask(api_base=None)
    assert [call.headers["authorization"] for call in server.calls] == [f"Bearer {KEY}"] * 3


@pytest.mark.parametrize("route", ["vllm", "lm_studio", "litellm_proxy"])
def test_a_route_without_a_server_of_its_own_goes_to_the_users_alone(ask, server, monkeypatch, route):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with Server() as openai:
        monkeypatch.setenv("OPENAI_BASE_URL", openai.url)
        with pytest.raises(UsageError, match="--api-base"):
            ask(model=f"{route}/m", api_base=None)
        ask(model=f"{route}/m")
        monkeypatch.setenv(f"{route.upper()}_API_BASE", server.url)
        ask(model=f"{route}/n", api_base=None)
    assert [call.body["model"] for call in server.calls] == ["m"] * 3 + ["n"] * 3
    assert openai.calls == [] and KEY not in repr(server.calls)


@pytest.mark.parametrize("route", ["cerebras", "deepinfra", "perplexity", "sambanova"])
def test_a_provider_without_a_key_is_not_sent_openais(ask, server, monkeypatch, route):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv(f"{route.upper()}_API_BASE", server.url)
    server.answer = lambda call: error(401)
    with pytest.raises(ModelError, match=f"Set {route.upper()}_API_KEY"):
        ask(model=f"{route}/m", api_base=None, concurrency=1)
    assert len(server.calls) == 1 and KEY not in repr(server.calls)


def test_openai_itself_gets_the_limit_under_the_name_that_new_models_take():
    assert (
        provider.Provider(LLMSettings(model="openai/not-listed-yet"), None).dialect.limit_name
        == "max_completion_tokens"
    )


def result(number, status=200, **body):
    response = {"status_code": status, "request_id": "req_1", "body": body}
    line = {"id": "batch_req_1", "custom_id": f"llmnet-{number:040x}", "response": response, "error": None}
    return json.dumps(line, ensure_ascii=False) + "\n"


def test_a_download_torn_inside_a_letter_garbles_no_other_reply(cli, tmp_path):
    lines = "".join(result(number, **completion("Hélène vit Zoé").body) for number in range(3)).encode()
    (tmp_path / "results").write_bytes(lines[: lines.rindex(b"\xa9")])
    assert "line 3" in cli("cache", "import", tmp_path / "results").text
    assert [reply.content for _, reply in ReplyCache().replies()] == ["Hélène vit Zoé"] * 2


def test_a_failed_batch_says_why_and_another_format_is_not_taken_for_one(cli, tmp_path):
    (tmp_path / "errors").write_text(result(1, 400, **error(400, "No model gpt-x for sk-abcdef123").body), "utf-8")
    assert "No model gpt-x for [key]" in cli("cache", "import", tmp_path / "errors").text
    (tmp_path / "other").write_text(json.dumps({"custom_id": f"llmnet-{1:040x}", "output": {}}), "utf-8")
    run = cli("cache", "import", tmp_path / "other")
    assert run.status == 1 and "no batch format" in run.text
