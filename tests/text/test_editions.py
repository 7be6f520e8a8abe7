"""What publishers, web sites and word processors do to a story must not change how it is read."""

import re
from pathlib import Path

import pytest
from support_text import as_body, is_heading, paragraphs_of, write_epub

from llmnet import LlmnetError, UsageError
from llmnet.text import parse_text, read_book

STORY = Path(__file__).parents[2] / "examples" / "story.txt"
PARAGRAPHS = paragraphs_of(STORY.read_text(encoding="utf-8"))
BODY = as_body(PARAGRAPHS[1:])


def reading(document):
    return document.words, document.paragraphs.tolist(), document.quotes, len(document.layout.chapters)


def page(tmp_path, html, **options):
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    return read_book(tmp_path / "page.html", **options)


@pytest.mark.parametrize(
    "text",
    [
        "\u2029".join(PARAGRAPHS),
        "\u2028\u2028".join(PARAGRAPHS),
        "\v".join(PARAGRAPHS),
        "".join(("\f" if is_heading(paragraph) else "\n") + paragraph for paragraph in PARAGRAPHS),
    ],
    ids=["paragraph separators", "line separators", "manual line breaks", "page breaks"],
)
def test_a_word_processors_own_breaks(text):
    assert reading(parse_text(text)) == reading(read_book(STORY))


@pytest.mark.parametrize("unseen", "\u00ad\u200b\u2060")
def test_invisible_break_points_in_words(unseen):
    text = f"Capt{unseen}ain Har{unseen}court's\u2060—"
    document = parse_text(text)
    assert document.words == ["Captain", "Harcourt", "'s", "--"]
    assert document.phrase(0, text.index("'")) == "Captain Harcourt"


@pytest.mark.parametrize(
    "html",
    [
        f'<body class="toc"><div class="cover">{BODY}</div></body>',
        f'<p hidden>Ann said no.</p><div style="display: none">Ann left.</div>{BODY}',
        f"<body><main>{BODY}</main><footer>Bob Smith made this site, and he keeps it.</footer></body>",
        re.sub(r"</h2>\n<p>([A-Z])", r'</h2><div><img alt="\1"></div><p>\1', BODY),
        re.sub(r"</h2>\n<p>([A-Z])", r'</h2><div><img alt="\1"></div>\n<p>\n', BODY),
    ],
    ids=["styles named like matter", "hidden text", "a site's footer", "initials twice", "initials as pictures"],
)
def test_a_web_pages_dress(tmp_path, html):
    assert reading(page(tmp_path, html)) == reading(read_book(STORY))


def test_an_epigraph_on_its_own_page_is_no_chapter(tmp_path):
    epigraph = '<section epub:type="epigraph"><p>“Ask not why it rings, for it is no affair of yours.”</p></section>'
    assert reading(read_book(write_epub(tmp_path / "book.epub", [epigraph, BODY]))) == reading(read_book(STORY))


@pytest.mark.parametrize("title", ["The Project Gutenberg eBook of The Bell", "The Bell | Project Gutenberg"])
def test_the_title_is_the_books_own(tmp_path, title):
    assert page(tmp_path, f"<title>{title}</title>{BODY}").layout.title == "The Bell"


def test_a_preface_in_markup_is_kept_if_named_as_a_heading(tmp_path):
    html = f'<section epub:type="preface"><h2>Preface</h2><p>I had this tale from Zoë.</p></section>{BODY}'
    assert "Zoë" in page(tmp_path, html, chapters="Preface|Chapter").words
    for chapters in (None, "none", "Chapter"):
        assert "Zoë" not in page(tmp_path, html, chapters=chapters).words


@pytest.mark.parametrize(
    ("content", "words"), [(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "Word"), (b"\0" * 60 + b"BOOKMOBI", "Kindle")]
)
def test_other_formats_are_named(tmp_path, content, words):
    (tmp_path / "book").write_bytes(content)
    with pytest.raises(LlmnetError, match=words):
        read_book(tmp_path / "book")


@pytest.mark.parametrize("rule", [".*", "a{99999999999}"])
def test_a_rule_that_cannot_give_chapters_is_blamed(rule):
    with pytest.raises(UsageError, match="--chapters"):
        read_book(STORY, chapters=rule)
