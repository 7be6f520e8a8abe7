"""The benchmarks' plumbing, against a scripted server."""

import json

import pytest
from support_evaluation import llmnet, rows, scores
from support_llm import MODEL, Server, batch_results, by_titles, error

from llmnet.annotations import Annotations

pytestmark = pytest.mark.usefixtures("no_plots")


def test_models_are_compared_with_the_cascade_and_paid_for_once(tiny, tmp_path):
    with Server() as server:
        run = ("bench", "litbank", "--data", tiny, *server.options, "--price", 1000, 1000, "-o", tmp_path / "out")
        assert "This run: 6 requests" in llmnet(*run)
        assert "This run: 0 requests" in llmnet(*run)
    assert sorted(call.kind for call in server.calls) == ["e2e", "e2e", "inline", "inline", "marked", "marked"]
    found = scores(tmp_path / "out")
    assert list(found) == ["cascade", *(f"{name} {MODEL}" for name in ("llm-coref", "llm-coref-marked", "llm-e2e"))]
    assert found[f"llm-e2e {MODEL}"]["768_ferry"] == dict.fromkeys(found[f"llm-e2e {MODEL}"]["768_ferry"], 100)
    assert "name_F1" not in found[f"llm-e2e {MODEL}"]["768_ferry"]
    cost = rows(tmp_path / "out" / "costs.csv")[1]
    assert [float(cost[column]) for column in ("tokens", "cost", "paid_now")] == [240, 0.24, 0]


def test_each_model_is_a_system_and_any_can_be_the_baseline(tiny, tmp_path):
    with Server() as server:
        run = ("bench", "litbank", "--data", tiny, *server.options, "--model", "openai/other", "--system", "llm-e2e")
        llmnet(*run, "--baseline", "llm-e2e openai/other", "-o", tmp_path / "out")
    assert [call.body["model"] for call in server.calls] == ["scripted", "scripted", "other", "other"]
    pairs = {(row["system"], row["baseline"]) for row in rows(tmp_path / "out" / "differences.csv")}
    assert pairs == {(f"llm-e2e {MODEL}", "llm-e2e openai/other")}


def test_an_edited_prompt_pays_for_itself_alone(tiny, tmp_path):
    llmnet("prompts", "copy", tmp_path / "mine")
    (edited,) = (tmp_path / "mine").glob("*e2e*")
    edited.write_text("Take care.\n" + edited.read_text(encoding="utf-8"), encoding="utf-8")
    with Server() as server:
        run = ("bench", "litbank", "--data", tiny, *server.options, "--system", "llm-e2e,llm-coref")
        llmnet(*run, "-o", tmp_path / "before")
        output = llmnet(*run, "--prompts", tmp_path / "mine", "--against", tmp_path / "before")
        assert "from the earlier run" in output
        llmnet(*run, "--prompts", "builtin", "--prompts", tmp_path / "mine", "-o", tmp_path / "both")
    assert [call.kind for call in server.calls[4:]] == ["e2e", "e2e"]
    assert len(scores(tmp_path / "both")) == 4


def test_a_dry_run_and_a_batch_file_cover_all_systems(tiny, tmp_path):
    with Server() as server:
        run = ("bench", "litbank", "--data", tiny, *server.options, "--system", "llm-e2e,llm-coref", "--memorisation")
        run += ("-o", tmp_path / "out")
        assert "8 requests" in llmnet(*run, "--dry-run")
        llmnet(*run, "--batch", tmp_path / "batch.jsonl", status=3)
        assert not (tmp_path / "out").exists()
        results = list(batch_results(tmp_path / "batch.jsonl"))
        (tmp_path / "results.jsonl").write_text("".join(results), encoding="utf-8")
        llmnet("cache", "import", tmp_path / "results.jsonl")
        llmnet(*run, "--offline")
    assert (len(results), len(server.calls), len(scores(tmp_path / "out"))) == (8, 0, 4)


def test_a_budget_stops_the_run_without_scores(tiny, tmp_path):
    with Server() as server:
        run = ("bench", "litbank", "--data", tiny, *server.options, "--system", "llm-e2e", "--price", 1000, 1000)
        llmnet(*run, "--max-cost", 0.01, "-o", tmp_path / "out", status=3)
    assert server.calls == []
    assert not (tmp_path / "out").exists()


