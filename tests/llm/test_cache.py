import pickle
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
from support_llm import MODEL, Server, by_titles, fill_cache

from llmnet import cascade
from llmnet.errors import IncompleteError, LlmnetError
from llmnet.llm.calls.cache import ReplyCache
from llmnet.llm.calls.request import Reply, Request, request_key
from llmnet.llm.settings import LLMSettings
from llmnet.llm.tasks.marked.question import MarkedReply
from llmnet.methods import annotate
from llmnet.text import parse_text, read_book

FORMAT_1 = Path(__file__).parent / "format-1"


def test_a_rerun_makes_no_request_and_says_what_was_saved(ask, server):
    first, second = ask(price=(10, 50)), ask(price=(10, 50))
    assert (len(server.calls), second.annotations) == (3, first.annotations)
    assert (first.usage.requests, first.usage.input_tokens, first.usage.output_tokens) == (3, 300, 60)
    assert (second.usage.requests, second.usage.cache_hits, second.usage.cost) == (0, 3, 0)
    assert first.usage.cost == pytest.approx(0.006) == second.usage.total_cost


@pytest.mark.parametrize(
    "change",
    [
        {"model": "openai/other"},
        {"temperature": 0},
        {"max_tokens": 900},
        {"reasoning_effort": "low"},
        {"structured": False},
        {"prompt": "inline"},
    ],
)
def test_whatever_shapes_a_reply_is_in_the_key(ask, server, change):
    ask()
    ask(**change)
    assert len(server.calls) == 6


def test_the_endpoint_is_in_the_key_even_when_it_comes_from_the_environment(ask, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "of-the-test")
    with Server() as other:
        for endpoint in (server, other):
            monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
            ask(api_base=None)
    assert (len(server.calls), len(other.calls)) == (3, 3)


def test_limits_are_not_in_the_key(ask, server):
    ask()
    ask(concurrency=1, timeout=5, retries=0, requests_per_minute=1, max_cost=0)
    assert len(server.calls) == 3


def test_a_retrained_local_model_has_other_keys(tmp_path):
    keys = set()
    for weights in (b"before", b"and after"):
        (tmp_path / "model.safetensors").write_bytes(weights)
        keys.add(request_key(Request("Hello", MarkedReply, 1), LLMSettings(model=f"local/{tmp_path}")))
    assert len(keys) == 2


def test_only_an_edited_chapter_is_paid_for_again(ask, server, book):
    ask()
    book.write_text(book.read_text("utf-8").replace("at the gate", "at the garden gate"), "utf-8")
    assert (ask().usage.cache_hits, len(server.calls)) == (2, 4)


def test_the_same_story_saved_another_way_is_not_paid_for_again(ask, server, book):
    ask()
    book.write_bytes(book.read_text("utf-8").replace("Mr. ", "Mr.\n").replace("\n", "\r\n").encode("utf-16"))
    assert (ask().usage.cache_hits, len(server.calls)) == (3, 3)


def test_an_export_replays_offline_in_a_new_cache_after_the_weights_change(extract, cli, server, tmp_path, monkeypatch):
    extract("--method", "llm-e2e")
    extract()
    published = (tmp_path / "out" / "mentions.csv").read_bytes()
    assert "3 replies" in cli("cache", "export", tmp_path / "replies.jsonl", "--result", tmp_path / "out").text

    monkeypatch.setenv("LLMNET_CACHE", str(tmp_path / "readers"))
    monkeypatch.setattr(cascade, "candidates", lambda document, **options: ())
    server.calls.clear()
    missing = extract("--offline")
    assert missing.status == 3 and "no reply to 3 requests" in missing.text
    assert "imported 3 replies" in cli("cache", "import", tmp_path / "replies.jsonl").text
    assert (extract("--offline").status, server.calls) == (0, [])
    assert (tmp_path / "out" / "mentions.csv").read_bytes() == published


def test_an_import_never_costs_the_readers_own_replies(ask, cli, server, tmp_path):
    server.answer = lambda call: {"characters": []}
    ask(cache=tmp_path / "theirs")
    cli("cache", "export", tmp_path / "theirs.jsonl", "--cache", tmp_path / "theirs")
    server.answer = by_titles
    mine = ask().annotations
    assert "Kept your own answers to 3 requests" in cli("cache", "import", tmp_path / "theirs.jsonl").text
    assert ask().annotations == mine


