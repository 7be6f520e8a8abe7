"""Changes are saved whole, can be undone, and overwrite nobody's."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support_core import as_graphs
from support_workbench import COMMENTED, STORY

import llmnet
from llmnet.errors import LlmnetError
from llmnet.text import parse_text
from llmnet.workbench.desk import Desk, StaleError
from llmnet.workbench.page_data import page_data

NAMES = st.sampled_from(["Miss Avery", "Mr. Finch", "Zoë", "Mrs. Rudd", "Dr. Quill", "Kitty"])
ENTRIES = st.one_of(
    st.tuples(st.just("merge"), st.lists(NAMES, min_size=2, max_size=2, unique=True)),
    st.tuples(st.just("drop"), NAMES),
    st.tuples(st.just("rename"), st.dictionaries(NAMES, st.sampled_from(["Ann", "No: #1"]), min_size=1, max_size=1)),
    st.tuples(st.just("gender"), st.dictionaries(NAMES, st.just("unknown"), min_size=1, max_size=1)),
    st.tuples(st.just("assign"), st.fixed_dictionaries({"from": NAMES, "chapters": st.just("2-3"), "to": NAMES})),
    st.tuples(st.just("speaker"), st.fixed_dictionaries({"at": st.just(STORY.index("Read it")), "to": NAMES})),
)


def open_desk(folder):
    return Desk(folder, lambda: None)


def change(desk, *entries):
    return desk.change(desk.version, "A change", entries)


def source(folder):
    return (folder / "cast.yaml").read_text(encoding="utf-8")


def type_at_end(folder, text):
    (folder / "cast.yaml").write_text(source(folder) + text, encoding="utf-8")


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(st.lists(ENTRIES, min_size=1, max_size=4))
def test_undo_restores_the_file_and_the_result_exactly_also_after_a_restart(story, tmp_path_factory, entries):
    folder = shutil.copytree(story, tmp_path_factory.mktemp("undo") / "out")
    desk, earlier = open_desk(folder), []
    for entry in entries:
        state = source(folder), page_data(desk)
        try:
            change(desk, entry)
            earlier.append(state)
        except LlmnetError:
            assert source(folder) == state[0]
        assert "# My notes" in source(folder) and "# so the letter says" in source(folder)
    desk = open_desk(folder)
    for state in reversed(earlier):
        desk.undo(desk.version)
        assert (source(folder), page_data(desk)) == state
    assert desk.undoable() is None


def test_a_change_from_a_stale_page_is_refused_but_a_new_comment_is_no_obstacle(folder):
    desk, other = open_desk(folder), open_desk(folder)
    stale = desk.version
    change(other, ("rename", {"Zoë": "Zoë Lark"}))
    with pytest.raises(StaleError):
        desk.change(stale, "Renamed", [("rename", {"Zoë": "Zoë Wren"})])
    type_at_end(folder, "# Typed meanwhile\n")
    change(desk, ("drop", "Kitty"))
    assert source(folder) == COMMENTED + "rename: {Zoë: Zoë Lark}\n# Typed meanwhile\ndrop: [Kitty]\n"


def test_an_editor_that_saves_while_a_change_is_worked_out_wins(folder, monkeypatch):
    desk = open_desk(folder)
    record = desk.history.record
    monkeypatch.setattr(desk.history, "record", lambda step: (record(step), type_at_end(folder, "drop: [Zoë]\n")))
    with pytest.raises(StaleError):
        change(desk, ("drop", "Kitty"))
    assert source(folder) == COMMENTED + "drop: [Zoë]\n"
    assert open_desk(folder).undoable() is None


def test_undo_keeps_what_was_typed_since_and_brings_back_what_the_step_replaced(folder):
    desk = open_desk(folder)
    change(desk, ("gender", {"Dr. Quill": "female"}))
    type_at_end(folder, "drop: [Zoë]  # mine\n")
    desk.refresh()
    desk.undo(desk.version)
    assert "drop: [Zoë]  # mine" in source(folder)
    assert ("zoe" in desk.result.characters, desk.result.characters["dr-quill"].gender) == (False, "male")


def test_a_file_with_a_mistake_is_named_and_left_alone_until_it_is_mended(folder):
    desk = open_desk(folder)
    type_at_end(folder, "merge: [[Zoë\n")
    broken = source(folder)
    with pytest.raises(LlmnetError, match=r"cast\.yaml, line"):
        change(desk, ("drop", "Kitty"))
    assert source(folder) == broken and "zoe" in desk.result.characters
    (folder / "cast.yaml").write_text(COMMENTED, encoding="utf-8")
    desk.refresh()
    assert desk.problem == ""


@pytest.mark.parametrize("survived", [0, 1, 2])
def test_a_kill_at_any_write_leaves_every_saved_change_and_its_undo(folder, monkeypatch, survived):
    desk = open_desk(folder)
    change(desk, ("drop", "Zoë"))
    saved, replace, moves = source(folder), Path.replace, iter(range(3))

    def dying(path, target):
        if next(moves) == survived:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(Path, "replace", dying)
        change(desk, ("drop", "Kitty"))
        raise KeyboardInterrupt
    assert source(folder) == saved + "drop: [Kitty]\n" * (survived == 2)
    desk = open_desk(folder)
    change(desk, ("drop", "Mrs. Rudd"))
    while desk.undoable():
        desk.undo(desk.version)
    assert source(folder) == COMMENTED


def test_new_options_from_a_build_are_taken_in(folder):
    desk = open_desk(folder)
    llmnet.build(folder, ties="conversation")
    desk.refresh()
    assert list(desk.result.weights) == [("miss-avery", "mr-finch")]


@pytest.mark.parametrize("name", ["Zoë", "Zoë Lark", f"Zoë@{STORY.index('Zoë')}"])
def test_a_dropped_character_is_listed_with_the_entry_to_remove(folder, name):
    desk = open_desk(folder)
    change(desk, ("rename", {"Zoë": "Zoë Lark"}), ("drop", name))
    assert [dropped["entries"] for dropped in page_data(desk)["dropped"]] == [[2]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_keeps_its_comments_and_line_ends(folder, encoding):
    typed = f"{COMMENTED}# Zoë".replace("\n", "\r\n")
    (folder / "cast.yaml").write_bytes(typed.encode(encoding))
    change(open_desk(folder), ("drop", "Zoë"))
    assert (folder / "cast.yaml").read_bytes().decode("utf-8-sig") == f"{typed}\r\ndrop: [Zoë]\r\n"


def test_a_step_of_format_1_is_undone_past_a_damaged_one(folder):
    (history := folder / ".llmnet-history").mkdir()
    (folder / "cast.yaml").write_bytes(b"drop: [Kitty]")
    (history / "000001.json").write_bytes(b'{"format": 1, "label": "Dropped", "before": "", "after": "drop: [Kitty]"}')
    (history / "000002.json").write_bytes(b'{"format": 1, "la')
    desk = open_desk(folder)
    assert (desk.undo(desk.version).label, source(folder)) == ("Dropped", "")


def test_a_result_of_llm_e2e_can_be_corrected(tmp_path):
    llmnet.extract(parse_text(STORY), tmp_path / "out", method=as_graphs)
    desk = open_desk(tmp_path / "out")
    change(desk, ("merge", ["Miss Avery", "Zoë"]))
    assert sorted(len(character["uses"]) for character in page_data(desk)["characters"]) == [1, 2]
