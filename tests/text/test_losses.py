"""No text is lost or garbled in silence."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llmnet import LlmnetError
from llmnet.text import parse_text, read_book, reading_doubts
from llmnet.text.formats.html import read_html

PROSE = "Ann walked down to the river, where she met her brother. They talked until it was dark."
STORY = "“It’s late,” said Zoë—and she ran to the café. " * 3


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_book(tmp_path / name, **options)


@pytest.mark.parametrize(
    "slip",
    [
        *("<!-- check this", "<title of the song>", "<title>", "<script>", "<style>", "<textarea>", "<plaintext>"),
        *(
            '<span class="pagenum">12',
            '<a class="noteref">',
            "<sup>",
            '<div class="footnote">',
            "<div hidden>",
            "<nav>",
        ),
        *("<svg>", "<noscript>", "<select>", "<figcaption>", '<a href="x.html>', "<i", "<![CDATA[", "<?", "<iframe>"),
    ],
)
@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_what_is_left_open_loses_no_text(tmp_path, name, slip):
    chapter = "<h2>Chapter {}</h2>\n<p>{}</p>\n" if name == "a.html" else "## Chapter {}\n\n{}\n\n"
    first, *rest = (chapter.format(n, PROSE) for n in (1, 2, 3))
    document = read(tmp_path, name, f"{first}{slip}\n\n{rest[0]}<!-- Tom -->\n\n{rest[1]}")
    assert (len(document.layout.chapters), document.words.count("Ann"), document.words.count("dark")) == (3, 3, 3)
    assert "Tom" not in document.words


@pytest.mark.parametrize(
    "html",
    [
        "<p>Ann <![CDATA[met Tom]]> today.</p>",
        "<![CDATA[<p>Ann met Tom today.</p>]]>",
        '<p>Ann <span class="pagenum">[Pg 4] met Tom today, as she had always hoped.</p>',
        "<p>Ann <!-- met Tom today.</p>",
        "<p>Ann heard: <Tom is here></p>",
        "<p>Ann <i met Tom today.</p>",
        "<html><body><p>Ann left.</p></body></html><p>Tom stayed.</p>",
        "<html><head><title>A</head><body><p>Ann met Tom.</p>",
    ],
)
def test_text_in_odd_places_is_kept(tmp_path, html):
    assert {"Ann", "Tom"} <= set(read(tmp_path, "a.html", html).words)


TAGS = [
    "<p>",
    "</p>",
    "<b>",
    "</b>",
    "<h2>",
    "</h2>",
    "<div>",
    "</div>",
    "<td>",
    "<table>",
    "<br>",
    "<q>",
    "<blockquote>",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*TAGS, " Ann ", " Ann ", "<!-- ", "<title>", "<x y z>", " < ", "&amp;"]), max_size=30))
def test_no_tangle_of_tags_loses_a_word(pieces):
    assert read_html("".join(pieces), "page").text.count("Ann") == pieces.count(" Ann ")


@pytest.mark.parametrize(
    ("declaration", "encoding", "name"),
    [
        ('<meta charset="iso-8859-2">', "iso-8859-2", "Dvořák"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=windows-1251">', "cp1251", "Наташа"),
        ('<?xml version="1.0" encoding="KOI8-R"?><html>', "koi8-r", "Наташа"),
        ("<meta charset=macintosh>", "mac-roman", "Zoë"),
        ("<meta charset='Shift_JIS'>", "shift_jis", "花子"),
        ('<meta charset="windows-1250">', "cp1250", "Łukasz"),
        ('<meta charset="iso-8859-1">', "cp1252", "Šárka"),
        ('<meta charset="iso-8859-2">', "utf-8", "Dvořák"),  # saved again by an editor that left the declaration
        ('<meta charset="klingon">', "utf-8", "Zoë"),
    ],
)
def test_a_declared_charset(tmp_path, declaration, encoding, name):
    assert read(tmp_path, "a.html", f"{declaration}<p>{name} sat down. {PROSE}</p>".encode(encoding)).words[0] == name


@pytest.mark.parametrize(
    "data",
    [
        STORY.encode("mac-roman"),
        STORY.encode() + b"\xe9",
        f"Zoë sat down. {PROSE * 20}".encode() + b"\x92",
        STORY.replace("”", "").encode().decode("cp1252").encode(),
        ("Наташа пошла к реке и долго стояла там. " * 5).encode("cp1251"),
        ("Michał był w domu i czytał książkę. " * 5).encode("cp1250"),
    ],
)
def test_garbled_text_is_refused(tmp_path, data):
    with pytest.raises(LlmnetError, match="--encoding"):
        read(tmp_path, "a.txt", data)


@pytest.mark.parametrize(
    "text",
    [
        STORY,
        "«NÃO», disse João. IRMÃ, vem cá! A irmã não veio.",
        "Òscar i l'Àngels van a Òdena. ¿Qué? ¡SEÑOR! Ñandú.",
        "Þórður sá Óðin, og Ääni sagði „já“.",
        "It cost £3 or 2½ francs, at 20° in the “CAFÉ”.",
    ],
)
def test_prose_in_windows_1252_is_not_taken_for_garbled(tmp_path, text):
    assert read(tmp_path, "a.txt", f"{text} {PROSE * 3}".encode("cp1252")).text.startswith(text)


def test_a_stray_byte_is_located(tmp_path):
    with pytest.raises(LlmnetError, match="not valid utf-8 in line 3"):
        read(tmp_path, "a.txt", b"Ann\n\nleft \xe9 today", encoding="utf-8")


TALK = f"{PROSE} “Go,” said Ann.\n\n"


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (TALK * 600, "one chapter"),
        ("".join(f"Chapter {n}\n\n" + f"{PROSE}\n\n" * 200 for n in (1, 2)), "No speech"),
        (f"Preface\n\n{TALK * 50}Chapter 1\n\n{TALK * 20}Chapter 2\n\n{TALK * 20}", "skipped, mostly as preface"),
        (f"Contents\n\nI. Up\nII. On\nIII. Down\n\nI\n\n{TALK * 9}II\n\n{TALK * 9}", "has 3 chapters"),
        (f"Contents\n\nUp\nOn\nDown\n\nUp\n\n{TALK * 9}Down\n\n{TALK * 9}", "none is “On”"),
        ("".join(f"Chapter {n}\n\n{TALK}" for n in (1, 2, 4, 5)), "from 2 to 4"),
    ],
    ids=range(6),
)
def test_a_doubtful_reading_says_why(text, doubt):
    (found,) = reading_doubts(parse_text(text))
    assert doubt in found


def test_a_sound_reading_raises_no_doubt(story):
    assert not reading_doubts(read_book(story))
    assert not reading_doubts(parse_text(TALK * 600, chapters="none"), own_chapters=True)
