import json
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmnet.annotations import Annotations, Mention
from llmnet.cast.model import Cast, Character, Speech
from llmnet.errors import UsageError
from llmnet.network import add_measures, centrality, cooccurrences, tie
from llmnet.options import BuildOptions
from llmnet.result import Result
from llmnet.text.document import Chapter, Document, Layout


def document(size, chapters=(0,), sentences=(0,), paragraphs=(0,)):
    """Token number n lies at offset 2n."""
    starts, bounds = np.arange(size) * 2, [*chapters, size]
    layout = Layout("", tuple(Chapter(n + 1, "", 2 * bounds[n], 2 * bounds[n + 1]) for n in range(len(chapters))), ())
    return Document(
        "x " * size, layout, ["x"] * size, starts, starts + 1, np.array(sentences), np.array(paragraphs), ()
    )


def characters(mentions):
    return tuple(
        Character(owner, owner, (owner,), "unknown", tuple(Mention(2 * a, 2 * b - 1, "name") for a, b in sorted(spans)))
        for owner, spans in mentions.items()
    )


firsts = st.sets(st.integers(1, 59), max_size=8).map(lambda found: [0, *sorted(found)])
token_spans = st.sets(st.tuples(st.integers(0, 59), st.integers(1, 9)).map(lambda s: (s[0], s[0] + s[1])), max_size=8)
options = st.builds(
    lambda window, kind: BuildOptions(window=window, **kind),
    st.integers(1, 12),
    st.sampled_from([{}, {"window_rule": "renard"}, {"unit": "sentences"}, {"unit": "paragraphs"}]),
)


@given(st.dictionaries(st.sampled_from("abcd"), token_spans), firsts, firsts, firsts, options)
def test_weights_and_passages_agree_with_the_definition(mentions, chapters, sentences, paragraphs, options):
    def number(units, span):
        return sum(first <= span[0] for first in units)

    def near(one, other):
        if options.window_rule == "renard":
            low, high = min(one[0], other[0]), max(one[1], other[1])
            thirds = [span for _, span in flat if number(chapters, span) == number(chapters, one)]
            return any(start - options.window <= low and high <= end + options.window for start, end in thirds)
        if options.unit == "tokens":
            return abs(one[0] - other[0]) <= options.window
        units = sentences if options.unit == "sentences" else paragraphs
        return abs(number(units, one) - number(units, other)) < options.window

    flat = [(owner, span) for owner, spans in mentions.items() for span in spans]
    expected = Counter(
        tie(a, b)
        for (a, one), (b, other) in combinations(flat, 2)
        if a != b and number(chapters, one) == number(chapters, other) and near(one, other)
    )
    text = document(70, chapters, sentences, paragraphs)
    result = Result(text, Annotations(), Cast(characters(mentions)), options=options)
    assert result.weights == expected
    for a, b in combinations(mentions, 2):
        passages = result.ties.passages(a, b)
        assert passages == result.ties.passages(b, a)
        assert sum(passage.weight for passage in passages) == expected[tie(a, b)]
        assert all(passage.start <= start < end <= passage.end for passage in passages for start, end in passage.marks)


@pytest.mark.parametrize("rule", ["distance", "renard"])
def test_gold_edges_are_reproduced(data, rule):
    for line in (data.parent / "reference" / "litbank-gold.jsonl").read_text(encoding="utf-8").splitlines():
        gold = json.loads(line)
        cast = characters({str(n): character["mentions"] for n, character in enumerate(gold["characters"])})
        expected = {tie(str(a), str(b)): weight for a, b, weight in gold[f"edges_{rule}"]}
        assert cooccurrences(document(4000), cast, BuildOptions(window_rule=rule)) == expected


def test_one_huge_paragraph_is_counted_without_listing_pairs():
    cast = characters({owner: [(n, n + 1) for n in range(first, 60_000, 2)] for first, owner in enumerate("ab")})
    assert cooccurrences(document(60_000), cast, BuildOptions(unit="paragraphs")) == {("a", "b"): 30_000**2}


