import pytest
from typer.testing import CliRunner

from llmnet.cli import app
from llmnet.errors import UsageError
from llmnet.text import parse_text, read_book

PROSE = "Ann walked down to the river, where she met her brother. They talked until it was dark."
LONG = "\n\n".join([PROSE] * 15)


def book(*headings, body=PROSE):
    return "".join(f"{heading}\n\n{body}\n\n" for heading in headings)


def titles(document):
    return [chapter.title for chapter in document.layout.chapters]


def extra_words(document):
    return [word for word in document.words if word not in parse_text(PROSE).words]


@pytest.mark.parametrize(
    ("number", "count"),
    [
        (1342, 61),
        (158, 55),
        (110, 59),
        (120, 34),
        (514, 47),
        (6593, 208),
        (15265, 38),
        (543, 39),
        (2489, 136),
        (932, 1),
    ],
)
def test_real_books(data, number, count):
    document = read_book(next((data / "litbank" / "original").glob(f"{number}_*")))
    assert len(document.layout.chapters) == count


def test_a_book_as_downloaded(data):
    document = read_book(data / "gutenberg" / "1342_as_downloaded.txt")
    assert document.layout.title == "Pride and Prejudice"
    assert titles(document) == [f"Chapter {n}" for n in range(1, 62)]
    assert document.words[:4] == ["It", "is", "a", "truth"]
    assert document.words[-3:] == ["uniting", "them", "."]


@pytest.mark.parametrize(
    "headings",
    [
        ["CHAPTER I.", "CHAPTER II.", "Chapter the last."],
        ["CHAPTER TWENTY", "CHAPTER TWENTY-ONE", "CHAPTER ONE HUNDRED AND TWO"],
        ["I", "II", "III"],
        ["1. The Return", "2. Mrs. Todd", "3. The Schoolhouse"],
        ["One", "Two", "Three"],
        ["THE FIRST CHAPTER", "THE SECOND CHAPTER"],
        ["STAVE I: MARLEY'S GHOST", "STAVE II: THE SPIRIT"],
        ["PART ONE", "PART TWO"],
        ["Prologue", "Chapter 1", "Interlude", "Chapter 2", "Epilogue"],
        ["Letter 1", "Letter 2", "Chapter 1", "Chapter 2"],
        ["Chapitre premier", "Chapitre II"],
    ],
)
@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_heading_styles(headings, gap):
    document = parse_text(book(*headings).replace("\n\n", gap))
    assert titles(document) == headings
    assert not extra_words(document)


def test_titles_below_headings_and_volumes_above():
    text = book(
        "VOLUME I\n\nCHAPTER I\n\nThe Ferry", "CHAPTER II\nA Red-Haired Girl.", "VOLUME II\n\nCHAPTER I\n\nHOME"
    )
    document = parse_text(text)
    assert titles(document) == [
        "VOLUME I, CHAPTER I: The Ferry",
        "VOLUME I, CHAPTER II: A Red-Haired Girl.",
        "VOLUME II, CHAPTER I: HOME",
    ]
    assert not extra_words(document)


def test_stories_with_titles_alone():
    assert titles(parse_text(book("THE WELL", "\nA MOTHER", "\nTHE FAIR", body=LONG))) == [
        "THE WELL",
        "A MOTHER",
        "THE FAIR",
    ]


def test_subsections_and_stanzas_are_not_chapters():
    assert len(titles(parse_text(book("CHAPTER I\n\nI", "II", "III", "CHAPTER II\n\nI", "II")))) == 2
    assert titles(parse_text(f"{LONG}\n\n{book('I.', 'II.', 'III.')}{LONG}")) == [""]


@pytest.mark.parametrize(
    "front",
    [
        "THE RIVER\n\nby Jane Doe\n\nCopyright 1901 by the author.\n\nTo my mother.",
        "Contents\n\nChapter 1\nChapter 2\nChapter 3",
        "Chapter 1 . . . . 3\n\nChapter 2 . . . . 17\n\nChapter 3 . . . . 40",
        "CONTENTS.\n\n I. The Ferry\n II. The Inn\n III. Home",
        "CONTENTS\n\nChapter 1\nIn which we meet Tom.\n\nChapter 2\nIn which he leaves us.\n\nChapter 3\nHome Again",
        "Contents\n\nThe Ferry\nThe Inn\nHome",
        "PREFACE\n\nThe author thanks Mr. Murray, who urged her to print these pages.",
        "By Hart.\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\nProduced by Al Haines and others.",
    ],
)
def test_front_matter_holds_no_tokens(front):
    document = parse_text(f"{front}\n\n\n" + book("Chapter 1", "Chapter 2", "Chapter 3", body=LONG))
    assert titles(document) == ["Chapter 1", "Chapter 2", "Chapter 3"]
    assert not extra_words(document)


