import json

import pytest
from support_llm import MODEL, Http, batch_results, by_titles, completion, error


@pytest.fixture
def requests(tmp_path):
    return tmp_path / "requests.jsonl"


@pytest.fixture
def answer_batch(cli, requests, tmp_path):
    """Answers the batch file, in reverse order, and imports the results."""

    def answer_batch(answer=by_titles, more=""):
        lines = reversed(list(batch_results(requests, answer)))
        (tmp_path / "results.jsonl").write_text("".join(lines) + more, encoding="utf-8")
        return cli("cache", "import", tmp_path / "results.jsonl")

    return answer_batch


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def chapter_two(reply):
    return lambda call: reply if "day 2" in call.passage else by_titles(call)


@pytest.mark.parametrize("method", ["llm-coref", "llm-e2e"])
def test_a_batch_gives_what_live_requests_give(extract, answer_batch, requests, server, tmp_path, method):
    options = ("--method", method, "--batch", requests)
    run = extract(*options)
    assert (run.status, server.calls) == (3, []) and "llmnet cache import" in run.text
    assert not (tmp_path / "out").exists()
    written = lines(requests)
    assert len({line["custom_id"] for line in written}) == 3 and len(written[0]["custom_id"]) <= 64
    assert (written[0]["method"], written[0]["url"]) == ("POST", "/v1/chat/completions")
    assert set(written[0]["body"]) == {"model", "messages", "response_format", "max_completion_tokens"}
    assert written[0]["body"]["model"] == "scripted"

    assert "imported 3 replies" in answer_batch().text
    assert "imported 0 replies; 3 already there" in answer_batch().text
    assert (extract(*options).status, server.calls) == (0, [])
    batched = (tmp_path / "out" / "annotations.json").read_bytes()
    extract("--method", method, "--cache", tmp_path / "live")
    assert (tmp_path / "out" / "annotations.json").read_bytes() == batched


@pytest.mark.parametrize(
    ("reply", "next_round"),
    [(error(500), 1), ("invalid", 1), (completion("{", "length"), 2), (error(400, code="context_length_exceeded"), 2)],
)
def test_what_failed_makes_the_next_round(extract, answer_batch, requests, server, reply, next_round):
    extract("--batch", requests)
    assert answer_batch(chapter_two(reply)).status == 0
    assert (extract("--batch", requests).status, len(lines(requests))) == (3, next_round)
    answer_batch()
    assert (extract("--batch", requests).status, server.calls) == (0, [])


def test_expired_and_torn_lines_spoil_no_other(extract, answer_batch, requests):
    extract("--batch", requests)
    expired = {"custom_id": lines(requests)[0]["custom_id"], "response": None, "error": {"code": "batch_expired"}}
    run = answer_batch(more=json.dumps(expired) + '\n{"custom_id": "llm')
    assert run.status == 0 and "1 request failed" in run.text and "line 5" in run.text
    assert extract("--batch", requests).status == 0


def test_a_refusal_gives_a_result_with_a_gap_and_offers_another_try(extract, answer_batch, requests, tmp_path):
    extract("--batch", requests)
    answer_batch(chapter_two(completion(None, "content_filter")))
    run = extract("--batch", requests)
    assert (run.status, len(lines(requests))) == (3, 1) and "Not covered: chapter 2" in run.text
    assert (tmp_path / "out" / "edges.csv").exists()
    answer_batch()
    assert extract("--batch", requests).status == 0


def test_the_file_of_requests_is_not_taken_for_results(extract, cli, requests):
    extract("--batch", requests)
    run = cli("cache", "import", requests)
    assert run.status == 1 and "a request, not a result" in run.text


def test_a_batch_overwrites_neither_results_nor_the_book(extract, answer_batch, requests, book, tmp_path):
    extract("--batch", requests)
    answer_batch()
    for path in (book, tmp_path / "results.jsonl"):
        before = path.read_bytes()
        assert extract("--batch", path, "--prompt", "inline").status in (1, 2)
        assert path.read_bytes() == before


def signed(model):
    return lambda call: Http(200, completion(by_titles(call)).body | {"model": model})


@pytest.mark.parametrize("elsewhere", [False, True], ids=["same cache", "another cache"])
def test_clear_finds_a_models_replies_from_a_batch(extract, cli, answer_batch, requests, tmp_path, elsewhere):
    extract("--batch", requests, *(["--cache", tmp_path / "elsewhere"] if elsewhere else []))
    answer_batch(signed("scripted-2026-08-06"))
    assert extract("--offline").status == 0
    extract("--model", "openai/scripted-mini")
    assert "Deleted 3 replies" in cli("cache", "clear", "--model", MODEL, "--yes").text
    assert (extract("--offline").status, extract("--model", "openai/scripted-mini", "--offline").status) == (3, 0)


@pytest.mark.parametrize("elsewhere", [False, True], ids=["same cache", "another cache"])
def test_another_models_results_are_not_credited_to_this_one(extract, cli, answer_batch, requests, tmp_path, elsewhere):
    extract("--batch", requests, *(["--cache", tmp_path / "elsewhere"] if elsewhere else []))
    assert elsewhere != ("but scripted-mini answered" in answer_batch(signed("scripted-mini")).text)
    run = extract("--batch", requests)
    assert run.status == 1 and "came from scripted-mini" in run.text and not (tmp_path / "out").exists()
    assert cli("cache", "rename", "typo", MODEL).status == 2
    assert "Credited 3 replies" in cli("cache", "rename", "scripted-mini", MODEL).text
    assert extract("--batch", requests).status == 0
