import shutil

import pytest
from support_core import BOOK, by_rule

import llmnet


@pytest.fixture
def book(tmp_path):
    path = tmp_path / "letter.txt"
    path.write_text(BOOK, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def extracted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extracted")
    (folder / "letter.txt").write_text(BOOK, encoding="utf-8")
    llmnet.extract(folder / "letter.txt", folder / "out", method=by_rule)
    return folder / "out"


@pytest.fixture
def out(extracted, tmp_path):
    """An output folder of the tiny book, free to change."""
    return shutil.copytree(extracted, tmp_path / "out")
