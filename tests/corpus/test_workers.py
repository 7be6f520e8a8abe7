"""Real worker processes. To kill one at a known moment, a scripted server holds its request."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from support_core import refusal, run, table
from support_corpus import start, statuses, wait_until, write_books
from support_llm import MODEL, Server, batch_results, by_titles, completion, error

import llmnet
from llmnet.corpus.job import Job, run_job
from llmnet.llm.settings import LLMSettings
from llmnet.options import BuildOptions

pytestmark = pytest.mark.filterwarnings("ignore::llmnet.Notice")


@pytest.fixture
def shelf(tmp_path):
    return write_books(tmp_path / "shelf", "a.txt", "b.txt", "c.txt")


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def command(shelf, server, tmp_path):
    """Each book takes one request."""
    options = ["--method", "llm-e2e", "--no-places", "--cache", tmp_path / "cache", "--price", 1, 1]
    return ["extract", shelf, "-o", tmp_path / "out", *server.options, *options]


@pytest.fixture
def second_request_held(server):
    """Gives an event that is set once the server's second request has come. That one gets no answer."""
    arrived, over = threading.Event(), threading.Event()

    def answer(call):
        if server.calls[1:2] == [call]:
            arrived.set()
            over.wait()
        return by_titles(call)

    server.answer = answer
    yield arrived
    over.set()


def waiting_for(server, processes):
    """The one of some processes whose request is being held."""

    def is_connected(process):
        return any(c.status == "ESTABLISHED" and c.raddr.port == server.server_port for c in process.net_connections())

    (process,) = filter(is_connected, processes)
    return process


def test_only_what_changed_is_done_again(shelf, tmp_path):
    out = tmp_path / "out"

    def work(**options):
        return [book.work for book in llmnet.extract_corpus(shelf, out, jobs=1, **options).books]

    (shelf / "empty.txt").touch()
    outcome = run("extract", shelf, "-o", out, "--jobs", 2)
    assert outcome.exit_code == 3
    assert "3 extracted, 1 failed" in outcome.stdout and "empty.txt" in outcome.stderr
    (shelf / "empty.txt").unlink()
    assert work() == ["skipped"] * 3

    (shelf / "a.txt").write_bytes((shelf / "a.txt").read_bytes() + b"\nThat was all.\n")
    (out / "books" / "b" / "edges.csv").unlink()
    assert work() == ["extracted", "rebuilt", "skipped"]
    (out / "books" / "c" / "annotations.json").write_bytes(b"{")
    assert work(window=5) == ["rebuilt", "rebuilt", "extracted"]
    assert work(window=5, coref=False) == ["extracted"] * 3


def test_a_script_needs_no_main_guard(tmp_path):
    write_books(tmp_path / "shelf", "a.txt")
    (tmp_path / "study.py").write_text(
        "import llmnet\nprint(llmnet.extract_corpus('shelf', 'out').complete)\n", "utf-8"
    )
    assert subprocess.check_output([sys.executable, "study.py"], cwd=tmp_path).strip() == b"True"


def test_a_dead_worker_costs_one_book(command, server, second_request_held, tmp_path):
    with start(*command, "--jobs", 1, "--threads", 1) as process:
        wait_until(second_request_held.is_set)
        worker = waiting_for(server, psutil.Process(process.pid).children())
        assert worker.environ()["OPENBLAS_NUM_THREADS"] == "1"
        worker.kill()
        assert "worker died" in process.communicate()[1]
    assert process.returncode == 3
    assert sorted(statuses(tmp_path / "out").values()) == ["complete", "complete", "failed"]


def test_a_killed_run_leaves_no_worker_and_resumes(command, server, second_request_held):
    with start(*command, "--jobs", 1) as process:
        wait_until(second_request_held.is_set)
        process.kill()
        process.communicate(timeout=60)  # returns once the worker, which shares the pipe, has ended too
    outcome = run(*command, "--jobs", 1)
    assert outcome.exit_code == 0, outcome.output
    assert "2 extracted, 1 already done" in outcome.stdout
    assert len(server.calls) == 4


@pytest.mark.skipif(os.name == "nt", reason="needs process groups")
def test_ctrl_c_ends_the_workers_in_one_line(command, second_request_held):
    with start(*command, "--jobs", 1, start_new_session=True) as process:
        wait_until(second_request_held.is_set)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1] == "llmnet: Interrupted. Run the same command to continue.\n"
    assert process.returncode == 130


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_worker_gets_no_jobs_through_standard_input(command, server, second_request_held):
    """On Windows, a thread that waits on a piped stdin blocks the first import of SciPy in any other thread."""
    with start(*command, "--jobs", 1, stdin=subprocess.DEVNULL) as process:
        wait_until(second_request_held.is_set)
        worker = waiting_for(server, psutil.Process(process.pid).children())
        stdin = Path(f"/proc/{worker.pid}/fd/0").readlink()
        process.kill()
    assert stdin == Path(os.devnull)