@pytest.mark.parametrize(
    "matter",
    [
        "[Illustration: Tom at the\ngate [after Hogarth]]",
        "[Picture: Blake Hall]",
        "[Footnote 1: See Gibbon.]",
        "[1] Gibbon says otherwise.--Editor.",
        "*   *   *   *",
        "THE END\n\nTranscriber's Notes\n\nTom was changed to Tim.",
        "End of Project Gutenberg's The River, by Jane Doe\n\nMichael Hart was its founder.",
    ],
)
def test_notes_and_back_matter_hold_no_tokens(matter):
    assert not extra_words(parse_text(book("Chapter 1", "Chapter 2", body=LONG.replace("river", "river[1]")) + matter))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("THE RIVER\n\nTom told us this story one winter.\n\n" + book("I", "II"), "Tom"),
        ("Contents\n\nChapter 1\nChapter 2\n\nTom told us this story.\n\n" + book("Chapter 1", "Chapter 2"), "Tom"),
        ("PROLOGUE\n\nTom drowned in May.\n\n" + book("Chapter 1", "Chapter 2"), "Tom"),
        (book("Chapter 1\n\n“TOM!”", "Chapter 2"), "TOM"),
        (book("Chapter 1\nTom woke early.", "Chapter 2"), "Tom"),
        (book("BOOK I\n\nTom was away that year.\n\nChapter 1", "Chapter 2"), "Tom"),
        ("CHAPTER I In Chancery London .\nThe term was over .\nIt rained .", "London"),
        ("Chapter 1 Sir Walter was a man who never took up a book .\nHe was vain .", "Walter"),
        (book("Chapter 1", "Chapter 2") + "Chapter 3 was the one that Tom liked best.", "Tom"),
        ("Dear Judy:\n\nYour letter is here.", "Judy"),
        ("Emma and Harriet", "Emma"),
        (f"{PROSE} [Tom heard a noise.] {PROSE}", "Tom"),
    ],
)
def test_story_is_never_skipped(text, kept):
    assert kept in parse_text(text).words


def test_an_unheaded_opening_is_a_chapter():
    assert titles(parse_text(f"{PROSE}\n\n{book('I', 'II')}")) == ["", "I", "II"]


def test_overrides(tmp_path):
    text = book("Chapter 1", "~ Spring ~", "Chapter 2", "~ Winter ~")
    assert titles(parse_text(text, chapters="none")) == [""]
    assert titles(parse_text(text, chapters="~|Chapter 1")) == ["Chapter 1", "Spring", "Winter"]
    listed = tmp_path / "headings.txt"
    listed.write_text("chapter 1\r\n\r\nWinter \r\n", encoding="utf-16")
    assert titles(parse_text(text, chapters=str(listed))) == ["Chapter 1", "Winter"]


def test_a_heading_that_runs_into_the_story_keeps_its_words():
    document = parse_text("May 7th.--I met Tom in the lane.\n\nMay 9th.--He left us.", chapters=r"May \d+th")
    assert titles(document) == ["May 7th", "May 9th"]
    assert "Tom" in document.words


@pytest.mark.parametrize(("rule", "cause"), [("(", "valid regular"), ("Canto", "no line"), ("", "no line")])
def test_a_wrong_override_is_refused(rule, cause):
    with pytest.raises(UsageError, match=cause):
        parse_text(book("Chapter 1", "Chapter 2"), chapters=rule)


def test_a_listed_heading_that_is_not_in_the_book_is_named(tmp_path):
    (tmp_path / "list.txt").write_text("Chapter 1\nChapter 9\n", encoding="utf-8")
    with pytest.raises(UsageError, match="'Chapter 9' after"):
        parse_text(book("Chapter 1", "Chapter 2"), chapters=str(tmp_path / "list.txt"))


def test_the_command_prints_one_line_each(tmp_path):
    path = tmp_path / "book.txt"
    path.write_text("THE [bold] \x1b RIVER\n\n" + book("Chapter 1", "Chapter 2"), encoding="utf-8")
    result = CliRunner().invoke(app, ["chapters", str(path)])
    rows = [line.split() for line in result.output.splitlines()]
    assert [row[0] for row in rows[1:4]] == ["skipped", "1", "2"]
    assert "title page: THE [bold] RIVER" in result.output
    assert rows[2][3:] == ["17", "Chapter", "1"]
    assert "1 chapter," in CliRunner().invoke(app, ["chapters", str(path), "--chapters", "none"]).output
