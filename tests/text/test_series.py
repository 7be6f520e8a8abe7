"""Which series of headings wins, and when a book is a collection."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support_text import write_epub

from llmnet.text import make_document, parse_text, read_book

PROSE = "That day {0} walked down to the river, where {1} was waiting. It was dark when {0} and {2} came home."


def body(*names, count=14):
    return "\n\n".join([PROSE.format(*names or ("Ann", "Ben", "Cora"))] * count)


def book(*headings):
    return "".join(f"{heading}\n\n{body()}\n\n" for heading in headings)


def html(text):
    return "".join(each if each.startswith("<") else f"<p>{each}</p>" for each in text.split("\n\n"))


def titles(document):
    return [chapter.title for chapter in document.layout.chapters]


def stories(document):
    return [chapter.story for chapter in document.layout.chapters]


@pytest.fixture
def page(tmp_path):
    def page(text):
        (tmp_path / "a.html").write_text(html(text), encoding="utf-8")
        return read_book(tmp_path / "a.html")

    return page


@pytest.mark.parametrize(
    "form",
    [
        *("Ch. {} - The Gate", "Ch {}", "CH.{}: a gate", "chapter.00{} The Gate", "Chapter_0{}", "Chapter #{}"),
        *("Chapter-{}", "Vol. 2 Chapter {}: The Gate", "Book One, Chapter {}", "The River - Chapter {}", "#{}"),
        *("1.{}", "1.{} The Gate", "Thaw 2.{}", "Day {}", "Record {}: The Gate", "Episode {}", "第{}章", "({})"),
        *("Chapter 100{}", "Chapter 1.{}", "Act I, Scene {}", "Vol. 1 Ch. {}"),
    ],
)
def test_forms_of_heading(form):
    headings = [form.format(n) for n in (1, 2, 3)]
    document = parse_text(book(*headings))
    assert titles(document) == [heading.replace("_", "").strip("#") for heading in headings]
    assert document.words == parse_text(body(count=42)).words


def test_dotted_numbers_start_again_in_each_arc():
    headings = ["1.1", "1.2", "1.3", "2.1", "2.2", "3.1"]
    assert titles(parse_text(book(*headings))) == headings


@pytest.mark.parametrize("form", ["Chapter {}", "{}"])
def test_more_than_999_chapters(form):
    text = "".join(f"{form.format(n)}\n\n{body(count=1)}\n\n" for n in range(1, 1051))
    assert titles(parse_text(text)) == [form.format(n) for n in range(1, 1051)]


@pytest.mark.parametrize(
    ("headings", "count"),
    [
        (["I\n\nI", "II", "III", "II\n\nI", "II", "III\n\nI", "II"], 3),
        (["I", "II", "III", "IX", "V", "VI"], 6),
        (["Part I\n\nI", "II", "Part II\n\nI", "II", "III"], 5),
        (["Part I\n\nThe Gate", "The Mill", "The Ford", "Part II\n\nThe Inn", "The Hill", "The Sea"], 6),
        (["I", "II", "III", "Epilogue\n\nI", "II"], 4),
        (["1 Ann", "2 Ben", "3 Ann", "4 Ben", "5 Ann", "6 Ben"], 6),
        (["The Gate", "At the Mill", "Home Again"], 3),
        (["May 1", "May 2", "May 3"], 3),
    ],
)
def test_counting(headings, count):
    assert len(titles(parse_text(book(*headings)))) == count


def test_titles_that_the_contents_name():
    names = ["The gate", "What came of it", "Home"]
    assert titles(parse_text("Contents\n\n" + "\n".join(names) + "\n\n" + book(*names))) == names
    paged = "".join(f"{name.upper()} . . . . {n}\n" for n, name in enumerate(names, 7))
    assert titles(parse_text(f"Contents\n\n{paged}\n" + book(*names))) == names


@pytest.mark.parametrize(
    "inset",
    [
        "She read:\n\n<h2>MILL BURNT DOWN</h2>",
        "<h2>Mill Burnt Down</h2>",
        "<blockquote><h1>MILL BURNT DOWN</h1></blockquote>",
    ],
)
def test_a_headline_starts_no_chapter(page, inset):
    document = page(book("<h2>I</h2>", inset, "<h2>II</h2>", "<h2>III</h2>"))
    assert titles(document) == ["I", "II", "III"]
    assert "mill" in map(str.lower, document.words)


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize("numbers", [("Chapter I", "Chapter II"), ("I", "II", "III", "IV")])
def test_an_anthology_in_which_one_story_has_chapters(page, place, numbers):
    parts = [[f"<h2>{title}</h2>"] for title in ("The Gate", "The Mill", "The Ford")]
    parts.insert(place, [f"<h2>The Sea</h2><h3>{numbers[0]}</h3>", *(f"<h3>{n}</h3>" for n in numbers[1:])])
    document = page(book(*(heading for part in parts for heading in part)))
    assert len(titles(document)) == 3 + len(numbers)
    assert document.words == parse_text(body(count=14 * (3 + len(numbers)))).words


def test_notes_between_titled_chapters_lose_none(page):
    text = "".join(
        f"<h2>{t}</h2>\n\n{body()}\n\n<h3>Author's Note</h3>\n\nI thank Tom.\n\n" for t in ("Up", "On", "Out")
    )
    assert (titles(page(text)), "Tom" in page(text).words) == (["Up", "On", "Out"], False)


def test_an_anthology_in_plain_text():
    document = parse_text(book("THE GATE", "THE MILL", "THE SEA\n\nChapter I", "Chapter II", "THE FORD"))
    assert titles(document) == ["THE GATE", "THE MILL", "Chapter I", "Chapter II", "THE FORD"]


CASTS = [("Ann", "Ben", "John"), ("Dora", "John", "Evan"), ("Fay", "Gus", "Hal")]


def test_stories_with_different_people_are_told_apart(page):
    parts = [f"<h2>{title}</h2>\n\n{body(*cast)}" for title, cast in zip(("Up", "Down", "Out"), CASTS, strict=True)]
    assert stories(page("\n\n".join(parts))) == [0, 1, 2]
    parts += ["<h2>In</h2>", *(f"<h3>Chapter {n}</h3>\n\n{body('Ivy', 'Jo', 'Kit')}" for n in (1, 2))]
    assert stories(page("\n\n".join(parts))) == [0, 1, 2, 3, 3]


def test_stories_that_the_markup_names(tmp_path):
    pages = [f'<article epub:type="se:short-story"><h2>{title}</h2>{html(body())}</article>' for title in ("Up", "Out")]
    assert stories(read_book(write_epub(tmp_path / "a.epub", pages))) == [0, 1]


def test_a_novel_is_one_story():
    assert stories(parse_text(book("THE GATE", "THE MILL", "THE FORD"))) == [0, 0, 0]
    assert (
        stories(parse_text("".join(f"Chapter {n}\n\n{body(*cast)}\n\n" for n, cast in enumerate(CASTS, 1)))) == [0] * 3
    )


PIECES = [
    *("Chapter 1", "Chapter 2", "I", "II", "1", "2", "Part I", "ACT I", "SCENE II", "Contents", "Preface", "Notes:"),
    *(
        "Afterword",
        "By Tom Reed",
        "THE END",
        "THE GATE",
        "THE GATE  3",
        "ANN. Yes.",
        "BEN: [Rising] No.",
        "ANN",
        "Epilogue",
    ),
    *(
        "Prologue",
        "VOL. I. B",
        "* * *",
        "“Go,” she said.",
        "Author's Note",
        "[1] A note.",
        body(count=1),
        body(count=12),
    ),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["\n", "\n\n", "\n\n\n"])), max_size=25))
def test_any_lines_give_a_sound_layout(pieces):
    document = parse_text("".join(piece + gap for piece, gap in pieces))
    layout = document.layout
    for spans in (layout.chapters, layout.skipped, layout.speeches):
        edges = [edge for each in spans for edge in (each.start, each.end)]
        assert edges == sorted(edges)
    assert all(quote.label[0] < quote.label[1] < quote.start for quote in document.quotes if quote.label)
    assert make_document(document.text, layout).words == document.words
