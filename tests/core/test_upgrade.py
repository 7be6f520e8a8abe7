"""Folders that earlier releases wrote."""

import json
import shutil
import warnings
from pathlib import Path

import pytest
from support_core import table

import llmnet

SAMPLE = Path(__file__).parent / "format-1-cascade"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(SAMPLE, tmp_path / "out"))


def built(folder):
    with warnings.catch_warnings(action="ignore"):
        return llmnet.build(folder)


def test_a_corrected_cascade_folder_keeps_its_corrections(folder):
    result = built(folder)
    by_alias = {alias: character for character in result.cast.characters for alias in character.aliases}
    assert result.run["unused_corrections"] == []
    assert by_alias["Martha"] is by_alias["Mrs. Harcourt"]
    assert by_alias["Ned Rudd"] is not by_alias["Captain Rudd"]
    assert (by_alias["Kitty"].name, by_alias["Miss Pell"].gender) == ("Kitty Lowe", "unknown")
    assert "Dr. Finch" not in by_alias
    assert 517 in [mention.start for mention in by_alias["Tom"].mentions]
    assert "The Gull" in [row["name"] for row in table(folder / "places.csv")]
    assert (folder / "cast.yaml").read_bytes() == (SAMPLE / "cast.yaml").read_bytes()


def test_build_says_once_how_an_upgrade_changed_the_main_cast(folder):
    (folder / "characters.csv").write_text(
        "id,name,aliases\npell,Miss Pell,Miss Pell|Kitty\ntom,Tom,Tom\navery,Tom Avery,Tom Avery\nx,Alas,Alas\n",
        encoding="utf-8",
    )
    (notice,) = built(folder).notices
    assert "llmnet 0.2.0" in notice
    assert "“Miss Pell” and “Kitty” are now apart" in notice
    assert "“Tom” and “Tom Avery” are now one person" in notice
    assert "“Alas” is gone" in notice
    assert built(folder).notices == []


def test_build_says_nothing_if_an_upgrade_changed_no_one(folder):
    built(folder)
    shutil.copy(SAMPLE / "run.json", folder)
    assert built(folder).notices == []


def test_the_first_cascades_chains_are_weak_though_its_folders_do_not_say_so(folder):
    stored = json.loads((folder / "annotations.json").read_bytes())
    del stored["weak_chains"]
    (folder / "annotations.json").write_text(json.dumps(stored), encoding="utf-8")
    assert built(folder).annotations.weak_chains
