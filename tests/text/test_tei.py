import pytest
from support_text import speeches, tei

from llmnet import LlmnetError
from llmnet.text import read_book

P = "<p>Ann walked down to the river.</p>"
WORDS = ["Ann", "walked", "down", "to", "the", "river", "."]


@pytest.fixture
def read(tmp_path):
    def read(markup, name="book.xml", encoding="utf-8"):
        (tmp_path / name).write_text(markup, encoding=encoding)
        return read_book(tmp_path / name)

    return read


def titles(document):
    return [chapter.title for chapter in document.layout.chapters]


def div(kind, head, body=P, tag="div"):
    return f'<{tag} type="{kind}">{f"<head>{head}</head>" * bool(head)}{body}</{tag}>'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (div("chapter", "Going") + div("chapter", "Coming"), ["Going", "Coming"]),
        (div("", "Going") + div("", "Coming"), ["Going", "Coming"]),
        (div("", "The River", div("", "Going") + div("", "Coming")), ["Going", "Coming"]),
        (div("book", "Youth", div("chapter", "Up", tag="div2") * 2, tag="div1") * 2, ["Up"] * 4),
        (div("", "Book I", div("", "Going") + div("", "Coming")) + div("", "Book II"), ["Going", "Coming", "Book II"]),
        (div("chapter", "Up", div("section", "I") + div("section", "II")) + div("chapter", "Down"), ["Up", "Down"]),
        (f'<div type="chapter" n="1">{P}</div><div type="chapter" n="2">{P}</div>', ["Chapter 1", "Chapter 2"]),
        (f"<p>Chapter 1</p>{P}<p>Chapter 2</p>{P}", ["Chapter 1", "Chapter 2"]),
        (div("", "Up", f"<floatingText><body>{div('chapter', 'I') * 2}</body></floatingText>") * 2, ["Up", "Up"]),
    ],
)
def test_divisions_are_the_chapters(read, body, expected):
    assert titles(read(tei(body))) == expected


def test_only_the_story_holds_tokens(read):
    body = (
        "<p>Ann <del>ran</del> <choice><sic>wakled</sic><corr>walked</corr></choice> <fw>TOM SMITH</fw>down"
        '<note>Tom denies this.</note> to<pb n="2"/> the ri\n <lb break="no"/> ver.<ref target="#n">[1]</ref></p>'
        "<figure><head>Tom at home</head></figure><trailer>Printed by Tom.</trailer>"
    )
    other = div("liminal", "", "<p>Tom wrote this part, and he was proud of it.</p>")
    assert read(tei(div("chapter", "I", body) * 2, front=other, back=other)).words == WORDS * 2


def test_a_prologue_in_the_front_is_story(read):
    front = div("preface", "", "<p>Tom wrote this.</p>") + div("prologue", "")
    document = read(tei(div("chapter", "I") + div("chapter", "II"), front=front))
    assert (titles(document), document.words) == (["Prologue", "I", "II"], WORDS * 3)


def test_story_that_is_marked_as_front_matter_raises_a_doubt(read):
    front = div("liminal", "Prologue", P * 60)
    (doubt,) = read(tei(div("chapter", "I") + div("chapter", "II"), front=front)).layout.doubts
    assert "prologue is skipped" in doubt


def test_speech_in_markup_needs_no_marks(read):
    body = "<p><said>Come here,</said> said Ann.</p><p><q>“No,”</q> said Tom.</p><p>“<q>Why not?</q>” she asked.</p>"
    assert speeches(read(tei(body))) == ["Come here ,", "No ,", "Why not ?"]


def test_the_header_is_metadata(read):
    header = (
        "<fileDesc><titleStmt><author><forename>Zoë</forename><surname>Hale</surname></author></titleStmt><sourceDesc>"
        '<bibl><date>1998</date></bibl><bibl type="firstEdition"><date>May 1871</date></bibl></sourceDesc></fileDesc>'
        '<profileDesc><langUsage><language ident="en"/></langUsage><textDesc><authorGender key="F"/></textDesc>'
        "</profileDesc>"
    )
    document = read(tei(P, title="The River", header=header).replace("UTF-8", "ISO-8859-1"), encoding="latin-1")
    assert document.words == WORDS
    assert document.layout.metadata == {
        "title": "The River",
        "author": "Zoë Hale",
        "year": "1871",
        "language": "en",
        "author_gender": "F",
    }


def test_tei_is_known_by_its_root_and_may_use_htmls_entities(read):
    markup = tei("<p>Zo&euml; came<![CDATA[ & went.]]></p>").replace("<TEI", '<!DOCTYPE TEI SYSTEM "tei.dtd"><TEI')
    assert read(markup, "book.txt").words == ["Zoë", "came", "&", "went", "."]


@pytest.mark.parametrize(
    ("doctype", "body", "cause"),
    [
        ('<!DOCTYPE TEI [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>', "<p>&b;</p>", "declares XML entities"),
        ('<!DOCTYPE TEI [<!ENTITY a SYSTEM "other.txt">]>', "<p>&a;</p>", "declares XML entities"),
        ('<!DOCTYPE TEI SYSTEM "tei.dtd">', "<p>Ann met &hero;.</p>", "hero"),
        ("", "<p>Ann left.", "not well-formed"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_and_broken_xml_are_refused(read, doctype, body, cause, encoding):
    with pytest.raises(LlmnetError, match=cause):
        read(tei(body).replace("<TEI", f"{doctype}<TEI"), encoding=encoding)
