"""Cost, pace and requests in flight."""

import re
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context

import pytest
from support_llm import MODEL, by_titles, completion, spend

from llmnet.errors import IncompleteError, UsageError
from llmnet.llm.calls.models import count_tokens, load_litellm
from llmnet.llm.session import DryRun, Session
from llmnet.llm.settings import LLMSettings, llm_settings
from llmnet.methods import annotate_many
from llmnet.text import parse_text


def days(count):
    return [f"It was the day number {n} of the year, and Mr. Orde was at home." for n in range(count)]


def test_an_unknown_price_is_never_zero(ask, extract, server):
    assert "cost unknown" in extract().text
    assert ask().usage.total_cost is None
    with pytest.raises(UsageError, match="--price"):
        ask(max_cost=5, prompt="inline")
    assert len(server.calls) == 3


def test_a_listed_price_is_used(ask, monkeypatch):
    listed = {"litellm_provider": "openai", "mode": "chat", "input_cost_per_token": 1e-5, "output_cost_per_token": 5e-5}
    monkeypatch.setitem(load_litellm().model_cost, "listed", listed)
    assert ask(model="openai/listed").usage.cost == pytest.approx(0.006)


def test_a_reply_without_token_counts_has_no_known_cost(ask, server):
    server.answer = lambda call: completion(by_titles(call), usage=None)
    assert ask(price=(1, 1)).usage.cost is None


def test_a_dry_run_counts_what_would_be_sent_and_sends_nothing(extract, server, tmp_path):
    run = extract("--dry-run", "--price", 1000, 0)
    assert (run.status, server.calls) == (0, []) and not (tmp_path / "out").exists()
    extract()
    tokens = sum(count_tokens(call.body["messages"]) for call in server.calls)
    assert f"3 requests, about {tokens:,} input" in run.text and f"about ${tokens / 1000:.2f}" in run.text
    assert re.search("0 requests.*in the cache: 3", extract("--dry-run").text)
    assert "price is unknown" in extract("--dry-run", "--prompt", "inline").text


@pytest.mark.parametrize("concurrency", [1, 8])
def test_max_cost_stops_in_time_and_keeps_what_was_paid_for(ask, server, book, concurrency):
    book.write_text("\n\n".join(days(10)), encoding="utf-8")
    server.answer = lambda call: completion(by_titles(call), usage=(1, 1000))
    options = {"price": (0, 1000), "max_tokens": 1000, "passage_words": 20, "concurrency": concurrency}
    with pytest.raises(IncompleteError, match=r"cost \$3.00.*Left: 7 requests"):
        ask(max_cost=3.5, **options)
    assert len(server.calls) == 3
    assert (ask(max_cost=7, **options).usage.cache_hits, len(server.calls)) == (3, 10)


def test_max_cost_holds_when_the_server_bills_more_than_expected(ask, server):
    server.answer = lambda call: completion(by_titles(call), usage=(1_000_000, 1))
    with pytest.raises(IncompleteError):
        ask(price=(1, 0), max_cost=2.5)
    assert len(server.calls) == 2


def test_as_many_requests_are_in_flight_as_allowed_and_no_more(server, plain_cascade):
    """The server answers only when four are waiting. The documents share the limit."""
    waiting = threading.Barrier(4, timeout=60)
    server.answer = lambda call: waiting.wait() * "" or by_titles(call)
    documents = [parse_text("\n\n".join(days(12)[start : start + 4])) for start in (0, 4, 8)]
    llm = LLMSettings(model=MODEL, api_base=server.url, concurrency=4, passage_words=20)
    assert [extraction.usage.requests for extraction in annotate_many(documents, llm=llm)] == [4, 4, 4]
    assert server.most_at_once == 4


@pytest.mark.parametrize("limit", [{"requests_per_minute": 300}, {"tokens_per_minute": 200_000}])
def test_requests_are_paced(ask, server, limit):
    started = time.time()
    ask(**limit)
    assert max(call.started for call in server.calls) - started >= 0.4


def test_many_documents_make_one_total_and_one_batch_file(server, plain_cascade, tmp_path):
    documents = [parse_text(day) for day in days(3)]
    with pytest.raises(DryRun, match="3 requests"):
        annotate_many(documents, llm=LLMSettings(model=MODEL, api_base=server.url, dry_run=True))
    with pytest.raises(IncompleteError, match="Wrote 3 requests"):
        annotate_many(documents * 2, llm=LLMSettings(model=MODEL, api_base=server.url, batch=tmp_path / "batch"))
    assert server.calls == []


def test_processes_share_the_budget_and_the_slots_and_outlive_a_dead_one():
    spawn = get_context("spawn")
    with Session(LLMSettings(model=MODEL, max_cost=21, concurrency=1)) as session:
        dying = spawn.Process(target=spend, args=(session.llm, True))
        dying.start()
        dying.join()
        with ProcessPoolExecutor(2, spawn) as pool:
            flights = sorted(flight for own in pool.map(spend, [session.llm] * 2) for flight in own)
    assert len(flights) == 20
    assert all(first[1] <= second[0] for first, second in pairwise(flights))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dry_run": True}, "--dry-run is an option for an LLM"),
        ({"model": "m", "concurrency": 0}, "--concurrency"),
        ({"model": "m", "max_cost": float("nan")}, "--max-cost"),
        ({"model": "m", "api_base": "localhost:8000"}, "whole address"),
        ({"model": "m", "offline": True, "batch": "file"}, "exclude each other"),
        ({"modle": "m"}, "no option called modle"),
    ],
)
def test_wrong_options_are_named(options, message):
    with pytest.raises(UsageError, match=message):
        llm_settings(**options)
