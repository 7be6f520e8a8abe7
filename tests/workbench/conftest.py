import shutil

import pytest
from support_workbench import COMMENTED, make_folder


@pytest.fixture(scope="session")
def story(tmp_path_factory):
    folder = make_folder(tmp_path_factory.mktemp("story") / "out")
    (folder / "cast.yaml").write_text(COMMENTED, encoding="utf-8")
    return folder


@pytest.fixture
def folder(story, tmp_path):
    return shutil.copytree(story, tmp_path / "out")