def test_networks_by_chapter():
    cast = Cast(characters({"a": [(0, 1), (20, 21)], "b": [(2, 3), (22, 23), (24, 25)], "c": [(12, 13)]}))
    result = Result(document(30, (0, 10, 20)), Annotations(), cast)
    separate, cumulative = result.networks_by_chapter(), result.networks_by_chapter(cumulative=True)
    assert [list(graph.edges(data="weight")) for graph in separate.values()] == [[("a", "b", 1)], [], [("a", "b", 2)]]
    assert dict(separate[2].nodes(data="mentions")) == {"c": 1}
    assert dict(cumulative[2].nodes(data="mentions")) == {"a": 1, "b": 1, "c": 1}
    assert nx.utils.edges_equal(cumulative[3].edges(data=True), result.network.edges(data=True))


def test_a_conversation_counts_turns():
    turns = [(0, "a", "b"), (0, "a", "b"), (1, "b", "a"), (2, "a", None), (3, None, "b"), (4, "a", "a"), (5, "c", "a")]
    speeches = tuple(Speech(4 * n, 4 * n + 1, *turn) for n, turn in enumerate(turns))
    cast = Cast(characters(dict.fromkeys("abc", ())), speeches)
    result = Result(document(30), Annotations(), cast, options=BuildOptions(ties="conversation"))
    assert result.weights == {("a", "b"): 2, ("a", "c"): 1}
    assert [passage.marks for passage in result.ties.passages("b", "a")] == [((0, 1), (4, 5), (8, 9))]


@given(st.integers(0, 12), st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11), st.sampled_from([1, 2, 3, 6]))))
def test_measures_agree_with_networkx_on_any_graph(size, edges):
    graph = nx.empty_graph(size)
    graph.add_edges_from((a, b, {"weight": w, "length": 6 // w}) for a, b, w in edges if a != b and max(a, b) < size)
    add_measures(graph)
    expected = nx.betweenness_centrality(graph, weight="length")
    assert dict(graph.nodes(data="betweenness")) == pytest.approx(expected, abs=1e-6)
    assert sum(rank for _, rank in graph.nodes(data="pagerank")) == pytest.approx(min(size, 1), abs=1e-4)
    component = {node: min(members) for members in nx.connected_components(graph) for node in members}
    communities = {(community, component[node]) for node, community in graph.nodes(data="community")}
    assert sorted(community for community, _ in communities) == list(range(1, len(communities) + 1))


def test_a_heavier_tie_is_a_shorter_distance():
    graph = nx.Graph()
    graph.add_weighted_edges_from([("a", "b", 10), ("b", "c", 10), ("a", "c", 1)])
    add_measures(graph)
    assert {key: graph.nodes["b"][key] for key in ("degree", "strength", "betweenness")} == {
        "degree": 2,
        "strength": 20,
        "betweenness": 1,
    }


def test_sampled_betweenness_is_close_and_repeatable(monkeypatch):
    graph = nx.barabasi_albert_graph(300, 2, seed=1)
    exact = centrality.betweenness(graph)
    monkeypatch.setattr(centrality, "EXACT_PATHS_LIMIT", 200)
    monkeypatch.setattr(centrality, "SAMPLED_SOURCES", 150)
    sampled = centrality.betweenness(graph)
    assert 0 < max(abs(sampled[node] - exact[node]) for node in graph) < 0.05
    assert sampled == centrality.betweenness(graph)


def test_a_new_unit_brings_its_own_window():
    sentences = BuildOptions(window=50).changed(unit="sentences", window=None)
    assert (sentences.window, sentences.changed(unit="tokens").window) == (1, 32)
    assert sentences.changed(window=3).changed(rules="paper", unit="sentences").window == 3


@pytest.mark.parametrize("change", [{"window": 0}, {"unit": "words"}, {"unit": "sentences", "window_rule": "renard"}])
def test_wrong_options_are_usage_errors(change):
    with pytest.raises(UsageError, match="--"):
        BuildOptions().changed(**change)
