import errno
import json
import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from support_core import BOOK, as_graphs, by_rule, contents, refusal, run, table

import llmnet
from llmnet.output import files
from llmnet.output.folder import finish_move

FORMAT_1 = Path(__file__).parent / "format-1"
KILLED_AT_STEP = """
import os, sys
from pathlib import Path
from llmnet.output.folder import replacing

steps = int(sys.argv[2])

def count_down(event, arguments):
    global steps
    if event in ("open", "os.rename", "os.remove", "os.rmdir", "os.mkdir") and (steps := steps - 1) < 0:
        os._exit(9)

sys.addaudithook(count_down)
with replacing(Path(sys.argv[1])) as draft:
    for name in ("cast.yaml", "edges.csv", "run.json", "text.txt"):
        (draft / name).write_bytes(b"new")
os._exit(0)
"""


def visible(folder):
    return {name: content for name, content in contents(folder).items() if not name.startswith(".")}


@pytest.mark.parametrize("exists", [True, False])
def test_a_kill_at_any_step_leaves_the_old_result_or_the_new(tmp_path, exists):
    own = {"cast.yaml": b"mine", "notes.txt": b"mine"} if exists else {}
    old = dict.fromkeys(["edges.csv", "run.json", "text.txt"], b"old") | own if exists else {}
    new = dict.fromkeys(["cast.yaml", "edges.csv", "run.json", "text.txt"], b"new") | own
    seen = []
    for step in count():
        folder = tmp_path / str(step) / "out"
        for name, content in old.items():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        status = subprocess.run([sys.executable, "-c", KILLED_AT_STEP, folder, str(step)]).returncode
        assert status in (0, 9)
        assert own.items() <= visible(folder).items()
        assert visible(folder) in (old, new) or not (folder / "run.json").exists()
        finish_move(folder)
        assert visible(folder) in (old, new)
        assert folder.exists() == bool(visible(folder))
        seen.append(visible(folder) == new)
        if status == 0:
            break
    assert seen == sorted(seen)
    assert seen[-1] and not seen[0]


def test_the_next_run_clears_what_a_killed_one_left(tmp_path, book):
    for _ in range(2):
        subprocess.run([sys.executable, "-c", KILLED_AT_STEP, tmp_path / "out", "4"])
        assert list(tmp_path.rglob(".*"))
        llmnet.extract(book, tmp_path / "out", method=by_rule)
        assert not list(tmp_path.rglob(".*"))


def test_a_full_disk_changes_nothing(out, monkeypatch):
    def fail(*arguments, **options):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = contents(out)
    monkeypatch.setattr(files, "write_report", fail)
    assert "No space left" in refusal("build", out, "--window", 5)
    assert contents(out) == before


def test_a_file_that_cannot_be_replaced_is_named_and_the_result_kept(out):
    (out / "edges.csv").unlink()
    (out / "edges.csv").mkdir()
    assert "edges.csv" in refusal("build", out, "--window", 5)
    (out / "edges.csv").rmdir()
    assert llmnet.load(out).options.window == 5
    assert table(out / "edges.csv")


def test_the_users_files_stay_through_build_and_extract(out, book):
    (out / "figures").mkdir()
    own = {"cast.yaml": b"drop: [Dr. Quill]", "notes.txt": b"notes", str(Path("figures/one.svg")): b"<svg/>"}
    for name, content in own.items():
        (out / name).write_bytes(content)
    llmnet.build(out)
    llmnet.extract(book, out, method=by_rule)
    assert own.items() <= contents(out).items()


@pytest.mark.parametrize("name", ["thesis.docx", "characters.csv", "run.json"])
def test_someone_elses_folder_is_refused(tmp_path, book, name):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs" / name).write_bytes(b"{}")
    assert f"such as {name}. Give -o a new or empty folder." in refusal("extract", book, "-o", tmp_path / "theirs")
    assert contents(tmp_path / "theirs") == {name: b"{}"}


def test_a_file_is_no_folder(book):
    for out in (book, book / "out"):
        assert "is not a folder" in refusal("extract", book, "-o", out)


def test_the_current_folder_may_be_empty_or_hold_just_the_book(tmp_path, book, extracted, monkeypatch):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    llmnet.extract(book, ".", method=by_rule)
    assert run("build", ".").exit_code == 0
    assert contents(Path()) == contents(extracted)
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    llmnet.extract(shutil.copy(book, "."), ".", method=by_rule)
    assert contents(Path()) == contents(extracted) | {book.name: book.read_bytes()}