def test_an_invalid_reply_fails_its_excerpt_and_a_wrong_key_the_run(tiny, tmp_path):
    run = ("bench", "litbank", "--data", tiny, "--system", "llm-e2e")
    with Server(lambda call: "Sorry." if "ferry" in call.passage else by_titles(call)) as server:
        assert "scores 0 on 768_ferry" in llmnet(*run, *server.options, "-o", tmp_path / "out", status=3)
    assert rows(tmp_path / "out" / "costs.csv")[0]["failed_passages"] == "1"
    with Server(lambda call: error(401)) as server:
        assert "scores 0" not in llmnet(*run, *server.options, status=1)


@pytest.mark.parametrize(
    ("choice", "documents"),
    [
        (("--limit", 1), ["36_mill"]),
        (("--document", "Ferry"), ["768_ferry"]),
        (("--document", "768,mil", "--limit", 5), ["36_mill", "768_ferry"]),
    ],
)
def test_only_the_chosen_documents_are_paid_for(tiny, tmp_path, choice, documents):
    with Server() as server:
        run = ("bench", "litbank", "--data", tiny, *server.options, "--system", "llm-e2e")
        llmnet(*run, *choice, "-o", tmp_path / "out")
        assert "choose from 36_mill, 768_ferry" in llmnet(*run, "--document", "Emma", status=2)
    assert (list(scores(tmp_path / "out")[f"llm-e2e {MODEL}"]), len(server.calls)) == (documents, len(documents))


def test_an_error_comes_with_its_passage_and_the_raw_replies(tiny, tmp_path):
    out = tmp_path / "out"
    with Server(lambda call: by_titles(call) if call.body["messages"][1:] else "```Sorry.") as server:
        run = ("bench", "litbank", "--data", tiny, *server.options, "--system", "llm-e2e", "-o", out)
        llmnet(*run)
        paid = (out / "replies.jsonl").read_text(encoding="utf-8")
        llmnet(*run, "--offline")
    assert (out / "replies.jsonl").read_text(encoding="utf-8") == paid
    (missed,) = (row for row in rows(out / "errors.csv") if row["kind"] == "missed character")
    assert missed["what"] == "Clara" and "who was ill . Clara read it aloud" in missed["passage"]
    line = json.loads(paid.splitlines()[int(missed["reply"]) - 1])
    assert line["document"] == "36_mill" and line["prompt"] in {call.prompt for call in server.calls}
    assert line["replies"][0] == "```Sorry." and "Mr. Garrow" in line["replies"][1]
    page = (out / "errors.md").read_text(encoding="utf-8")
    assert "Clara read it aloud" in page and "````\n```Sorry.\n````" in page


def test_the_spatial_benchmark_lists_the_errors_of_the_chosen_pairs(data, tmp_path):
    with Server() as server:
        llmnet("bench", "spatial", "--data", data, *server.options, "--limit", 6, "-o", tmp_path / "out")
    replies = (tmp_path / "out" / "replies.jsonl").read_text(encoding="utf-8").splitlines()
    errors = rows(tmp_path / "out" / "errors.csv")
    assert errors and len(replies) == len(server.calls) == 6
    for row in errors:
        assert json.loads(replies[int(row["reply"]) - 1])["document"] == row["document"]
        assert row["place"] in row["passage"] and row["gold"] != row["predicted"]


@pytest.mark.parametrize(("benchmark", "name"), [("pdnc", "alice"), ("cast", "")])
def test_a_whole_novel_benchmark_reads_the_chosen_novels_alone(data, tmp_path, benchmark, name):
    (tmp_path / "own.py").write_text("from llmnet.annotations import Annotations as A\nnone = lambda d: A()", "utf-8")
    choice = ("--document", name) if name else ("--limit", 1)
    run = ("bench", benchmark, "--data", data, "--extractor", f"{tmp_path / 'own.py'}:none", "-o", tmp_path / "out")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("llmnet.cascade.annotate", lambda document, **options: Annotations())
        llmnet(*run, *choice)
    assert len(scores(tmp_path / "out")["own:none"]) == 1
    assert all(row["passage"] for row in rows(tmp_path / "out" / ("errors.csv" if name else "faults.csv")))
