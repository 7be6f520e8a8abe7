"""Speech and a pair's course, against a dialogue counted by hand."""

import networkx as nx
import pytest
from support_core import as_graphs, refusal, run, table
from support_report import make_book

import llmnet
from llmnet.annotations import Annotations
from llmnet.cast.model import Cast, Character, Speech
from llmnet.output.figures import draw_pair

LINES = [
    ("Well—I don’t know,", 0, "ann", "bea", "speech", 0.9),
    ("my sister-in-law.", 0, "ann", "bea", "speech", 0.9),
    ("You do.", 1, "bea", "ann", "speech", 0.7),
    ("Perhaps so.", 2, "ann", "bea", "speech", 0.69),
    ("Who is there?", 3, None, None, "speech", None),
    ("…", 4, "cy", "ann", "speech", 1.0),
    ("It is only I.", 5, "cy", "ann", "speech", 1.0),
    ("Come in, then.", 6, "ann", "cy", "speech", None),
    ("Alas!", 7, "ann", "ann", "speech", 0.9),
    ("Good day.", 8, "dee", "ann", "speech", 0.9),
    ("Dear Bea,", 9, "cy", "bea", "letter", 0.8),
    ("I am gone.", 9, "cy", "bea", "letter", 0.8),
    ("Come back.", 10, "bea", "cy", "letter", 0.4),
    ("Once I was young.", 11, "bea", None, "tale", 0.9),
]
GENDERS = {"ann": "female", "bea": "female", "cy": "male", "dee": "unknown"}


@pytest.fixture(scope="module")
def result():
    text = "Chapter 1\n\n" + "\n\n".join(line[0] for line in LINES).replace("Come in", "Chapter 2\n\nCome in")
    speeches = tuple(Speech(text.index(words), text.index(words) + len(words), *rest) for words, *rest in LINES)
    cast = Cast(tuple(Character(id, id.title(), (id.title(),), own, ()) for id, own in GENDERS.items()), speeches)
    return llmnet.Result(make_book(text), Annotations(), cast)


def rows(result, name, *columns):
    return list(zip(*(result.tables()[name][column] for column in columns), strict=True))


def test_words_and_turns_of_each_character(result):
    assert rows(
        result, "speech", "character", "words", "turns", "uncertain_words", "uncertain_turns", "word_share"
    ) == [
        ("ann", 6 + 3 + 1, 3, 2, 1, round(10 / 18, 4)),
        ("cy", 4, 1, 0, 0, round(4 / 18, 4)),
        ("bea", 2, 1, 0, 0, round(2 / 18, 4)),
        ("dee", 2, 1, 0, 0, round(2 / 18, 4)),
    ]


def test_letters_and_tales_are_apart(result):
    found = rows(result, "speech", "character", "letters", "letter_words", "uncertain_letter_words", "tale_words")
    assert found[1:3] == [("cy", 1, 5, 0, 0), ("bea", 0, 0, 2, 4)]
    assert ("cy", "bea", 0, 5) in rows(result, "addresses", "speaker", "addressee", "words", "letter_words")


def test_the_graph_has_an_arc_for_each_sure_direction(result):
    arcs = {(a, b): (d["weight"], d["words"], d["uncertain_turns"]) for a, b, d in result.speech_network.edges.data()}
    assert arcs == {
        ("ann", "bea"): (1, 6, 1),
        ("bea", "ann"): (1, 2, 0),
        ("cy", "ann"): (1, 4, 0),
        ("ann", "cy"): (1, 3, 0),
        ("dee", "ann"): (1, 2, 0),
    }


def test_shares_by_gender_and_talk_between_women(result):
    columns = "gender", "speakers", "word_share", "turn_share", "words_to_women", "words_to_men", "same_gender_share"
    assert rows(result, "speech_by_gender", *columns, "uncertain_words") == [
        ("female", 2, 12 / 16, 4 / 5, 8, 3, round(8 / 15, 4), 2),
        ("male", 1, 4 / 16, 1 / 5, 4, 0, 0, 0),
        ("unknown", 1, None, None, 2, 0, None, 0),
        ("unattributed", 0, None, None, 0, 0, None, 3),
    ]


def test_a_pairs_figure_has_each_ones_words_on_a_side_of_its_own(result):
    bars = draw_pair(result, "Ann", "cy").axes[1].patches
    assert [(round(bar.get_center()[0]), bar.get_height()) for bar in bars if bar.get_height()] == [(2, 3), (1, -4)]
    assert len(draw_pair(result, "Bea", "Dee").axes) == 1


def test_the_files_of_a_book(out):
    assert [tuple(row.values()) for row in table(out / "edges_by_chapter.csv")] == [
        (str(chapter), *sorted(pair), str(weight))
        for chapter, graph in llmnet.load(out).networks_by_chapter().items()
        for *pair, weight in sorted(graph.edges(data="weight"), key=lambda edge: (-edge[2], sorted(edge[:2])))
    ]
    graph = nx.read_gexf(out / "speech.gexf")
    assert graph.is_directed() and graph["miss-avery"]["mr-finch"]["words"] == 4
    assert [(row["cast"], bool(row["density"])) for row in table(out / "measures.csv")] == [("all", 1), ("main", 0)]


def test_the_command_draws_a_pair(out):
    assert run("figures", out, "--pair", "Miss Avery", "mr-finch", "--format", "svg", "--chapters", "1").exit_code == 0
    assert (out / "figures" / "pair-miss-avery-mr-finch.svg").stat().st_size
    assert "Thornby is a place" in refusal("figures", out, "--pair", "Thornby", "Zoë")
    assert "Both names are Zoë" in refusal("figures", out, "--pair", "zoe", "Zoë")


def test_llm_e2e_has_a_course_and_no_speech(book):
    result = llmnet.extract(book, method=as_graphs)
    assert result.tables()["speech"]["words"] == result.tables()["speech_by_gender"]["words"] == []
    assert [bar.get_height() for bar in draw_pair(result, "Miss Avery", "Mr. Finch").axes[0].patches] == [5, 1]
