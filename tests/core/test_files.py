from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import pytest
from markdown_it import MarkdownIt
from support_core import BOOK, as_graphs, table

import llmnet
from llmnet.output.files import write_folder


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("characters", "id name aliases gender mentions degree strength betweenness pagerank community mobility"),
        ("mentions", "character start end text kind chapter in_speech"),
        ("edges", "source target weight source_name target_name"),
        ("chapters", "chapter title start end"),
        ("quotations", "start end speaker chapter addressee text kind confidence"),
    ],
)
def test_columns(extracted, name, columns):
    assert " ".join(table(extracted / f"{name}.csv")[0]).startswith(columns)


def test_tables_agree_with_the_text_and_with_each_other(extracted):
    assert (extracted / "text.txt").read_bytes() == BOOK.encode()
    mentions, chapters = table(extracted / "mentions.csv"), table(extracted / "chapters.csv")
    for row in mentions + table(extracted / "quotations.csv"):
        chapter = chapters[int(row["chapter"]) - 1]
        assert BOOK[int(row["start"]) : int(row["end"])] == row["text"]
        assert int(chapter["start"]) <= int(row["start"]) < int(chapter["end"])
    edges = table(extracted / "edges.csv")
    for row in table(extracted / "characters.csv"):
        weights = [int(edge["weight"]) for edge in edges if row["id"] in (edge["source"], edge["target"])]
        assert (int(row["degree"]), int(row["strength"])) == (len(weights), sum(weights))
        assert int(row["mentions"]) == sum(mention["character"] == row["id"] for mention in mentions)
    assert [row["speaker"] for row in table(extracted / "quotations.csv")] == ["miss-avery", "mr-finch"]
    spoken = [range(int(row["start"]), int(row["end"])) for row in table(extracted / "quotations.csv")]
    assert all(int(row["in_speech"]) == any(int(row["start"]) in span for span in spoken) for row in mentions)
    assert (extracted / "narration.csv").read_text(encoding="utf-8-sig").split() == ["start,end,narrator"]


def test_graph_files_read_back(extracted):
    network = llmnet.load(extracted).network
    for graph in (nx.read_gexf(extracted / "network.gexf"), nx.read_graphml(extracted / "network.graphml")):
        assert dict(graph.nodes(data=True)) == {n: data | {"label": data["name"]} for n, data in network.nodes.items()}
        assert nx.utils.edges_equal(graph.edges(data="weight"), network.edges(data="weight"))


def test_the_timeline_gives_each_chapters_network_to_another_reader(tmp_path, book):
    """llmnet writes GEXF itself, so networkx's reader is an independent one."""
    result = llmnet.extract(book, tmp_path / "out", method=as_graphs)
    timeline = nx.read_gexf(tmp_path / "out" / "timeline.gexf")
    assert timeline.graph["mode"] == "dynamic"
    assert dict(timeline.nodes(data="spells")) == {"mr-finch": [(1, 2)], "miss-avery": [(1, 2)], "zoe": [(2, 2)]}
    assert timeline["mr-finch"]["miss-avery"]["cumulative_weight"] == [(5, 1, 1), (6, 2, 2)]
    assert timeline["mr-finch"]["zoe"]["spells"] == [(2, 2)]
    weights = {
        (frozenset((edge.get("source"), edge.get("target"))), int(value.get("start"))): int(value.get("value"))
        for edge in ElementTree.parse(tmp_path / "out" / "timeline.gexf").iterfind(".//{*}edge")
        for value in edge.iterfind(".//{*}attvalue[@for='weight']")
    }
    chapters = result.networks_by_chapter().items()
    assert weights == {(frozenset((a, b)), n): w for n, graph in chapters for a, b, w in graph.edges(data="weight")}


def test_absence_from_a_chapter_breaks_a_spell(out):
    (out / "cast.yaml").write_text("merge: [Miss Avery, Mrs. Rudd]\nrename: {Miss Avery: Ann}", encoding="utf-8")
    llmnet.build(out)
    timeline = nx.read_gexf(out / "timeline.gexf")
    assert {data["label"]: data["spells"] for data in timeline.nodes.values()}["Ann"] == [(1, 1), (3, 3)]


def test_a_name_stays_text_in_every_file(out):
    name = '=SUM(1,2) <b>&amp; "Zoë"\x0b\x00 | [x](y)'
    result = llmnet.load(out)
    first, *rest = result.cast.characters
    write_folder(replace(result, cast=replace(result.cast, characters=(replace(first, name=name), *rest))), out)
    assert (out / "characters.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert table(out / "characters.csv")[0]["name"] == f"'{name}"
    assert f"'{name}" in table(out / "edges.csv")[0].values()
    for file in ("network.gexf", "timeline.gexf", "places.gexf", "network.graphml"):
        graph = nx.read_gexf(out / file) if file.endswith("gexf") else nx.read_graphml(out / file)
        assert graph.nodes[first.id]["label"] == name.replace("\x0b\x00", "\ufffd\ufffd")
    page = MarkdownIt("js-default", {"html": True}).render((out / "review.md").read_text(encoding="utf-8"))
    assert "<td>=SUM(1,2) &lt;b&gt;&amp;amp; &quot;Zoë&quot; | [x](y)</td>" in page
    assert llmnet.load(out).notices == []


def test_a_result_shows_itself_in_a_notebook(extracted):
    result = llmnet.load(extracted)
    assert repr(result).startswith("<Result 'letter': 5 characters, ")
    assert result._repr_png_().startswith(b"\x89PNG")
