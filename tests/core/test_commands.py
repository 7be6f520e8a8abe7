import json
import subprocess
import sys
from dataclasses import replace

import pytest
from support_core import BOOK, as_graphs, by_rule, contents, refusal, run, table

import llmnet
from llmnet import pipeline
from llmnet.annotations import Annotations, Gap
from llmnet.cli import COMMANDS


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "llmnet", "--help"]
    outcome = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in outcome.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "networkx", "pydantic", "rich", "yaml"}
    assert all(f"  {name} " in outcome.stdout for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    outcome = run(name, "--help")
    assert (outcome.exit_code, outcome.stdout.split()[:3]) == (0, ["Usage:", "llmnet", name])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--windw 3", "--window"),
        ("--window 0", "--window cannot be 0"),
        ("--unit words", "sentences"),
        ("--method hybrid", "--model"),
        ("--dry-run", "--model"),
        ("--jobs 2", "for a folder of books"),
        ("--places llm --no-places", "contradict"),
        ("--method llm-e2e --model openai/x --offline --ties conversation", "positions"),
    ],
)
def test_wrong_usage_is_one_line_and_status_2(tmp_path, book, options, words):
    assert words in refusal("extract", book, "-o", tmp_path / "out", *options.split(), status=2)
    assert not (tmp_path / "out").exists()


def test_a_missing_book_or_folder_is_one_line_and_status_1(tmp_path):
    assert "absent.txt" in refusal("extract", tmp_path / "absent.txt", "-o", tmp_path / "a" / "b")
    assert "llmnet extract" in refusal("build", tmp_path / "absent")
    assert "llmnet extract" in refusal("show", tmp_path, "Emma")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("error", "status"), [(RuntimeError, 1), (MemoryError, 1), (KeyboardInterrupt, 130)])
def test_an_unforeseen_error_shows_no_traceback_and_no_values(out, monkeypatch, error, status):
    def fail(folder):
        secret = "-".join(["sk", "12345"])
        raise error(secret)

    monkeypatch.setattr(pipeline, "read_stored", fail)
    assert "sk-12345" not in refusal("build", out, status=status)
    monkeypatch.setenv("LLMNET_DEBUG", "1")
    debugged = run("build", out).stderr
    assert "in fail" in debugged
    assert "sk-12345" not in debugged


def test_build_keeps_the_options_that_it_is_not_given(out):
    def built(*options):
        assert run("build", out, *options).exit_code == 0
        return {(row["source"], row["target"]): int(row["weight"]) for row in table(out / "edges.csv")}

    wide, narrow = built(), built("--unit", "sentences")
    assert narrow["mr-finch", "mrs-rudd"] == 1 < wide["mr-finch", "mrs-rudd"]
    assert built() == narrow
    assert built("--ties", "conversation") == {("miss-avery", "mr-finch"): 2}
    assert built("--ties", "cooccurrence") == narrow


def test_a_run_ends_with_the_main_characters_and_ties_as_plain_text(out):
    (out / "cast.yaml").write_text('rename: {Mr. Finch: "[/bold] :smile: \\e[2JFinch"}', encoding="utf-8")
    lines = run("build", out).stdout.splitlines()
    assert lines[0].startswith("letter: 3 chapters, 5 characters, ")
    assert lines[3].startswith("[/bold] :smile: [2JFinch  male")
    assert any("Miss Avery" in line and " – " in line for line in lines)


def test_a_text_without_characters_gives_empty_tables_and_says_so(tmp_path, book):
    with pytest.warns(llmnet.Notice, match="No characters were found"):
        llmnet.extract(book, tmp_path / "out", method=lambda document: Annotations())
    outcome = run("build", tmp_path / "out")
    assert (outcome.exit_code, outcome.stderr) == (0, "No characters were found, so the tables are empty.\n")
    assert (tmp_path / "out" / "characters.csv").read_text(encoding="utf-8-sig").startswith("id,name,")
    assert table(tmp_path / "out" / "characters.csv") == table(tmp_path / "out" / "edges.csv") == []


@pytest.mark.parametrize("method", [by_rule, lambda document: Annotations()])
def test_passages_not_covered_are_listed_with_status_3(tmp_path, book, method):
    gap = Gap(BOOK.index("Zoë"), BOOK.index("Chapter 3"), "coref", "the model refused")
    with pytest.warns(llmnet.Notice, match="incomplete"):
        llmnet.extract(book, tmp_path / "out", method=lambda document: replace(method(document), gaps=(gap,)))
    outcome = run("build", tmp_path / "out")
    assert outcome.exit_code == 3
    assert f"chapter 2, {gap.start}-{gap.end} (coref): the model refused" in outcome.stderr
    assert "No characters" not in outcome.output
    assert json.loads((tmp_path / "out" / "run.json").read_bytes())["not_covered"][0]["start"] == gap.start


def test_llm_e2e_adds_up_its_graphs_and_says_what_it_cannot_do(out, book):
    llmnet.extract(book, out, method=as_graphs, window=20)
    assert [(row["source"], row["weight"]) for row in table(out / "edges.csv")] == [
        ("miss-avery", "6"),
        ("mr-finch", "2"),
    ]
    assert {row["mentions"] for row in table(out / "characters.csv")} == {""}
    assert table(out / "mentions.csv") == table(out / "placements.csv") == []
    before = contents(out)
    for option in ("--window 32", "--unit sentences", "--window-rule renard", "--ties conversation"):
        assert f"{option} needs the positions of mentions" in refusal("build", out, *option.split(), status=2)
    assert "no positions" in run("build", out, "--window", 20).stdout
    assert contents(out) == before
    for names in (["Zoë"], ["Zoë", "Mr. Finch"]):
        shown = run("show", out, *names).stdout
        assert "no positions" in shown
        assert "\nChapter 2, " in shown
    assert "Places need positions" in refusal("show", out, "Zoë", "Norwich")


def test_the_bundled_model_reads_the_example(tmp_path, story):
    outcome = run("extract", story, "-o", tmp_path / "out")
    assert outcome.exit_code == 0, outcome.output
    assert "Harcourt" in outcome.stdout
    assert json.loads((tmp_path / "out" / "run.json").read_bytes())["method"] == "cascade"
    assert {row["kind"] for row in table(tmp_path / "out" / "mentions.csv")} >= {"name", "pronoun"}
    assert table(tmp_path / "out" / "placements.csv")
    assert run("extract", story, "-o", tmp_path / "out", "--no-coref", "--no-places").exit_code == 0
    assert {row["kind"] for row in table(tmp_path / "out" / "mentions.csv")} == {"name"}
    assert not table(tmp_path / "out" / "placements.csv")
