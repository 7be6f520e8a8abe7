"""The same story is the same document in every form."""

import unicodedata

import pytest
import support_text as forms

from llmnet.text import make_document, parse_text, read_book


@pytest.fixture(scope="module")
def paragraphs(story):
    return forms.paragraphs_of(story.read_text(encoding="utf-8").replace("Pell", "Péll"))


@pytest.fixture(scope="module")
def clean(paragraphs):
    return parse_text("\n\n".join(paragraphs))


def lines(paragraphs, change=str):
    return "\n".join(change(sentence) for paragraph in paragraphs for sentence in forms.sentences_of(paragraph))


KEEPING_PARAGRAPHS = {
    "narrow": lambda p: forms.wrapped(p, 30),
    "wide": lambda p: forms.wrapped(p, 110),
    "indented": lambda p: forms.wrapped(p, initial_indent=" " * 6, subsequent_indent=" " * 6),
    "first lines indented": lambda p: forms.wrapped(p, between="\n", initial_indent="   "),
    "double spaced": lambda p: forms.wrapped(p).replace("\n", "\n\n"),
    "paragraph per line": "\n".join,
    "blank lines only at headings": lambda p: "\n".join(f"\n{x}\n" if forms.is_heading(x) else x for x in p),
    "sentences in paragraphs": lambda p: "\n\n".join("\n".join(forms.sentences_of(x)) for x in p),
    "tokenised": lambda p: "\n\n".join(map(forms.tokenised, p)),
    "tokenised lines": lambda p: "\n".join(map(forms.tokenised, p)),
    "tokenised and wrapped": lambda p: forms.wrapped(map(forms.tokenised, p)),
    "tokenised single": lambda p: forms.single("\n\n".join(map(forms.tokenised, p))),
    "curly": lambda p: forms.curly(forms.wrapped(p)),
    "single": lambda p: forms.single(forms.wrapped(p)),
    "curly single": lambda p: forms.curly_single(forms.wrapped(p)),
    "guillemets": lambda p: forms.curly(forms.wrapped(p)).replace("“", "«\u00a0").replace("”", "\u00a0»"),
    "dashes": lambda p: forms.wrapped(map(forms.dashed, p)),
    "titles without stops": lambda p: forms.wrapped(p).replace("Mr.", "Mr").replace("Mrs.", "Mrs").replace("Dr.", "Dr"),
    "italics": lambda p: forms.wrapped(p).replace("Kitty", "_Kitty_").replace("bell", "*bell*"),
    "non-breaking spaces": lambda p: forms.wrapped(p).replace(". ", ".\u00a0 ").replace("Miss ", "Miss\u00a0"),
    "decomposed": lambda p: unicodedata.normalize("NFD", forms.wrapped(p)),
    "CRLF": lambda p: forms.wrapped(p).replace("\n", "\r\n"),
}
LOSING_PARAGRAPHS = {
    "sentence per line": lines,
    "tokenised sentences": lambda p: lines(p, forms.tokenised),
    "curly tokenised sentences": lambda p: lines(map(forms.curly, p), forms.tokenised),
    "single sentences": lambda p: lines(p, forms.single),
    "wrapped without blank lines": lambda p: forms.wrapped(p, between="\n"),
}


def assert_same_story(document, clean):
    assert document.words == clean.words
    assert document.quotes == clean.quotes
    assert document.sentences.tolist() == clean.sentences.tolist()
    assert [chapter.title for chapter in document.layout.chapters] == [f"Chapter {n}" for n in (1, 2, 3, 4)]
    assert document.chapter_at(document.starts).tolist() == clean.chapter_at(clean.starts).tolist()


def test_the_clean_story(clean, paragraphs):
    assert clean.layout.title == "The Bell at Saltby"
    assert len(clean.paragraphs) == len(paragraphs) - 5
    assert len(clean.quotes) == clean.text.count('"') // 2


@pytest.mark.parametrize("form", KEEPING_PARAGRAPHS)
def test_forms_that_keep_paragraphs(form, paragraphs, clean):
    document = parse_text(KEEPING_PARAGRAPHS[form](paragraphs))
    assert_same_story(document, clean)
    assert document.paragraphs.tolist() == clean.paragraphs.tolist()


@pytest.mark.parametrize("form", LOSING_PARAGRAPHS)
def test_lost_paragraphs_are_mostly_inferred(form, paragraphs, clean):
    document = parse_text(LOSING_PARAGRAPHS[form](paragraphs))
    assert_same_story(document, clean)
    found, true = set(document.paragraphs), set(clean.paragraphs)
    assert len(found & true) >= 0.85 * max(len(found), len(true))


def test_one_dash_per_paragraph_marks_the_same_speech(paragraphs, clean):
    document = parse_text(forms.wrapped(map(forms.dashed_once, paragraphs)))
    assert document.words == clean.words
    assert document.quotes == clean.quotes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, paragraphs, clean, encoding, newline):
    text = forms.curly(forms.wrapped(paragraphs))
    path = tmp_path / "book.txt"
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    document = read_book(path)
    assert document.text == text
    assert_same_story(document, clean)


@pytest.mark.parametrize("name", ["book.md", "book.html", "page.txt", "book.epub", "book.xml", "book.docx"])
def test_markup(tmp_path, paragraphs, clean, name):
    path = tmp_path / name
    if name == "book.epub":
        pages = forms.as_body(paragraphs[1:]).split("<h2>")[1:]
        forms.write_epub(path, [f"<h2>{page}" for page in pages], title=paragraphs[0])
    elif name == "book.docx":
        body = "".join(forms.word_paragraph(p, "Heading1" * forms.is_heading(p)) for p in paragraphs[1:])
        forms.write_docx(path, forms.word_paragraph(paragraphs[0], "Title") + body)
    else:
        write = {"book.md": forms.as_markdown, "book.xml": forms.as_tei}.get(name, forms.as_html)
        path.write_text(write(paragraphs), encoding="utf-8")
    document = read_book(path)
    assert_same_story(document, clean)
    assert document.paragraphs.tolist() == clean.paragraphs.tolist()
    assert document.layout.title == "The Bell at Saltby"


def test_the_text_and_layout_make_the_same_document(clean):
    again = make_document(clean.text, clean.layout)
    assert_same_story(again, clean)
    assert again.starts.tolist() == clean.starts.tolist()
