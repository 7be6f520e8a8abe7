"""Kinds of tie, colour by gender and a pair's course in the report; and the corpus's page at narrow widths."""

import pytest
from support_core import BOOK, by_rule
from support_corpus import write_books
from support_report import choose

import llmnet
from llmnet.text import parse_text


def test_kinds_of_tie_gender_and_a_pairs_course(visit):
    result = llmnet.extract(parse_text(BOOK), method=by_rule)
    page = visit(result)
    choose(page.locator("#colour"), 1)
    assert page.locator("#legend li").all_inner_texts() == ["Women", "Men"]
    page.locator("#cast-list").get_by_role("link", name="Miss Avery").click()
    page.get_by_text("Speaks to").click()
    page.locator(".addressees").get_by_role("link", name="Mr. Finch").click()
    weights, words = page.locator(".course").all()[:2]
    assert weights.locator("title").all_text_contents() == [
        f"Chapter 1\nWeight: {result.weights['miss-avery', 'mr-finch']}"
    ]
    assert words.locator(".key").all_inner_texts() == [
        "Above: Miss Avery to Mr. Finch, 4",
        "Below: Mr. Finch to Miss Avery, 4",
    ]
    choose(page.locator("#tie-kind"), 1)
    assert page.locator("#ties title").all_text_contents() == ["Miss Avery and Mr. Finch: 2"]
    assert weights.locator("title").all_text_contents() == ["Chapter 1\nWeight: 2"]
    weights.locator("g").click()
    assert page.locator("#page").get_by_text("Read it").is_visible()


@pytest.mark.filterwarnings("ignore::llmnet.Notice")
def test_the_corpus_page_hides_nothing_on_a_phone_or_on_a4(browser, tmp_path):
    shelf = write_books(tmp_path / "shelf", "a.txt", f"{'long' * 20}.txt")
    (tmp_path / "m.csv").write_text("file,gender\na,female\n", encoding="utf-8")
    llmnet.extract_corpus(shelf, tmp_path / "out", method=by_rule, metadata=tmp_path / "m.csv", group_by="gender")
    page = browser.new_page()
    page.goto((tmp_path / "out" / "corpus.html").as_uri())
    for width, media in ((340, "screen"), (680, "print")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media=media)
        edges = page.locator("tbody td").evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().right)")
        assert width / 2 < max(edges) <= width
    page.close()
