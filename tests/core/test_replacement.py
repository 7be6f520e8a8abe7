"""A run never replaces a result with a worse one, unless it is told to."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from support_core import BOOK, by_rule, contents, refusal, run
from support_llm import Server, error

import llmnet
from llmnet.annotations import Annotations, Gap

pytestmark = pytest.mark.filterwarnings("ignore::llmnet.Notice")

ANOTHER = "Mr. Finch sailed for Lisbon with Zoë in the spring, and neither was seen again."
EXCERPT = BOOK.partition("Chapter 2")[0]


def failing(share, step="coreference"):
    return lambda document: replace(by_rule(document), gaps=(Gap(0, int(share * len(BOOK)), step, "refused"),))


@pytest.mark.parametrize(
    ("text", "words"),
    [(ANOTHER, "another book, “letter”"), ("404 Not Found", "has only 3,"), (EXCERPT, "so it was kept")],
)
def test_another_book_or_a_small_part_replaces_a_result_only_when_told_to(out, book, text, words):
    before = contents(out)
    book.write_text(text, encoding="utf-8")
    message = refusal("extract", book, "-o", out)
    assert words in message and "--overwrite" in message
    assert contents(out) == before
    (out / "cast.yaml").unlink()
    llmnet.extract(book, out, method=by_rule, overwrite=True)
    assert (out / "text.txt").read_text(encoding="utf-8") == text


@pytest.mark.parametrize("old", [BOOK.replace("letter", "note").replace('"', "'"), EXCERPT, "Sorry, " * 40 + "gone."])
def test_a_book_replaces_its_earlier_edition_its_excerpt_or_a_failed_download(book, tmp_path, old):
    for text in (old, BOOK):
        book.write_text(text, encoding="utf-8")
        llmnet.extract(book, tmp_path / "out", method=by_rule)
    assert (tmp_path / "out" / "text.txt").read_text(encoding="utf-8") == BOOK


@pytest.mark.parametrize("method", [failing(0.5), failing(1, "cast review"), lambda document: Annotations()])
def test_a_reading_that_failed_leaves_the_result(out, book, method):
    before = contents(out)
    with pytest.raises(llmnet.LlmnetError, match="was kept"):
        llmnet.extract(book, out, method=method)
    assert contents(out) == before


def test_a_few_gaps_or_fewer_than_before_are_no_obstacle(out, book):
    for share, overwrite in ((0.1, False), (0.9, True), (0.6, False)):
        llmnet.extract(book, out, method=failing(share), overwrite=overwrite)
        assert llmnet.load(out).annotations.gaps[0].end == int(share * len(BOOK))


def test_people_are_not_lost_where_only_a_later_step_had_failed(out, book):
    llmnet.extract(book, out, method=failing(1, "cast review"), overwrite=True)
    with pytest.raises(llmnet.IncompleteError):
        llmnet.extract(book, out, method=failing(0.5))


def test_a_server_that_always_fails_leaves_the_result(out, book, tmp_path):
    before = contents(out)
    with Server() as server:
        server.answer = lambda call: error(500, "Oops.")
        options = [*server.options, "--method", "llm-e2e", "--retries", 0, "--cache", tmp_path / "cache"]
        outcome = run("extract", book, "-o", out, *options)
    assert outcome.exit_code == 3 and "was kept" in outcome.stderr
    assert contents(out) == before


@pytest.mark.parametrize("exists", [False, True])
def test_of_two_books_extracted_at_once_one_is_refused(book, tmp_path, exists):
    out, other, both_read = tmp_path / "out", tmp_path / "voyage.txt", threading.Barrier(2, timeout=60)
    other.write_text(ANOTHER, encoding="utf-8")
    if exists:
        out.mkdir()

    def together(document):
        both_read.wait()
        return by_rule(document)

    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(llmnet.extract, path, out, method=together) for path in (book, other)]
    won, lost = sorted(runs, key=lambda future: future.exception() is not None)
    assert "another book" in str(lost.exception())
    assert llmnet.load(out).document.text == won.result().document.text
    assert not list(tmp_path.rglob(".*"))


def test_a_corpus_that_began_meanwhile_is_left_alone(book, tmp_path):
    def slow(document):
        (tmp_path / "out").mkdir()
        (tmp_path / "out" / "corpus.json").touch()
        return by_rule(document)

    with pytest.raises(llmnet.LlmnetError, match="holds a corpus"):
        llmnet.extract(book, tmp_path / "out", method=slow)