def test_a_book_is_never_overwritten_by_its_own_result(tmp_path, book):
    assert "such as text.txt" in refusal("extract", book.rename(tmp_path / "text.txt"), "-o", tmp_path)


def test_build_gives_the_same_files_whatever_the_hash_seed_and_loads_no_model(out, extracted):
    script = "import sys, llmnet; llmnet.build(sys.argv[1]); print(*sys.modules)"
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        modules = subprocess.check_output([sys.executable, "-c", script, out], env=environment, text=True).split()
        assert not {"onnxruntime", "tokenizers", "torch", "litellm", "matplotlib"} & set(modules)
        assert contents(out) == contents(extracted)


@pytest.mark.parametrize("method", [by_rule, as_graphs])
def test_load_gives_back_what_extract_gave(tmp_path, book, method):
    first, second = llmnet.extract(book, tmp_path / "out", method=method, window=9), llmnet.load(tmp_path / "out")
    for name in ("annotations", "cast", "geography", "options", "run", "weights"):
        assert getattr(first, name) == getattr(second, name)
    assert first.document.layout == second.document.layout
    assert first.run == json.loads((tmp_path / "out" / "run.json").read_bytes())


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("text.txt", lambda content: b"Preface. " + content, "has changed"),
        ("text.txt", None, "is missing"),
        ("run.json", None, "is missing"),
        ("run.json", lambda content: b"[]", "is damaged"),
        ("run.json", lambda content: content.replace(b'"tokens"', b'"words"'), "is damaged"),
        ("run.json", lambda content: content.replace(b'"format": 1', b'"format": 2'), "Upgrade llmnet"),
        ("annotations.json", lambda content: content[:200], "is damaged"),
        ("annotations.json", lambda content: content.replace(b'"name",', b"", 1), "is damaged"),
        ("annotations.json", lambda content: content.replace(b'"format":1', b'"format":2'), "Upgrade llmnet"),
    ],
)
def test_a_damaged_or_newer_folder_is_explained(out, name, change, words):
    if change:
        (out / name).write_bytes(change((out / name).read_bytes()))
    else:
        (out / name).unlink()
    message = refusal("build", out)
    assert name in message
    assert words in message


def test_a_folder_checked_out_with_windows_line_ends_opens(out):
    expected = llmnet.load(out).weights
    for path in out.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert llmnet.load(out).weights == expected


@pytest.mark.filterwarnings("ignore::llmnet.Notice")
def test_a_stored_format_1_folder_still_opens(tmp_path):
    """The fixture stands for users' folders: never regenerate it."""
    out = shutil.copytree(FORMAT_1, tmp_path / "out")
    result = llmnet.build(out)
    assert (result.options.window, len(result.document.layout.chapters)) == (20, 3)
    assert {frozenset(c.aliases) for c in result.cast.characters} == {
        frozenset(names) for names in (["Miss Avery", "Mrs. Rudd"], ["Mr. Finch"], ["Zoë"])
    }
    assert {row["place"] for row in table(out / "placements.csv")} == {"thornby", "norwich"}
    assert all(row["speaker"] for row in table(out / "quotations.csv"))


def test_extract_mends_a_damaged_result_but_leaves_a_newer_one(out, book):
    (out / "run.json").write_bytes(b"")
    llmnet.extract(book, out, method=by_rule)
    (out / "run.json").write_bytes((out / "run.json").read_bytes().replace(b'"format": 1', b'"format": 2'))
    assert "Upgrade llmnet" in refusal("extract", book, "-o", out)


def test_an_unpacked_epub_is_no_corpus(tmp_path):
    (tmp_path / "book.epub" / "META-INF").mkdir(parents=True)
    (tmp_path / "book.epub" / "META-INF" / "container.xml").touch()
    (tmp_path / "book.epub" / "chapter1.xhtml").write_text(BOOK, encoding="utf-8")
    assert "is a broken EPUB" in refusal("extract", tmp_path / "book.epub", "-o", tmp_path / "out")


def test_python_callers_slips_are_explained(book):
    with pytest.raises(llmnet.UsageError, match="parse_text"):
        llmnet.extract(BOOK)
    with pytest.raises(llmnet.UsageError, match="threads"):
        llmnet.extract(book, threads=-1)