def test_a_failing_server_takes_nothing_from_the_tables(command, server, tmp_path):
    assert run(*command, "--jobs", 1).exit_code == 0
    before = table(tmp_path / "out" / "edges.csv")
    server.answer = lambda call: completion(None, refusal="No.")
    assert run(*command, "--jobs", 1, "--window", 20).exit_code == 3
    assert table(tmp_path / "out" / "edges.csv") == before != []


def test_one_estimate_and_one_batch_file_cover_all_books(command, server, tmp_path):
    estimate = run(*command, "--jobs", 1, "--dry-run")
    assert estimate.exit_code == 0 and "3 requests" in estimate.stdout
    assert not (tmp_path / "out").exists()

    batch = [*command, "--jobs", 2, "--batch", tmp_path / "requests.jsonl"]
    assert run(*batch).exit_code == 3
    assert set(statuses(tmp_path / "out").values()) == {"waiting"}
    (tmp_path / "results.jsonl").write_text("".join(batch_results(tmp_path / "requests.jsonl")), encoding="utf-8")
    assert run("cache", "import", tmp_path / "results.jsonl", "--cache", tmp_path / "cache").exit_code == 0
    assert run(*batch).exit_code == 0
    assert {row["book"] for row in table(tmp_path / "out" / "edges.csv")} == {"a", "b", "c"}
    assert not server.calls


def test_the_limits_hold_across_workers(command, server, tmp_path):
    """A reply costs $1.00 and may cost that much, so the budget pays for two in all, where it would for each worker."""
    server.delay = 0.3
    limits = ["--price", 0, 50_000, "--max-tokens", 20, "--max-cost", 2.5, "--concurrency", 1]
    outcome = run(*command, "--jobs", 2, *limits)
    assert outcome.exit_code == 3 and "--max-cost" in outcome.stderr
    assert (len(server.calls), server.most_at_once) == (2, 1)
    assert sorted(statuses(tmp_path / "out").values()) == ["complete", "complete", "waiting"]


def test_a_wrong_key_ends_the_whole_run(command, server):
    server.answer = lambda call: error(401, "Incorrect API key.")
    assert "key" in refusal(*command, "--jobs", 1)
    assert len(server.calls) == 1


def test_a_cluster_finishes_although_a_worker_is_killed(command, server, second_request_held, tmp_path):
    pytest.importorskip("distributed", reason="needs the extra `cluster`")
    scheduler_file = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def dask(*arguments):
            loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            line = [sys.executable, "-m", "dask", *arguments, *loopback, "--scheduler-file", str(scheduler_file)]
            process = stack.enter_context(subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return psutil.Process(process.pid)

        dask("scheduler", "--port", "0")
        workers = [dask("worker", "--no-nanny", "--nthreads", "1", "--local-directory", ".") for _ in range(2)]
        wait_until(lambda: scheduler_file.exists() and scheduler_file.read_bytes().rstrip().endswith(b"}"))
        address = json.loads(scheduler_file.read_bytes())["address"]
        process = stack.enter_context(start(*command, "--cluster", address, "--jobs", 1))
        stack.callback(process.kill)
        wait_until(second_request_held.is_set)
        waiting_for(server, workers).kill()
        output = process.communicate(timeout=240)
    assert process.returncode == 0, output
    assert statuses(tmp_path / "out") == dict.fromkeys("abc", "complete")
    assert len(server.calls) == 4


def test_a_cluster_that_is_not_there_is_named(shelf, tmp_path, monkeypatch):
    pytest.importorskip("distributed", reason="needs the extra `cluster`")
    monkeypatch.setattr("llmnet.corpus.cluster._CONNECT_SECONDS", 0.5)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        assert "No Dask scheduler" in refusal("extract", shelf, "-o", tmp_path / "out", "--cluster", address)


def test_a_worker_elsewhere_needs_the_files_and_a_cache_of_its_own(tmp_path, monkeypatch):
    monkeypatch.delenv("LLMNET_CACHE", raising=False)
    job = Job("a", "a.txt", tmp_path, BuildOptions(), extraction={"llm": LLMSettings(model=MODEL)}, host="elsewhere")
    with pytest.raises(llmnet.LlmnetError, match="shared file system"):
        run_job(job)
    (tmp_path / "corpus.json").touch()
    with pytest.raises(llmnet.LlmnetError, match="--cache"):
        run_job(job)
