"""The published replies still fit the prompts. They are model-labelled."""

from pathlib import Path

import pytest
from support_evaluation import llmnet, scores

REPLIES = Path(__file__).parents[2] / "benchmarks" / "replies"
MODEL = "openai/model-labelled"

pytestmark = pytest.mark.usefixtures("no_plots")


@pytest.fixture
def replay(data, tmp_path):
    def replay(file, *benchmark):
        cache = "--cache", tmp_path / "cache"
        llmnet("cache", "import", REPLIES / file, *cache)
        llmnet("bench", *benchmark, "--data", data, "--model", MODEL, "--offline", *cache, "-o", tmp_path / "out")
        return scores(tmp_path / "out")

    return replay


def test_an_excerpt_with_a_review_replays_under_every_prompt(replay):
    systems = "llm-coref", "llm-coref-marked", "llm-e2e"
    chosen = "--document", "clotelle", "--system", ",".join(systems)
    found = replay("litbank-test.jsonl", "litbank", "--split", "test", *chosen)
    for system in systems:
        (excerpt,) = found[f"{system} {MODEL}"].values()
        assert excerpt["F1_V"] > 50


def test_the_spatial_replies_replay(replay):
    found = replay("spatial-test.jsonl", "spatial", "--split", "test", "--limit", 20)[MODEL]
    assert sum(pair.get("validity", 0) for pair in found.values()) / 20 > 70
