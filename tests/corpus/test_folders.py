"""Finding, naming and combining books. The extractor is a rule, so these tests need no model and no worker."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support_core import BOOK, by_rule, contents, refusal, run, table
from support_corpus import statuses, write_books

import llmnet
from llmnet.corpus import resources
from llmnet.corpus.job import Job, needed, run_job
from llmnet.corpus.manifest import claimed
from llmnet.corpus.shelf import find_books, name_books
from llmnet.options import BuildOptions

pytestmark = pytest.mark.filterwarnings("ignore::llmnet.Notice")


@pytest.fixture
def shelf(tmp_path):
    return write_books(tmp_path / "shelf", "a/tale.txt", "b/tale.txt", "other.txt")


def extract(shelf, out, **options):
    return llmnet.extract_corpus(shelf, out, method=by_rule, **options)


def test_tables_hold_every_books_rows_with_its_metadata(shelf, tmp_path):
    sheet = shelf / "list.csv"
    sheet.write_text("file;gender;year\na/tale.txt;<b>F</b>;-44\nother;=1+1;1900\nlost.txt;M;1\n", encoding="utf-8")
    out = tmp_path / "out"
    corpus = extract(shelf, out, metadata=sheet, group_by="Gender")
    for name in ("characters", "edges", "places", "placements", "itineraries"):
        own = table(out / "books" / "a-tale" / f"{name}.csv")
        combined = [row for row in table(out / f"{name}.csv") if row["book"] == "a-tale"]
        assert own and combined == [{"book": "a-tale", **row, "book_gender": "<b>F</b>", "year": "-44"} for row in own]
    assert [row["book_gender"] for row in table(out / "books.csv")] == ["<b>F</b>", "", "'=1+1"]
    assert {row["group"] for row in table(out / "analyses.csv")} == {"(all books)", "<b>F</b>", "'=1+1", "(blank)"}
    assert corpus.notes == (
        "Line 4 of list.csv (lost.txt) matches no book.",
        "No row of the metadata matches 1 book: b/tale.txt.",
    )
    page = (out / "corpus.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;F" in page and "<b>F" not in page and "lost.txt" in page
    assert 'href="books/a-tale/report.html"' in page


def test_the_same_files_on_every_run(shelf, tmp_path):
    extract(shelf, tmp_path / "one")
    extract(shelf, tmp_path / "other")
    assert contents(tmp_path / "one") == contents(tmp_path / "other")


def test_output_inside_the_input_is_not_read_as_books(shelf):
    llmnet.extract(shelf / "other.txt", shelf / "single", method=by_rule)
    write_books(shelf, ".hidden/x.txt", "._other.txt", "README.md", "cover.jpg")
    for _ in range(2):
        corpus = extract(shelf, shelf / "out")
        assert [book.name for book in corpus.books] == ["a-tale", "b-tale", "other"]
    assert "README.md, cover.jpg" in corpus.notes[0]


def test_a_book_keeps_its_folder_and_corrections_as_the_shelf_changes(shelf, tmp_path):
    out = tmp_path / "out"
    extract(shelf, out)
    (out / "books" / "other" / "cast.yaml").write_text("rename: {Mr. Finch: Abel Finch}", encoding="utf-8")
    (shelf / "other.txt").rename(shelf / "b" / "other.txt")
    (shelf / "a" / "tale.txt").unlink()
    write_books(shelf, "Other.md")
    extract(shelf, out)
    assert list(statuses(out)) == ["Other-md", "other", "b-tale"]
    assert {row["book"] for row in table(out / "characters.csv") if row["name"] == "Abel Finch"} == {"other"}
    assert (out / "books" / "a-tale" / "cast.yaml").exists()


PATHS = st.lists(st.sampled_from(["a", "A", "a-a", "a-2", "a?", "a_"]), min_size=1, max_size=3).map("/".join)
SHELVES = st.lists(st.builds(str.__add__, PATHS, st.sampled_from([".txt", ".md"])), unique=True, max_size=8)


@given(SHELVES, SHELVES)
def test_names_never_collide_or_change(before, after):
    first = name_books(before, {})
    second = name_books(after, first)
    assert set(after) <= set(second)
    assert len({name.casefold() for name in second.values()}) == len(second)
    assert all(second[file] == first[file] for file in set(before) & set(after))


def test_a_bad_book_or_a_bug_stops_no_other(shelf, tmp_path):
    def fragile(document):
        if "fragile" in document.text:
            raise KeyError("sk-secret")
        return by_rule(document)

    (shelf / "scan.pdf").write_bytes(b"%PDF-1.4\n")
    (shelf / "fragile.txt").write_text("It was a fragile thing.", encoding="utf-8")
    with pytest.warns(llmnet.Notice, match="2 of 5 books"):
        corpus = llmnet.extract_corpus(shelf, tmp_path / "out", method=fragile)
    problems = {book.name: book.problem for book in corpus.books if book.status == "failed"}
    assert "PDF" in problems["scan"] and "KeyError" in problems["fragile"] and "secret" not in problems["fragile"]
    assert {row["book"] for row in table(tmp_path / "out" / "characters.csv")} == {"a-tale", "b-tale", "other"}


def test_mistakes_are_refused_before_any_work(shelf, tmp_path):
    out, sheet = tmp_path / "out", tmp_path / "sheet.csv"
    sheet.write_text("file,year\nother.txt,1900\n", encoding="utf-8")
    (tmp_path / "empty").mkdir()
    assert "holds no book" in refusal("extract", tmp_path / "empty", "-o", out)
    assert "--metadata" in refusal("extract", shelf, "-o", out, "--group-by", "year", status=2)
    assert "one of: year" in refusal("extract", shelf, "-o", out, "--metadata", sheet, "--group-by", "yr", status=2)
    assert "books themselves" in refusal("extract", shelf, "-o", shelf, status=2)
    assert not out.exists()
    write_books(out, "thesis.txt")
    assert "thesis.txt" in refusal("extract", shelf, "-o", out)
    assert list(contents(out)) == ["thesis.txt"]


def test_a_second_run_and_a_newer_format_are_refused(shelf, tmp_path):
    out = tmp_path / "out"
    extract(shelf, out)
    with claimed(out):
        assert "Another run" in refusal("extract", shelf, "-o", out)
    (out / "corpus.json").write_text(json.dumps({"format": 2}), encoding="utf-8")
    assert "Upgrade" in refusal("build", out)


def test_build_applies_corrections_and_remembers_the_metadata(shelf, tmp_path):
    out, sheet = tmp_path / "out", tmp_path / "sheet.csv"
    sheet.write_text("file,year\nother.txt,1900\n", encoding="utf-8")
    extract(shelf, out, metadata=sheet, window=20)
    (out / "books" / "other" / "cast.yaml").write_text("drop: [Mr. Finch]", encoding="utf-8")
    outcome = run("build", out, "--group-by", "year")
    assert "2 already done, 1 rebuilt" in outcome.stdout
    assert {row["book"] for row in table(out / "characters.csv") if row["name"] == "Mr. Finch"} == {"a-tale", "b-tale"}
    assert "1900" in {row["group"] for row in table(out / "analyses.csv")}
    assert llmnet.load(out / "books" / "other").options.window == 20


@pytest.mark.parametrize(
    ("books", "jobs", "threads", "expected"),
    [(100, None, None, (8, 1)), (2, None, None, (2, 4)), (100, 3, None, (3, 2)), (100, None, 4, (2, 4))],
)
def test_workers_and_threads_fill_the_cores_and_no_more(monkeypatch, books, jobs, threads, expected):
    monkeypatch.setattr(resources, "usable_cores", lambda: 8)
    monkeypatch.setattr(resources, "_workers_in_memory", lambda: 64)
    assert resources.share_cores(books, jobs, threads) == expected


def test_a_copy_of_a_book_counts_once_in_the_comparisons(shelf, tmp_path):
    (shelf / "a" / "copy.txt").write_bytes((shelf / "other.txt").read_bytes().replace(b"\n", b"\r\n"))
    (tmp_path / "list.csv").write_text("file,year\nother.txt,1900\n", encoding="utf-8")
    out = tmp_path / "out"
    corpus = extract(shelf, out, metadata=tmp_path / "list.csv")
    assert {row["book"]: row["copy_of"] for row in table(out / "books.csv") if row["copy_of"]} == {"copy": "other"}
    assert {book for finding in corpus.findings for book in finding.differences} == {"a-tale", "b-tale", "other"}
    assert corpus.complete and "copy (as other)" in corpus.notes[-1]


def test_two_editions_of_a_book_are_pointed_out(shelf, tmp_path):
    people = {f"Mr. {name}": "male" for name in ("Ash", "Birch", "Cole", "Dale", "Elm", "Fry")}
    text = " ".join(f"{name} came in and sat down by the fire." for name in people)
    for name, ending in (("first", "It was late."), ("second", "It was very late.")):
        (shelf / f"{name}.txt").write_text(f"{text} {ending}", encoding="utf-8")
    corpus = llmnet.extract_corpus(shelf, tmp_path / "out", method=lambda document: by_rule(document, people))
    assert corpus.notes[-1].endswith(": first = second.")


def test_building_keeps_the_reason_why_a_book_failed(shelf, tmp_path):
    (shelf / "blank.txt").touch()
    extract(shelf, tmp_path / "out")
    before = table(tmp_path / "out" / "books.csv")
    llmnet.corpus.build_corpus(tmp_path / "out")
    assert table(tmp_path / "out" / "books.csv") == before
    assert "is empty" in before[2]["problem"]


@pytest.mark.parametrize("out", ["home/ada/study/out", "scratch/out"])
def test_no_file_names_the_home_folder_and_a_moved_study_still_builds(shelf, tmp_path, monkeypatch, out):
    study = tmp_path / "disk" / "home" / "ada" / "study"
    study.mkdir(parents=True)
    (study / "list.csv").write_text("file,year\nother.txt,1900\n", encoding="utf-8")
    (study / "headings.txt").write_text('"Read it, Mr. Finch," said Miss Avery.', encoding="utf-8")

    def live_in(disk):
        for name in ("HOME", "USERPROFILE"):
            monkeypatch.setenv(name, str(disk / "home" / "ada"))
        return disk / out

    folder = live_in(tmp_path / "disk")
    assert extract(shelf, folder, metadata=study / "list.csv", chapters=str(study / "headings.txt")).complete
    assert [name for name, content in contents(folder).items() if b"home/ada" in content] == []
    folder = live_in((tmp_path / "disk").rename(tmp_path / "moved"))
    assert run("build", folder, "--group-by", "year").exit_code == 0


def test_an_absolute_path_to_the_metadata_is_still_followed(shelf, tmp_path):
    out, sheet = tmp_path / "out", tmp_path / "sheet.csv"
    sheet.write_text("file,year\nother.txt,1900\n", encoding="utf-8")
    extract(shelf, out)
    manifest = json.loads((out / "corpus.json").read_bytes()) | {"metadata": str(sheet)}
    (out / "corpus.json").write_text(json.dumps(manifest), encoding="utf-8")
    assert run("build", out, "--group-by", "year").exit_code == 0
    assert json.loads((out / "corpus.json").read_bytes())["metadata"] == "../sheet.csv"


def test_a_spoilt_file_leaves_its_earlier_rows_in_the_tables(shelf, tmp_path):
    out = tmp_path / "out"
    extract(shelf, out)
    before = table(out / "characters.csv")
    (shelf / "other.txt").write_text("404 Not Found", encoding="utf-8")
    corpus = extract(shelf, out, window=5)
    assert statuses(out)["other"] == "failed" and "earlier result" in corpus.books[-1].problem
    assert [row["name"] for row in table(out / "characters.csv")] == [row["name"] for row in before]
    assert "different options" in corpus.notes[-1]
    assert extract(shelf, out, overwrite=True).complete


@pytest.mark.parametrize("rule", ["Chapter [13]", "headings.txt"])
def test_a_book_keeps_its_own_chapters_through_every_rerun(shelf, tmp_path, monkeypatch, rule):
    out, own = tmp_path / "out", tmp_path / "out" / "books" / "long"
    (shelf / "long.txt").write_text(BOOK, encoding="utf-8")
    (tmp_path / "headings.txt").write_text("Chapter 1\nChapter 3\n", encoding="utf-8")
    extract(shelf, out)
    monkeypatch.chdir(tmp_path)
    llmnet.extract(shelf / "long.txt", own, method=by_rule, chapters=rule)
    monkeypatch.chdir(shelf)
    for options in ({}, {"chapters": "none"}, {}):
        assert extract(shelf, out, **options).complete
        assert len(table(own / "chapters.csv")) == 2
    llmnet.extract(shelf / "long.txt", own, method=by_rule)
    for options, chapters in (({"chapters": "none"}, 1), ({}, 3)):
        extract(shelf, out, **options)
        assert len(table(own / "chapters.csv")) == chapters


def test_a_book_that_lies_beside_its_own_result_is_read(shelf, tmp_path):
    llmnet.extract(shelf / "a" / "tale.txt", shelf / "a", method=by_rule)
    llmnet.extract(shelf / "other.txt", shelf / "single", method=by_rule)
    write_books(shelf, "single/notes.txt")
    assert find_books(shelf, tmp_path / "out") == (["a/tale.txt", "b/tale.txt", "other.txt"], ["single/notes.txt"])


def test_an_unpacked_epub_is_one_book(shelf, tmp_path):
    write_books(shelf / "Mrs. Rudd", "META-INF/container.xml", "text/one.xhtml", "text/two.xhtml")
    shutil.copytree(shelf / "Mrs. Rudd", shelf / "emma.epub")
    books, others = find_books(shelf, tmp_path / "out")
    assert list(name_books(books, {}).values()) == ["Mrs. Rudd", "a-tale", "b-tale", "emma", "other"] and not others
    with pytest.raises(llmnet.UsageError, match="one book"):
        extract(shelf / "emma.epub", tmp_path / "out")


def test_a_changed_page_of_an_unpacked_epub_is_noticed(shelf, tmp_path, monkeypatch):
    out = tmp_path / "out"
    extract(shelf, out)
    book = write_books(tmp_path / "other", "META-INF/container.xml", "text/one.xhtml")
    monkeypatch.setattr("llmnet.pipeline.read_book", lambda *_, **__: llmnet.text.read_book(shelf / "other.txt"))
    job = Job("other", "other", out, BuildOptions(), book, {"method": by_rule}, "recipe")
    assert (run_job(job).status, needed(job)) == ("complete", "nothing")
    (book / "text" / "one.xhtml").write_text("Changed.", encoding="utf-8")
    assert needed(job) == "extract"


def test_rebuilding_one_book_says_that_the_corpus_is_out_of_date(shelf, tmp_path):
    out = tmp_path / "out"
    assert not extract(shelf, out).notices
    assert f"Run `llmnet build {out}`" in run("build", out / "books" / "other").stderr
    with pytest.warns(llmnet.Notice, match="out of date"):
        llmnet.extract(shelf / "other.txt", out / "books" / "other", method=by_rule)


def test_a_book_that_runs_out_of_memory_says_so(shelf, tmp_path):
    def greedy(document):
        raise RuntimeError("Exception during initialization: std::bad_alloc")

    corpus = llmnet.extract_corpus(shelf, tmp_path / "out", method=greedy)
    assert corpus.books[0].problem.startswith("Out of memory")
