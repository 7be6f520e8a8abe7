import shutil

import pytest

from llmnet.output.report import write_report
from llmnet.result import Result

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a result's report, or a folder's. The test fails on any console message and any further request."""
    faults, pages = [], []

    def open_report(source, **options):
        path = (tmp_path if isinstance(source, Result) else source) / "report.html"
        if isinstance(source, Result):
            write_report(source, path)
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 850}} | options)
        pages.append(page)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        assert faults == []
        page.wait_for_selector("[data-ready]")
        return page

    yield open_report
    for page in pages:
        page.close()
    assert faults == []
