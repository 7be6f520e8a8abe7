"""EPUB, DOCX and folders of chapters, and the files that are refused."""

import gzip
import struct
import tracemalloc
import zipfile

import pytest
from support_text import word_paragraph, write_docx, write_epub

from llmnet import LlmnetError
from llmnet.text import read_book
from llmnet.text.source import MAX_BYTES

LINE = "Ann walked down to the river."
PAGE = f"<p>{LINE}</p>"
WORDS = ["Ann", "walked", "down", "to", "the", "river", "."]
ENTITIES = '<!DOCTYPE a [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>'


def titles(document):
    return [chapter.title for chapter in document.layout.chapters]


def package(items, spine):
    return {"book/content.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"}


def test_the_nav_that_is_marked_toc_gives_the_chapters(tmp_path):
    def nav(kind, *labels):
        links = "".join(f'<a href="page%20{2 - i}.xhtml">{label}</a>' for i, label in enumerate(labels))
        return f'<nav epub:type="{kind}">{links}</nav>'

    navs = (
        f'<html xmlns:epub="http://www.idpf.org/2007/ops">{nav("page-list", "7", "8")}{nav("toc", "Up", "Down")}</html>'
    )
    assert titles(read_book(write_epub(tmp_path / "a.epub", [PAGE] * 2, extra={"book/nav.xhtml": navs}))) == [
        "Up",
        "Down",
    ]


@pytest.mark.parametrize("kind", ["image/png", "application/pdf"])
def test_a_manifest_fallback_is_followed(tmp_path, kind):
    items = (
        f'<item id="a" href="a.bin" media-type="{kind}" fallback="b"/>'
        '<item id="b" href="b.png" media-type="image/png" fallback="c"/>'
        '<item id="c" href="page%201.xhtml" media-type="application/xhtml+xml" fallback="a"/>'
    )
    assert (
        read_book(write_epub(tmp_path / "a.epub", [PAGE], extra=package(items, '<itemref idref="a"/>'))).words == WORDS
    )


def test_a_page_outside_the_reading_order_is_listed_as_skipped(tmp_path):
    items = '<item id="a" href="page%202.xhtml"/><item id="b" href="page%201.xhtml"/>'
    extra = package(items, '<itemref idref="a"/><itemref idref="b" linear="no"/>')
    document = read_book(write_epub(tmp_path / "a.epub", [PAGE, "<p>Tom says no.</p>"], extra=extra))
    assert (document.words, [each.reason for each in document.layout.skipped]) == (WORDS, ["note"])


def test_an_unpacked_epub_is_read_but_no_link_out_of_it(tmp_path):
    with zipfile.ZipFile(write_epub(tmp_path / "a.epub", [PAGE])) as archive:
        archive.extractall(tmp_path / "book")
    assert read_book(tmp_path / "book").words == WORDS
    page = tmp_path / "book" / "book" / "page 1.xhtml"
    page.symlink_to(page.rename(tmp_path / "private.xhtml"))
    with pytest.raises(LlmnetError, match="is missing"):
        read_book(tmp_path / "book")


def test_word_files_give_what_their_reader_sees(tmp_path):
    runs = (
        '<w:r><w:t xml:space="preserve">Ann </w:t></w:r><w:del><w:r><w:delText>ran</w:delText></w:r></w:del>'
        '<w:ins><w:r><w:t>walked</w:t></w:r></w:ins><w:r><w:t xml:space="preserve"> down to the river.</w:t></w:r>'
        '<w:r><w:footnoteReference w:id="1"/></w:r>'
    )
    body = word_paragraph("Up", "Heading1") + f"<w:p>{runs}</w:p>" + word_paragraph("Down", "Heading1")
    notes = {"footnotes": f'<w:footnote w:id="1">{word_paragraph("Tom denies this.")}</w:footnote>'}
    document = read_book(write_docx(tmp_path / "a.docx", body + word_paragraph(LINE), extra=notes))
    assert (titles(document), document.words) == (["Up", "Down"], WORDS * 2)


