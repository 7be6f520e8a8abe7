"""Corrections made in the browser, downloaded, and applied by `llmnet build`."""

from dataclasses import replace

import pytest
from support_report import TEXT, choose, find_names, make_book, type_in
from typer.testing import CliRunner

import llmnet
from llmnet.cli import app


@pytest.fixture
def folder(tmp_path):
    llmnet.extract(make_book(), tmp_path / "out", method=find_names)
    return tmp_path / "out"


def build(folder, corrections=None):
    if corrections is not None:
        (folder / "cast.yaml").write_text(corrections, encoding="utf-8")
    run = CliRunner().invoke(app, ["build", str(folder)])
    assert run.exit_code == 0, run.output
    return llmnet.load(folder)


def correct(page, name, button, value=None):
    type_in(page.get_by_role("searchbox"), name)
    page.keyboard.press("Enter")
    page.locator("summary").click()
    form = page.locator("form", has=page.get_by_role("button", name=button))
    if button == "Rename":
        type_in(form.locator("input"), value)
    elif value:
        values = form.locator("option").evaluate_all("options => options.map((option) => option.value)")
        choose(form.locator("select"), values.index(value))
    form.get_by_role("button").click()


def download_and_build(page, folder):
    page.locator("nav").get_by_role("link", name="Corrections").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download cast.yaml").click()
    download.value.save_as(folder / download.value.suggested_filename)
    return build(folder)


def owner(result, alias):
    return next((character for character in result.cast.characters if alias in character.aliases), None)


def test_build_applies_a_merge_a_rename_a_gender_and_a_drop(visit, folder):
    awkward = 'No: "Zoë" #1, [sic] \\ 🙂'
    page = visit(folder)
    correct(page, "Miss Grey", "Merge", "agnes")
    correct(page, "Zoë", "Rename", awkward)
    correct(page, "Basil", "Set", "female")
    correct(page, "Hartfield", "Drop")
    assert "Hartfield is to be dropped" in page.locator("#pending").inner_text()
    result = download_and_build(page, folder)
    assert set(owner(result, "Agnes").aliases) == {"Agnes", "Miss Grey"}
    assert owner(result, "Zoë").name == awkward
    assert owner(result, "Basil").gender == "female"
    assert owner(result, "Hartfield") is None
    page.reload()
    assert awkward in page.locator("#cast").inner_text()


@pytest.mark.filterwarnings("ignore::llmnet.Notice")
def test_corrections_already_made_are_kept(visit, folder):
    before = build(
        folder,
        f"""
merge: [[Agnes, Miss Grey]]
split: [[Basil, Dunstan]]
rename: {{Nan: "Nan: the cook"}}
gender: {{Basil: male}}
narrator: {{1-2: Agnes, 3: Nan}}
text: {llmnet.load(folder).text_hash}
mentions: {{{TEXT.index("Basil")}: Dunstan, {TEXT.index("Zoë")}: null}}
places: {{rename: {{the mill: "Grey's: mill"}}, setting: {{the orchard: outdoor}}, drop: [the road]}}
""",
    ).corrections
    page = visit(folder)
    assert "3 corrections had no effect" in page.locator("header").inner_text()
    correct(page, "Hartfield", "Drop")
    after = download_and_build(page, folder).corrections
    assert after == replace(before, people=replace(before.people, drop=("Hartfield",)))


def test_a_new_correction_overrules_the_old_ones_that_it_contradicts(visit, folder):
    build(folder, "split: [[agnes, Nan, Basil]]\nrename: {zoë: Zed, Agnes: Aggie}\ngender: {Zed: male}")
    page = visit(folder)
    correct(page, "Zed", "Rename", "Zoe Hill")
    correct(page, "Nan", "Rename", "Agnes Grey")
    correct(page, "Nan", "Merge", "miss-grey")
    correct(page, "Miss Grey", "Merge", "aggie")
    result = download_and_build(page, folder)
    assert (owner(result, "Zoë").name, owner(result, "Zoë").gender) == ("Zoe Hill", "male")
    assert set(owner(result, "Agnes").aliases) == {"Agnes", "Nan", "Miss Grey"}
    assert owner(result, "Agnes").name == "Agnes Grey"
    assert result.corrections.people.split == (("agnes", "Basil"), ("Nan", "Basil"))


def test_a_dropped_name_given_to_someone_else_still_drops_its_first_bearer(visit, folder):
    before = build(folder, "drop: [Hartfield]\nrename: {Basil: Hartfield}")
    assert download_and_build(visit(folder), folder).corrections == before.corrections


def test_a_change_can_be_undone_and_leaving_with_one_asks_first(visit, folder):
    page = visit(folder)
    correct(page, "Basil", "Drop")
    correct(page, "Hartfield", "Drop")
    page.locator("nav").get_by_role("link", name="Corrections (2)").click()
    page.get_by_role("button", name="Undo: Basil").click()
    with page.expect_event("dialog") as dialog:
        page.evaluate("setTimeout(() => location.reload())")
    dialog.value.dismiss()
    assert download_and_build(page, folder).corrections.people.drop == ("Hartfield",)
