import json

import networkx as nx
import pytest
from support_evaluation import llmnet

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
        ("gold.csv", "a,b", "not a .gexf or .graphml"),
        ("gold.gexf", "", "Cannot read"),
        ("gold.graphml", "<html/>", "Cannot read"),
        ("gold.graphml", "\n".join(nx.generate_graphml(nx.Graph([(1, 2, {"weight": "heavy"})]))), "heavy"),
        ("gold.graphml", "\n".join(nx.generate_graphml(nx.Graph([(1, 2, {"weight": -1})]))), "from 0 up"),
        ("gold.graphml", "\n".join(nx.generate_graphml(nx.Graph())), "no named characters"),
    ],
    ids=["absent", "csv", "empty", "html", "word", "negative", "no nodes"],
)
def test_a_bad_file_gets_one_line(folder, name, content, message):
    if content is not None:
        (folder / name).write_text(content, encoding="utf-8")
    (line,) = llmnet("score", folder, folder / name, status=1).splitlines()
    assert message in line