@pytest.mark.parametrize(
    "names",
    [
        ["1.txt", "2.txt", "10.txt"],
        ["chapter_V.md", "chapter_IX.md", "chapter_X.md"],
        ["Prologue.txt", "Chapter 1.html", "Epilogue.txt"],
        ["book 1/9.txt", "book 2/1.txt", "book 10/1.txt"],
    ],
)
def test_a_folder_of_chapters(tmp_path, names):
    for name, hero in zip([*names, "README.md", ".hidden.txt"], ["Ann", "Ben", "Cora", "Tom", "Tom"], strict=True):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(LINE.replace("Ann", hero), encoding="utf-8")
    document = read_book(tmp_path, one_book=True)
    assert document.words[::7] == ["Ann", "Ben", "Cora"]
    assert titles(document) == [name.rpartition("/")[2].rpartition(".")[0] for name in names]
    with pytest.raises(LlmnetError, match="--one-book"):
        read_book(tmp_path)


def test_chapter_files_with_their_own_headings(tmp_path):
    files = ["Preface\n\nTom made me write this.", f"Chapter 1\n\nGOING\n\n{LINE}", f"Coming Home\n\n{LINE}"]
    for number, text in enumerate([*files, "Acknowledgments\n\nTom helped me."]):
        (tmp_path / f"{number}.txt").write_text(text, encoding="utf-8")
    document = read_book(tmp_path, one_book=True)
    assert (titles(document), document.words) == (["Chapter 1: GOING", "Coming Home"], WORDS * 2)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b'<?xml version="1.0"?><FictionBook><p>Ann</p></FictionBook>', "XML, but not TEI"),
        ("a.xml", b"<book><chapter><para>Ann left.</para></chapter></book>", "XML, but not TEI"),
        ("a.txt", b"<book>\n<para>Ann left.</para>\n</book>\n", "XML, but not TEI"),
        ("a.xml", b'<TEI xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="b.xml"/></TEI>', "includes"),
        ("a.html", b"From: <Saved by Blink>\r\nSubject: A\r\nMIME-Version: 1.0\r\n\r\n<p>Ann</p>", "web archive"),
        ("a.txt", b"\\documentclass{book}\n\\begin{document}Ann left.", "LaTeX"),
        ("a.txt", b'{"chapters": [{"text": "Ann left."}]}', "JSON"),
        ("a.rst", b"Going\n=====\n\n.. note:: Ann left.", "markup"),
        ("a.txt.gz", gzip.compress(LINE.encode()), "archive"),
    ],
)
def test_other_markup_is_never_read_as_prose(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LlmnetError, match=cause):
        read_book(tmp_path / name)


def understated(path):
    """A Word file whose archive says that 60 MB are 1,000 bytes."""
    data = bytearray(write_docx(path, " " * 60_000_000).read_bytes())
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 1000)
    path.write_bytes(data)


HEAVY = {
    "entities.docx": (lambda path: write_docx(path, word_paragraph(LINE), prolog=ENTITIES), "XML entities"),
    "entities.epub": (lambda p: write_epub(p, [PAGE], extra={"book/content.opf": f"{ENTITIES}<a/>"}), "XML entities"),
    "page.epub": (lambda p: write_epub(p, [PAGE], extra={"book/page 1.xhtml": f"{ENTITIES}&b;"}), "XML entities"),
    "swollen.docx": (lambda path: write_docx(path, " " * (MAX_BYTES + 1)), "unpacked, holds"),
    "tags.docx": (lambda path: write_docx(path, "<w:p/>" * 1_100_000), "tags"),
    "understated.docx": (understated, "broken Word file"),
}


@pytest.mark.parametrize("name", HEAVY)
def test_what_would_fill_the_memory_is_refused_first(tmp_path, name):
    make, cause = HEAVY[name]
    make(tmp_path / name)
    tracemalloc.start()
    try:
        with pytest.raises(LlmnetError, match=cause):
            read_book(tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 40_000_000
    finally:
        tracemalloc.stop()
