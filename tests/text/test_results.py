"""What reading means for the results."""

import json
import runpy
from pathlib import Path

import pytest
import support_text as forms
from support_core import table
from typer.testing import CliRunner

import llmnet
from llmnet.annotations import Annotations, Mention, Quotation
from llmnet.cli import app
from llmnet.corpus import build_corpus
from llmnet.text import parse_text
from llmnet.voices.labels import with_labels

PLAY = (
    "MAUD. Oh, is the post come? I have been up since six.\n\nCRAKE. I have it here. [He sits.] You may read it.\n\n"
    "MAUD. Then I shall.\n\nCRAKE. Well, I told you so, Maud.\n\nMAUD. You did.\n\nMAUD. And I did not listen.\n"
)


def nobody(document):
    return Annotations()


def test_a_label_overrules_the_model():
    document = parse_text(PLAY)
    said = Quotation(*document.offsets(document.quotes[0].start, document.quotes[0].end))
    found = with_labels(document, Annotations((Mention(0, 8, "name"),), quotations=(said,)))
    assert [document.phrase(m.start, m.end) for m in found.mentions] == ["MAUD", "CRAKE"] * 2 + ["MAUD"] * 2
    assert (found.quotations[0].speaker, found.quotations[0].confidence) == ((0, 4), 1.0)


def test_a_play_has_its_labelled_speakers_and_no_narrator(tmp_path):
    llmnet.extract(parse_text(PLAY), tmp_path, places=False)
    result = llmnet.load(tmp_path)
    assert sorted(result.characters) == ["crake", "maud"]
    assert [speech.speaker for speech in result.cast.speeches] == [
        "maud",
        "crake",
        "crake",
        "maud",
        "crake",
        "maud",
        "maud",
    ]


def test_a_doubt_ends_the_command_and_heads_the_report(tmp_path):
    (tmp_path / "book").mkdir()
    for number in (1, 2):
        text = "".join(
            f"Chapter {n}\n\n" + "Ann sat down by the fire. " * 25 + "\n\n" for n in (4 * number - 3, 4 * number - 2)
        )
        (tmp_path / "book" / f"{number}.txt").write_text(text, encoding="utf-8")
    run = CliRunner().invoke(app, ["extract", str(tmp_path / "book"), "--one-book", "-o", str(tmp_path / "out")])
    assert run.exit_code == 0
    assert "4 chapters" in run.output
    for text in (run.output, (tmp_path / "out" / "report.html").read_text(encoding="utf-8")):
        assert "The headings jump from 2 to 5" in text


@pytest.mark.filterwarnings("ignore::llmnet.Notice")
def test_tei_headers_are_a_corpuss_metadata(tmp_path):
    shelf, out = tmp_path / "shelf", tmp_path / "out"
    shelf.mkdir()
    for name, author in (("up", "Hale"), ("down", "Reed")):
        header = f"<fileDesc><titleStmt><author>{author}</author></titleStmt></fileDesc>"
        (shelf / f"{name}.xml").write_text(forms.tei(f"<p>Ann went {name}.</p>", header=header), encoding="utf-8")
    (shelf / "catalogue.xml").write_text("<list/>", encoding="utf-8")
    assert llmnet.extract_corpus(shelf, out, method=nobody, group_by="author").complete
    assert {row["book"]: row["author"] for row in table(out / "books.csv")} == {"up": "Hale", "down": "Reed"}
    assert json.loads((out / "books" / "up" / "run.json").read_bytes())["metadata"]["author"] == "Hale"
    (tmp_path / "own.csv").write_text("file,Author\nup.xml,Zoë Hale\n", encoding="utf-8")
    build_corpus(out, metadata=tmp_path / "own.csv")
    assert {row["book"]: row["Author"] for row in table(out / "books.csv")} == {"up": "Zoë Hale", "down": "Reed"}


@pytest.mark.parametrize(
    "name",
    [
        "eltec/ENG18952_Wells.xml",
        "eltec/ENG19170_Conrad.xml",
        "standard-ebooks/hermann-hesse_siddhartha.epub",
        "standard-ebooks/yevgeny-zamyatin_we.epub",
    ],
)
def test_real_books_give_their_markups_chapters(data, name):
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "chapters.py"))
    assert set(benchmark["found_chapters"](data / name)) == {benchmark["marked_chapters"](data / name)}
