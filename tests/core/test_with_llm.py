"""`extract` hands its LLM options on, and reports what came back. The server is scripted."""

import json

import pytest
from support_core import refusal, run, table
from support_llm import MODEL, Server, by_titles, completion

import llmnet


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def command(server, book, tmp_path):
    options = ["--method", "llm-e2e", "--cache", tmp_path / "cache", "--price", 1000, 1000]
    return ["extract", book, "-o", tmp_path / "out", *server.options, *options]


def test_tokens_cost_and_cache_hits_are_reported(server, command, tmp_path):
    first = run(*command)
    assert first.exit_code == 0, first.output
    calls = len(server.calls)
    stored = json.loads((tmp_path / "out" / "run.json").read_bytes())
    assert (stored["method"], stored["model"]) == ("llm-e2e", MODEL)
    assert stored["prompts"]
    assert (stored["usage"]["input_tokens"], stored["usage"]["cost"]) == (100 * calls, pytest.approx(0.12 * calls))
    assert f"{100 * calls} input and {20 * calls} output tokens, cost ${0.12 * calls:.2f}; 0 cache hits" in first.stdout
    assert run("build", tmp_path / "out").exit_code == 0
    assert json.loads((tmp_path / "out" / "run.json").read_bytes()) == stored
    assert f"cost $0.00; {calls} cache hit" in run(*command).stdout
    assert len(server.calls) == calls


def test_python_takes_the_same_options(server, book, tmp_path):
    result = llmnet.extract(book, method="llm-e2e", model=MODEL, api_base=server.url, cache=tmp_path / "cache")
    assert set(result.network) == {"miss-avery", "mr-finch", "mrs-rudd"}
    with pytest.raises(llmnet.UsageError, match="windw"):
        llmnet.extract(book, windw=3)


@pytest.mark.parametrize(("options", "status"), [(["--dry-run"], 0), (["--batch", "requests.jsonl"], 3)])
def test_a_dry_run_or_a_batch_file_calls_nothing_and_writes_no_folder(
    server, command, tmp_path, monkeypatch, options, status
):
    monkeypatch.chdir(tmp_path)
    outcome = run(*command, *options)
    assert outcome.exit_code == status
    assert "request" in (outcome.stderr if status else outcome.stdout)
    assert not server.calls
    assert not (tmp_path / "out").exists()


def test_a_refused_passage_gives_a_partial_result_and_status_3(server, command, tmp_path):
    server.answer = lambda call: completion(None, refusal="No.") if "Norwich" in call.passage else by_titles(call)
    outcome = run(*command, "--passage-words", 120)
    assert outcome.exit_code == 3, outcome.output
    assert "Not covered: chapter 2" in outcome.stderr
    assert table(tmp_path / "out" / "edges.csv")


def test_no_money_is_spent_before_the_folder_and_the_corrections_are_checked(server, command, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "cast.yaml").write_text("drop: [Mr. Fitch]", encoding="utf-8")
    assert "line 1" in refusal(*command)
    (tmp_path / "out" / "cast.yaml").rename(tmp_path / "out" / "thesis.txt")
    assert "thesis.txt" in refusal(*command)
    assert not server.calls
