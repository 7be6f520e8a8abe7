import json

import networkx as nx
import pytest
from support_evaluation import llmnet

from llmnet.evaluation.graph_input import read_network
from llmnet.output.graph_files import write_gexf, write_graphml


@pytest.fixture
def folder(tmp_path):
    graph = nx.Graph()
    graph.add_node("anne", name="Anne Elliot", aliases="Anne|Miss Elliot", mentions=9)
    graph.add_node("zoe", name="Zoë", aliases="Zoë", mentions=3)
    graph.add_node("narrator", name="Narrator", aliases="", mentions=20)
    graph.add_weighted_edges_from([("anne", "zoe", 3), ("narrator", "anne", 8)])
    write_graphml(graph, tmp_path / "network.graphml")
    write_gexf(graph, tmp_path / "network.gexf")
    return tmp_path


def score(*arguments):
    return json.loads(llmnet("score", *arguments, "--json"))


def test_a_folder_and_its_files_are_one_network(folder):
    assert set(score(folder, folder / "network.gexf").values()) == {100}
    assert llmnet("score", folder / "network.gexf", folder).count("100.00") == 9


@pytest.mark.parametrize(("write", "name"), [(nx.write_gexf, "gold.GEXF"), (nx.write_graphml, "gold.graphml")])
def test_a_gold_graph_needs_only_names(folder, write, name):
    gold = nx.DiGraph([("Anne", "n1"), ("n1", "Anne"), ("Anne", "Mary")])
    gold.nodes["n1"]["label"] = "Zoë"
    write(gold, folder / name)
    found = score(folder, folder / name, "--errors")
    assert [found[m] for m in ("Pre_V", "Rec_V", "WPre_E", "Rec_E")] == pytest.approx([75, 200 / 3, 100, 50])
    assert [error["what"] for error in found["errors"]] == ["Mary", "Anne – Mary"]


def test_networks_that_share_no_name_get_a_hint(folder):
    nx.write_graphml(nx.path_graph(3), folder / "numbers.graphml")
    assert "share no name" in llmnet("score", folder, folder / "numbers.graphml")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.gexf", None, "There is no"),
        ("gold.net", "a b", "not a .gexf, .graphml"),
        ("gold.gexf", "", "Cannot read"),
        ("gold.graphml", "<html/>", "Cannot read"),
        ("gold.graphml", "\n".join(nx.generate_graphml(nx.Graph([(1, 2, {"weight": "heavy"})]))), "heavy"),
        ("gold.graphml", "\n".join(nx.generate_graphml(nx.Graph([(1, 2, {"weight": -1})]))), "from 0 up"),
        ("gold.graphml", "\n".join(nx.generate_graphml(nx.Graph())), "no named characters"),
    ],
    ids=["absent", "pajek", "empty", "html", "word", "negative", "no nodes"],
)
def test_a_bad_file_gets_one_line(folder, name, content, message):
    if content is not None:
        (folder / name).write_text(content, encoding="utf-8")
    (line,) = llmnet("score", folder, folder / name, status=1).splitlines()
    assert message in line


GEPHI = """<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz" version="1.3">
<graph defaultedgetype="undirected">
<attributes class="node"><attribute id="0" title="Aliases" type="string"/></attributes>
<attributes class="edge" mode="dynamic"><attribute id="weight" title="Weight" type="double"/></attributes>
<nodes>
<node id="0" label="A"><attvalues><attvalue for="0" value="Anne|Miss Elliot"/></attvalues>
<viz:color hex="#aa0000"/></node><node id="1" label="Zoë"/><node id="2" label="Mary"/>
</nodes>
<edges><edge source="0" target="1" weight="3.0"/><edge source="1" target="2"/></edges>
</graph></gexf>"""
TIMELINE = '<attvalue for="weight" value="1" timestamp="1"/><attvalue for="weight" value="2" timestamp="2"/>'


@pytest.mark.parametrize(
    "saved",
    [
        GEPHI,
        GEPHI.replace("//gexf.net", "//www.gexf.net"),
        GEPHI.replace('weight="3.0"', 'weight="3.0" type="directed"'),
        GEPHI.replace('"string"', '"liststring"').replace("Anne|Miss Elliot", "[Anne, &quot;Miss Elliot&quot;]"),
        GEPHI.replace('weight="3.0"/>', f"><attvalues>{TIMELINE}</attvalues></edge>"),
        GEPHI.replace('weight="3.0"/>', '/><edge source="1" target="0" weight="2" kind="letters"/>'),
        GEPHI.replace("ë", "e\u0308"),
    ],
    ids=["1.3", "older namespace", "mixed", "list", "timeline", "parallel", "decomposed"],
)
def test_a_graph_as_gephi_saves_it(tmp_path, saved):
    (tmp_path / "gold.gexf").write_text(saved, encoding="utf-8")
    network = read_network(tmp_path / "gold.gexf")
    assert [vertex.label for vertex in network.vertices] == ["Anne / Miss Elliot", "Mary", "Zoë"]
    assert network.edges == {(0, 2): 3, (1, 2): 1}


def test_an_edge_needs_both_its_nodes(folder):
    (folder / "gold.gexf").write_text(GEPHI.replace('target="2"', 'target="7"'), encoding="utf-8")
    assert "ends at 7, which is no node" in llmnet("score", folder, folder / "gold.gexf", status=1)


@pytest.mark.parametrize("typed", ["Anne; Miss Elliot", "Anne|miss elliot"])
def test_aliases_that_nearly_match_are_pointed_out(folder, typed):
    (folder / "gold.gexf").write_text(GEPHI.replace("Anne|Miss Elliot", typed), encoding="utf-8")
    assert "“Miss Elliot” is not" in " ".join(llmnet("score", folder, folder / "gold.gexf").split())


def test_a_gold_without_counts_does_not_favour_the_rarest_part_of_a_split_character(tmp_path):
    ours = nx.Graph([("Anne", "Zoë"), ("Zoë", "Mary")])
    ours.add_nodes_from([("Anne", {"mentions": 500}), ("Miss Elliot", {"mentions": 2})])
    nx.write_graphml(ours, tmp_path / "ours.graphml")
    (tmp_path / "gold.gexf").write_text(GEPHI, encoding="utf-8")
    assert score(tmp_path / "ours.graphml", tmp_path / "gold.gexf")["F1_E"] == 100
