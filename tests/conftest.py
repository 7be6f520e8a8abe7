import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data():
    """The folder that holds litbank/, mobility-books/, pdnc/ and gutenberg/. reference/ lies beside it."""
    if not os.environ.get("LLMNET_DATA"):
        pytest.skip("needs outside data: set LLMNET_DATA")
    return Path(os.environ["LLMNET_DATA"]).resolve()


@pytest.fixture(scope="session")
def story():
    return ROOT / "examples" / "story.txt"


def pytest_sessionfinish(session):
    """Where everything is provided, a skip is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("LLMNET_NO_SKIPS") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LLMNET_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield
