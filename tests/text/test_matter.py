"""What is not story stays out of the tokens and the chapters. In these books, only such matter names Tom."""

import textwrap

import pytest
from support_text import write_epub

from llmnet.text import parse_text, read_book

PROSE = (
    "Ann walked down to the river, where she met her brother, and they talked about the harvest until it was too dark "
    "to see the path. She went home by the mill, and he stayed to watch the boats come in with their lamps lit."
)
BODY = "\n\n".join([PROSE] * 8)
HTML = f"<p>{PROSE}</p>" * 8
NOTE = "I owe much to Tom Reed, who read it all twice and found my mistakes."
CHAPTERS = [f"Chapter {n}\n\n{BODY}" for n in (1, 2, 3)]
CLEAN = parse_text("\n\n".join(CHAPTERS))


def assert_clean(document):
    assert [chapter.title for chapter in document.layout.chapters] == ["Chapter 1", "Chapter 2", "Chapter 3"]
    assert document.words == CLEAN.words
    assert document.paragraphs.tolist() == CLEAN.paragraphs.tolist()
    assert not document.layout.doubts


@pytest.mark.parametrize(
    "front",
    [
        "THE RIVER\n\n1887\n\nBy Tom Reed",
        "The River (1887)\n\nBy Tom Reed.",
        "The river, a tale of the north.\n\n1887\n\nby Tom Reed",
        "THE RIVER\n1887\nBy Tom Reed",
        f"THE RIVER\n\nA WORD FROM THE EDITOR\n\n{NOTE}",
        f"Translator's Foreword\n\n{NOTE}\n\n{BODY}",
        f"Note on the Translation\n\n{NOTE}",
        f"Author’s Note\n\n{NOTE}",
        f"INTRODUCTION BY TOM REED\n\n{BODY}",
        f"Foreword\n\nThis novel was published in 1887, and its author won few readers. {NOTE}",
        "THE RIVER\n\n“All rivers run down to the sea,” said Tom.",
        "CONTENTS\n\nChapter 1. How Tom went to the\n   river and back again\n   2. How he stayed there for a\n"
        "   year and a day\n   3. Home",
    ],
)
def test_front_matter(front):
    assert_clean(parse_text("\n\n".join([front, *CHAPTERS])))


@pytest.mark.parametrize(
    "back",
    [
        f"Afterword by Tom Reed\n\n{NOTE}",
        f"Bonus excerpt: The Lake\n\nChapter 1\n\n{NOTE}",
        f"About the Author\n\n{NOTE}\n\nTHE LAKE\n\nChapter 1\n\n{BODY}",
        f"AFTERWORD\n\n{NOTE}",
        f"Postscript\n\nby Tom Reed\n\n{NOTE}",
        f"Author's Note\n\n{NOTE}\n\n{NOTE}",
        f"A Note from the Translator\n\n{NOTE}",
        f"Acknowledgements\n\n{NOTE}\n\nKeep reading for more of TOM\n\nChapter 1\n\n{BODY}\n\nChapter 2\n\n{NOTE}",
        f"THE END\n\nTurn the page for the start of the next book.\n\nPrologue\n\n{NOTE}\n\nChapter One\n\n{NOTE}",
        f"An excerpt from The Lake\n\nChapter 1\n\n{NOTE}",
        "ERRATA.\n\nChap. I. page 4, for Tim read Tom.\n\nChap. II. page 9, for Tom read Tim.",
        f"Notes\n\nChapter 1\n\n{NOTE}\n\nChapter 2\n\n{NOTE}",
    ],
)
def test_back_matter(back):
    assert_clean(parse_text("\n\n".join([*CHAPTERS, back])))


@pytest.mark.parametrize(
    ("above", "below"),
    [
        (f"A/N: {NOTE}", f"Author's note: {NOTE}"),
        (f"(TL note: {NOTE})", f"[A/N: {NOTE}]"),
        (f"Author's Note\n\n{NOTE}\n\n{NOTE}\n\n* * *", f"Chapter End Notes\n\n{NOTE}\n\n{NOTE}"),
        (f"Summary:\n\n{NOTE}\n\nNotes:\n\n{NOTE}", ""),
        ("Previous Chapter | Next Chapter", "<< Chapter 1 | Contents | Chapter 3 >>"),
        ("", "Next chapter"),
        ("", f"A/N: {NOTE}\n\n{NOTE}"),
        ("by Tom Reed", "Next: Chapter 9"),
    ],
)
def test_what_web_fiction_puts_around_each_chapter(above, below):
    assert_clean(parse_text("".join(f"Chapter {n}\n\n{above}\n\n{BODY}\n\n{below}\n\n" for n in (1, 2, 3))))


@pytest.mark.parametrize(
    "extra",
    [
        '<p><a href="2.html">Chapter 4</a></p>',
        '<div><a href="a">« Back</a> | <a href="b">Tom’s page</a> | <a href="c">Chapter 2</a></div>',
        f'<div class="author-note"><p>{NOTE}</p></div>',
        f'<div class="end notes module"><h3>Notes:</h3><blockquote><p>{NOTE}</p></blockquote></div>',
        f"<p><b>Chapter Summary</b></p><blockquote><p>{NOTE}</p><p>{NOTE}</p></blockquote>",
        f"<p><strong>Author’s Note:</strong> {NOTE}</p>",
    ],
)
def test_what_web_pages_put_around_each_chapter(tmp_path, extra):
    page = "".join(f"<h2>Chapter {n}</h2>{extra}{HTML}{extra}" for n in (1, 2, 3))
    (tmp_path / "a.html").write_text(page, encoding="utf-8")
    assert_clean(read_book(tmp_path / "a.html"))


@pytest.mark.parametrize(
    "head",
    [
        lambda n: f"{n}   TOM REED" if n % 2 == 0 else f"THE RIVER   {n}",
        lambda n: f"{n} Tom Reed" if n % 2 == 0 else f"The River {n}",
        lambda n: f"Tom Reed | {n}",
        lambda n: f"TOM REED\n\n{n}",
        lambda n: f"- {n} -",
        lambda n: f"Page {n}",
        lambda n: f"{n}",
        lambda n: "\fTOM REED",
        lambda n: f"VOL. II. {'BCDEFGHKLMNOPQRSTUYZ'[n % 20]}" if n % 2 else f"{'BCDE'[n % 4]} 2",
        lambda n: f"VOL. I.—{n}",
    ],
)
@pytest.mark.parametrize("within_paragraphs", [True, False])
def test_running_heads_and_printers_marks(head, within_paragraphs):
    lines = "\n\n".join(textwrap.fill(each, 60) for each in "\n\n".join(CHAPTERS).split("\n\n")).split("\n")
    breaks = [i for i, line in enumerate(lines) if (line[:1].islower() if within_paragraphs else not line)]
    for n, i in reversed(list(enumerate(breaks[2 :: 9 if within_paragraphs else 3], 2))):
        lines.insert(i, f"\n{head(n)}\n")
    assert_clean(parse_text("\n".join(lines)))


@pytest.mark.parametrize("kind", ["foreword", "frontmatter", "backmatter", "appendix", "afterword", "glossary"])
@pytest.mark.parametrize("typed", [' epub:type="chapter"', ""])
def test_what_an_epub_marks(tmp_path, kind, typed):
    pages = [f"<section{typed}><h2>Chapter {n}</h2>{HTML}</section>" for n in (1, 2, 3)]
    other = f'<section epub:type="{kind}"><h2>Old Days</h2><p>{NOTE}</p></section>'
    book = write_epub(tmp_path / "a.epub", [other, *pages, other])
    assert_clean(read_book(book))
    assert "Tom" in read_book(book, chapters="Chapter|Old Days").words


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join([f"Introduction\n\n{NOTE}\n\n{BODY}", *CHAPTERS]),
        "\n\n".join([f"THE RIVER\n\nBy Jane Doe\n\n{NOTE}\n\n{PROSE}", *CHAPTERS]),
        "\n\n".join([*CHAPTERS, "Author's Note\n\nMore soon.", f"Chapter 4\n\n{NOTE}"]),
        "\n\n".join([*CHAPTERS, f"Chapter 4\n\nNotes\n\n{NOTE}"]),
        "\n\n".join([*CHAPTERS, f"THE END\n\nEpilogue\n\n{NOTE}"]),
        "\n\n".join([*CHAPTERS, f"Chapter 4\n\nA/N: Sorry for the wait.\n\n{NOTE}"]),
        "\n\n".join([*CHAPTERS, "Coming soon to the gate, Tom stopped."]),
        "\n\n".join([*CHAPTERS[:2], "Errata\n\nFor a read b.", "VOLUME II", f"Chapter 1\n\n{NOTE}\n\n{BODY}"]),
    ],
)
def test_story_that_resembles_matter_is_kept(text):
    assert "Tom" in parse_text(text).words
