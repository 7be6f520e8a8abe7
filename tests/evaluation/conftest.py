import pytest
from support_evaluation import write_litbank

from llmnet.datasets.litbank_gold import load_gold


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test here can reach the real data hosts or the user's cache: an empty folder stands in for the host."""
    monkeypatch.setenv("LLMNET_DATA_MIRROR", (tmp_path / "no-mirror").as_uri())
    monkeypatch.setenv("LLMNET_DOWNLOADS", str(tmp_path / "downloads"))
    monkeypatch.setenv("LLMNET_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def tiny(tmp_path):
    return write_litbank(tmp_path / "data")


@pytest.fixture
def mill(tiny):
    return load_gold(tiny / "litbank", "dev")[0]


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing takes most of a small run's time, and has tests of its own."""
    monkeypatch.setattr("llmnet.evaluation.plots.draw", lambda comparison: {})
