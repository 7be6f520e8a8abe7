import random
import zipfile

import pytest
from support_text import speeches, write_epub
from typer.testing import CliRunner

from llmnet.cli import app
from llmnet.errors import LlmnetError, UsageError
from llmnet.text import is_english, parse_text, read_book
from llmnet.text.source import MAX_BYTES

PAGE = "<p>Ann walked down to the river.</p>"
WORDS = ["Ann", "walked", "down", "to", "the", "river", "."]


def read(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_book(tmp_path / name)


def titles(document):
    return [chapter.title for chapter in document.layout.chapters]


def encrypting(name):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'}


def test_html_shows_only_its_story(tmp_path):
    document = read(
        tmp_path,
        "book.html",
        """<title>The  River</title><script>var Tom;</script><nav><a href="#a">Tom's page</a></nav><!-- Tom -->
        <p><img alt="A">nn <i>walk</i>ed<span class="pagenum">[Pg 3]</span> down<br>to&nbsp;the
        river<sup><a href="#n">1</a></sup>.<figure><figcaption>Tom at home.</figcaption></figure>
        <aside epub:type="footnote"><p>Tom disagrees with this.</aside>""",
    )
    assert document.words == WORDS
    assert document.layout.title == "The River"
    assert [each.reason for each in document.layout.skipped] == ["contents", "illustration", "note"]


def test_unclosed_tags_lose_no_text(tmp_path):
    assert read(tmp_path, "book.html", "<font>and so " * 3000 + PAGE).words[-7:] == WORDS


def test_markdown(tmp_path):
    text = (
        "---\ntitle: The River\nauthor: Tom\n---\n\n# The River\n\n## Going {#a}\n\n"
        "- Come **here**, said [Ann](x.html).[^a]\n\n"
        "---\n\n## Coming back\n\n- No, said Ben.\n\n![Tom](tom.png)\n\n[^a]: Tom disagrees.\n"
    )
    document = read(tmp_path, "book.md", text)
    assert (document.layout.title, titles(document)) == ("The River", ["Going", "Coming back"])
    assert speeches(document) == ["Come here ,", "No ,"]
    assert "Tom" not in document.words


def test_an_epub_without_headings_takes_chapters_from_its_contents(tmp_path):
    pages = ['<section epub:type="copyright-page"><p>Tom owns all of this.</p></section>', PAGE, PAGE]
    document = read_book(write_epub(tmp_path / "book.epub", pages, contents=["Copyright", "Going", "Coming"]))
    assert titles(document) == ["Going", "Coming"]
    assert document.words == WORDS * 2


def test_an_epub_with_encrypted_fonts_is_read(tmp_path):
    assert read_book(write_epub(tmp_path / "book.epub", [PAGE], extra=encrypting("book/font.otf"))).words == WORDS


def test_a_named_encoding(tmp_path):
    path = tmp_path / "book.txt"
    path.write_bytes("Анна пошла к реке.".encode("cp1251"))
    assert read_book(path, encoding="cp1251").words[0] == "Анна"
    with pytest.raises(LlmnetError, match="not valid utf-8"):
        read_book(path, encoding="utf-8")
    for name in ("klingon", "base64"):
        with pytest.raises(UsageError, match="unknown"):
            read_book(path, encoding=name)


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", "<document/>")


def oversized(path):
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)


BAD_BOOKS = {
    "missing.txt": (lambda path: None, "does not exist"),
    "folder.txt": (lambda path: path.mkdir(), "is a folder"),
    "empty.txt": (lambda path: path.write_bytes(b""), "is empty"),
    "blank.txt": (lambda path: path.write_bytes(b"\xef\xbb\xbf \r\n"), "is empty"),
    "empty.epub": (lambda path: path.write_bytes(b""), "is empty"),
    "pictures.epub": (lambda path: write_epub(path, ['<img src="1.png"/>']), "holds no text"),
    "licence.txt": (lambda path: path.write_bytes(b"*** START OF THE PROJECT GUTENBERG EBOOK ***\n"), "no story"),
    "noise.txt": (lambda path: path.write_bytes(random.Random(0).randbytes(5000)), "is binary"),
    "scan.txt": (lambda path: path.write_bytes(b"%PDF-1.7\n1 0 obj"), "is a PDF"),
    "book.rtf": (lambda path: path.write_bytes(b"{\\rtf1 Ann}"), "RTF"),
    "book.docx": (zipped, "broken Word file"),
    "huge.txt": (oversized, "limit of 50 MB"),
    "cut.epub": (lambda path: path.write_bytes(write_epub(path, [PAGE]).read_bytes()[:300]), "broken EPUB"),
    "bare.epub": (zipped, "broken EPUB"),
    "package.epub": (lambda path: write_epub(path, [PAGE], extra={"book/content.opf": "<package"}), "broken EPUB"),
    "locked.epub": (lambda path: write_epub(path, [PAGE], extra=encrypting("book/page%201.xhtml")), "DRM"),
    "swollen.epub": (lambda path: write_epub(path, [" " * (MAX_BYTES // 2)] * 2), "unpacked, holds"),
}


@pytest.mark.parametrize("name", BAD_BOOKS)
def test_a_bad_book_gets_one_line(tmp_path, name):
    make, cause = BAD_BOOKS[name]
    make(tmp_path / name)
    result = CliRunner().invoke(app, ["chapters", str(tmp_path / name)])
    assert result.exit_code == 1
    (line,) = result.output.splitlines()
    assert name in line
    assert cause in line


@pytest.mark.parametrize(
    "sentence",
    [
        "Als Anna am Morgen in die Stadt kam, war ihr Bruder schon fort, und so ging sie an den Fluss.",
        "Quand Anne arriva en ville, son frère était déjà parti, et elle a marché vers la rivière.",
        "Cuando Ana llegó a la ciudad, su hermano ya no estaba, y me dijo que iba al río.",
        "Toen Anna in de stad kwam, was haar broer al weg of bij de rivier, en dat is wat ze had gedacht.",
        "Когда Анна приехала в город, её брат уже уехал.",
        "安娜到城里的时候，她哥哥已经走了。",
    ],
)
def test_other_languages_are_not_english(sentence):
    assert not is_english(parse_text(f"{sentence}\n\n" * 2))


def test_english_is_english(story):
    assert is_english(read_book(story))
    assert is_english(parse_text("Emma met Harriet."))
    assert is_english(parse_text("Emma met Harriet at Hartfield. Harriet was glad to see her. " * 50))
    assert is_english(parse_text("Emma met Harriet. Tom saw Ann. " * 50))
