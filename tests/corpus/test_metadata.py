import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmnet import LlmnetError
from llmnet.corpus.metadata import read_metadata

FILES = {"austen/emma.txt": "emma", "jane_eyre.epub": "jane_eyre"}
CLEAN = "file,author,year\nemma.txt,Jane Austen,1815\njane_eyre.epub,Charlotte Brontë,1847\n"
EXPECTED = {"emma": ("Jane Austen", "1815"), "jane_eyre": ("Charlotte Brontë", "1847")}


@pytest.fixture
def read(tmp_path):
    def read(content, files=FILES):
        (tmp_path / "books.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_metadata(tmp_path / "books.csv", files)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "My corpus,,\n,,\n" + CLEAN + ",,\n,,\n",
        CLEAN.replace("\n", ",,\n").replace(",", " , "),
        CLEAN.replace("file", "File Name").replace("emma.txt", "C:\\Novels\\austen\\EMMA.TXT"),
        CLEAN.replace("emma.txt", "Emma").replace("jane_eyre.epub", "Jane Eyre"),
        CLEAN + "emma.txt,Jane Austen,1815\n",
    ],
)
def test_files_as_spreadsheets_save_them(read, content):
    metadata = read(content)
    assert (metadata.columns, metadata.books, metadata.unmatched) == (("author", "year"), EXPECTED, ())


def test_any_column_can_name_the_books(read):
    metadata = read("year,title\n1719,Robinson Crusoe\n1815,Emma\n")
    assert metadata.books == {"emma": ("1815", "Emma")}
    assert metadata.unmatched == ("Line 2 of books.csv (Robinson Crusoe) matches no book.",)


def test_a_row_number_is_not_taken_for_a_numbered_file(read):
    metadata = read("n,file\n1,2\n2,7\n", {"1.txt": "1", "2.txt": "2", "007.txt": "007"})
    assert metadata.books == {"2": ("1",), "007": ("2",)}


def test_a_name_that_two_books_share_needs_its_folder(read):
    metadata = read("file,year\nemma.txt,1\nb/emma.txt,2\n", {"a/emma.txt": "a-emma", "b/emma.txt": "b-emma"})
    assert metadata.books == {"b-emma": ("2",)}
    assert "any of 2 books" in metadata.unmatched[0]


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        ("", "Add a column called file"),
        ("title,year\nUlysses,1922\n", "Add a column called file"),
        ("emma.txt,1815\n", "Add a first row"),
        (CLEAN + "emma.txt,Jane Austen,1816\n", "Lines 2 and 4"),
        (b"PK\x03\x04", "Save its sheet as CSV"),
    ],
)
def test_a_table_that_cannot_be_joined_is_refused(read, content, remedy):
    with pytest.raises(LlmnetError, match=remedy):
        read(content)


@given(cells=st.tuples(*[st.text('ab,;"|', max_size=6)] * 2), delimiter=st.sampled_from(",;\t"))
def test_cells_come_back_whatever_they_hold(tmp_path_factory, cells, delimiter):
    text, path = io.StringIO(), tmp_path_factory.getbasetemp() / "any.csv"
    csv.writer(text, delimiter=delimiter).writerows([("one", "file", "other"), (cells[0], "emma.txt", cells[1])])
    path.write_bytes(text.getvalue().encode())
    assert read_metadata(path, FILES).books == {"emma": cells}


def test_a_row_for_a_namesake_in_another_folder_is_not_joined(read):
    metadata = read("file,year\nbronte/emma.txt,1860\nshelf/austen/emma.txt,1815\nold/jane_eyre.epub,1847\n")
    assert metadata.books == {"emma": ("1815",), "jane_eyre": ("1847",)}
    assert metadata.unmatched == ("Line 2 of books.csv (bronte/emma.txt) matches no book.",)
