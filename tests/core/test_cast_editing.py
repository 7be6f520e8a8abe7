import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llmnet.corrections.chapters import chapter_name, find_chapters
from llmnet.corrections.editing import with_entry, without_entry
from llmnet.corrections.file import parse_cast_file
from llmnet.errors import LlmnetError
from llmnet.text.document import Chapter, Layout

STYLES = [
    "merge: [[A, B], [C, D]]  # one",
    "merge:\n  # two\n  - [A, B]  # three\n  - - C  # four\n    - D\n# five",
    "Merge: A, B",
    "drop: E, F, G # six",
    "drop:\n\t– “H, Jr.”\n\t– I",
    "drop: [J,  # seven\n  K]",
    "rename:\n  - L: M\n    N: O  # eight\n  - P: '#Q'",
    "narrator: {1-3: R, 4: S}",
    "mentions:\n  12:\n  14: A\nmentions: {16:, 18: null}",
    "assign:\n- name: T  # nine\n  to: U\n- {name: [V, W], new: X}",
    "speaker: {at: 5, to: Y}",
    "places:\n  drop: [Z]  # ten\n  setting: {Z: indoor}",
    "---",
]


def entries(source):
    return list(parse_cast_file(source).corrections.entries)


def comments(source):
    return [line.partition("# ")[2] for line in source.splitlines() if "# " in line]


@pytest.mark.parametrize("style", STYLES)
def test_any_entry_can_be_taken_out_and_the_comments_stay(style):
    source = f"## Mine\n{style}\ngender: {{A: male}}\n"
    for entry in entries(source):
        edited = without_entry(source, entry)
        assert entries(edited) == [other for other in entries(source) if other != entry]
        assert comments(edited) == comments(source)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(STYLES), max_size=3, unique=True), st.sampled_from(["\n", "\r\n"]))
def test_taking_out_what_was_added_restores_the_text(styles, end):
    source = "".join(f"{style}\n" for style in styles).replace("\n", end)
    data = {"name": ["No", "Smith, Jr."], "chapters": "Volume II, Chapter 3", "to": "Who?"}
    added = with_entry(source, "assign", data)
    assert added.startswith(source)
    assert entries(added)[-1].data == data
    assert without_entry(added, entries(added)[-1]) == source


def test_a_new_answer_replaces_the_old_one():
    source = with_entry("rename: {Emma: E., Jane: J.}  # short", "rename", {"emma": "Miss W."})
    assert source == "rename: {Jane: J.}  # short\nrename: {emma: Miss W.}\n"


def test_a_file_in_braces_can_be_added_to():
    assert [entry.data for entry in entries(with_entry('{"drop": ["A"]}', "drop", "B"))] == ["A", "B"]


def test_offsets_bring_the_text_line_once_and_never_bless_another_texts():
    source = with_entry(with_entry("", "mentions", {4: None}, "abc"), "merge", ["Ann@9", "Bo"], "abc")
    assert source.count("text: abc") == 1
    with pytest.raises(LlmnetError, match="another text"):
        with_entry(source, "speaker", {"at": 9, "to": "Ann"}, "def")


def layout(*titles):
    return Layout("", tuple(Chapter(number, title, 0, 0) for number, title in enumerate(titles, 1)), ())


LETTERS = layout("Letter 1: Dec. 11th", "Letter 2: 28th March", *(f"Chapter {number}" for number in range(1, 25)))
VOLUMES = layout(*(f"VOLUME {volume}, CHAPTER {number}" for volume in ("I", "II") for number in ("I", "II", "III")))
BARE = layout("Prologue", "I: The Alm-Uncle", "II: Two Visitors", "III: The End")


@pytest.mark.parametrize(
    ("book", "typed", "numbers"),
    [
        (LETTERS, "21", (21, 21)),
        (LETTERS, "Chapter 21", (23, 23)),
        (LETTERS, "chapter twenty-one", (23, 23)),
        (LETTERS, "Chapters XI–XVI", (13, 18)),
        (LETTERS, "ch. 1-2", (3, 4)),
        (LETTERS, "Letter 2 to Chapter 2", (2, 4)),
        (VOLUMES, "Vol. 2, Chapter 2", (5, 5)),
        (VOLUMES, "Volume II Chapter 1-2", (4, 5)),
        (VOLUMES, "Volume II", (4, 6)),
        (BARE, "Chapter 2", (3, 3)),
        (BARE, "II-III", (3, 4)),
        (BARE, "Prologue - The Alm-Uncle", (1, 2)),
    ],
)
def test_chapters_are_found_as_the_book_prints_them(book, typed, numbers):
    assert find_chapters(book, typed) == numbers


@pytest.mark.parametrize(
    ("book", "typed", "words"),
    [
        (VOLUMES, "Chapter 2", "fits both"),
        (LETTERS, "Chapter 25", "No chapter"),
        (LETTERS, "Chapter 9-3", "not a range"),
    ],
)
def test_a_chapter_in_doubt_is_refused(book, typed, words):
    with pytest.raises(LlmnetError, match=words):
        find_chapters(book, typed)


@pytest.mark.parametrize("book", [LETTERS, VOLUMES, BARE, layout("", "")])
def test_a_chapters_name_finds_it(book):
    assert all(find_chapters(book, chapter_name(book, c.number)) == (c.number, c.number) for c in book.chapters)