def test_a_format_1_export_still_replays(cli, plain_cascade):
    assert cli("cache", "import", FORMAT_1 / "replies.jsonl").status == 0
    document = parse_text((FORMAT_1 / "story.txt").read_text(encoding="utf-8"))
    mentions = annotate(document, llm=LLMSettings(model=MODEL, prompts=FORMAT_1, offline=True)).annotations.mentions
    found = [(document.phrase(mention.start, mention.end), mention.chain) for mention in mentions]
    assert found == [("Mrs. Ashby", 0), ("Mr. Orde", 1), ("she", 0), ("him", 1)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"kind": "llmnet cache", "format": 2}\n', "newer llmnet"),
        (b"", "is empty"),
        (b"Chapter 1\n", "line 1"),
        (b"\x89PNG\xff\x00", "not a text file"),
        (b"[1]\n", "line 1"),
        (b'{"custom_id": "mine"}', "not one of llmnet's"),
    ],
)
def test_a_file_that_is_no_export_is_refused(cli, tmp_path, content, message):
    (tmp_path / "file").write_bytes(content)
    run = cli("cache", "import", tmp_path / "file")
    assert run.status == 1 and message in run.text


def test_an_export_overwrites_no_other_file(cli, book):
    before = book.read_bytes()
    assert (cli("cache", "export", book).status, book.read_bytes()) == (2, before)


def test_show_and_clear(ask, cli):
    ask(price=(10, 50))
    ask(model="openai/other")
    assert "openai/other 3 300 60 unknown openai/scripted 3 300 60 $0.0060" in cli("cache").text
    assert cli("cache", "clear").status == cli("cache", "clear", input="n\n").status == 1
    assert "Deleted 3 replies" in cli("cache", "clear", "--model", "openai/other", "--yes").text
    assert ask(offline=True).usage.cache_hits == 3
    cli("cache", "clear", input="y\n")
    with pytest.raises(IncompleteError):
        ask(offline=True)


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_pickle_in_the_cache_is_never_loaded(ask, cli, server, tmp_path):
    ask()
    with sqlite3.connect(tmp_path / "cache" / "replies" / "cache.db") as database:
        pickled = pickle.dumps(Touch(tmp_path / "loaded"))
        database.execute("UPDATE Cache SET mode = 4, value = ? WHERE key != 'format'", (pickled,))
        database.execute("INSERT INTO Cache (key, raw, mode, value) VALUES (?, 0, 4, ?)", (pickled, pickled))
    assert cli("cache").status == 0
    assert (ask().annotations.gaps, len(server.calls)) == ((), 6)
    assert not (tmp_path / "loaded").exists()


def test_a_damaged_or_newer_cache_is_named(tmp_path):
    with ReplyCache(tmp_path) as cache:
        assert cache._entries.eviction_policy == "none"
        cache._entries.set("format", "2")
    with pytest.raises(LlmnetError, match="newer llmnet"):
        ReplyCache(tmp_path)
    (tmp_path / "replies" / "cache.db").write_bytes(b"no database" * 100)
    with pytest.raises(LlmnetError, match="cannot be used"):
        ReplyCache(tmp_path)


def test_processes_that_write_together_lose_nothing(tmp_path):
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        list(pool.map(fill_cache, [tmp_path] * 3, "abc"))
    with ReplyCache(tmp_path) as cache:
        assert len(cache.keys()) == 300
        assert cache.get("b7") == Reply(model="b", status="answered", content="7")


def test_a_killed_run_loses_no_stored_reply_and_a_cached_one_imports_no_client(server, book, tmp_path):
    third, killed = threading.Event(), threading.Event()

    def answer(call):
        if "day 3" in call.passage:
            third.set()
            killed.wait(120)
        return by_titles(call)

    server.answer = answer
    options = ["extract", book, "-o", tmp_path / "out", *server.options, "--method", "llm-e2e", "--concurrency", "1"]
    with subprocess.Popen([sys.executable, "-m", "llmnet", *options]) as process:
        assert third.wait(120)
        process.kill()
    killed.set()
    assert len(list(ReplyCache().replies())) == 2
    llm = LLMSettings(model=MODEL, api_base=server.url)
    assert annotate(read_book(book), method="llm-e2e", llm=llm).usage.requests == 1

    cached = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "llmnet", *options], capture_output=True, text=True
    )
    assert (cached.returncode, len(server.calls)) == (0, 4) and "3 cache hits" in cached.stdout
    assert "litellm" not in cached.stderr and "instructor" not in cached.stderr


def test_an_export_is_never_replaced_by_one_that_lacks_its_answers(ask, cli, tmp_path):
    export = tmp_path / "replies.jsonl"
    ask()
    ask(cache=tmp_path / "other", temperature=1)
    ReplyCache(tmp_path / "empty").__exit__()
    assert cli("cache", "export", export).status == 0
    before = export.read_bytes()
    for folder in ("typo", "empty", "other"):
        run = cli("cache", "export", export, "--cache", tmp_path / folder)
        assert run.status and "--cache" in run.text and export.read_bytes() == before
    assert not (tmp_path / "typo").exists()
    assert cli("cache", "export", tmp_path / "new.jsonl", "--cache", tmp_path / "empty").status == 1
    ask(temperature=1)
    assert "Wrote 6 replies" in cli("cache", "export", export).text
