import json
from collections import Counter
from statistics import fmean

import pytest

from llmnet.datasets.litbank_gold import load_gold
from llmnet.evaluation.measures import HEADLINE, make_network, network_scores
from llmnet.evaluation.networks import gold_network, make_vertex
from llmnet.evaluation.predictions import predicted_network, read_predictions
from llmnet.options import BuildOptions

HUCK = "76_adventures_of_huckleberry_finn"


@pytest.fixture(scope="module")
def golds(data):
    return {gold.excerpt.id: gold for gold in load_gold(data / "litbank", "train", "dev", "test")}


@pytest.fixture(scope="module")
def reference(data):
    lines = (data.parent / "reference" / "litbank-gold.jsonl").read_text(encoding="utf-8").splitlines()
    return {row["id"]: row for row in map(json.loads, lines)}


def offsets(gold, spans):
    return sorted((gold.excerpt.tokens[first][0], gold.excerpt.tokens[last - 1][1]) for first, last in spans)


def test_the_test_split_is_the_excerpts_with_ten_characters(golds, reference):
    assert {key: gold.excerpt.split for key, gold in golds.items()} == {k: r["split"] for k, r in reference.items()}
    assert Counter(gold.excerpt.split for gold in golds.values()) == {"train": 63, "dev": 7, "test": 30}
    assert all((len(gold.characters) >= 10) == (gold.excerpt.split == "test") for gold in golds.values())


def test_names_agree_with_the_reference(golds, reference):
    different = [key for key, gold in golds.items() if list(gold.names) != offsets(gold, reference[key]["names"])]
    assert different == [HUCK]
    extra = set(golds[HUCK].names) - set(offsets(golds[HUCK], reference[HUCK]["names"]))
    assert {golds[HUCK].excerpt.text[start:end] for start, end in extra} == {"Tom"}  # there, "Tom 's"


def test_mentions_agree_with_the_reference(golds, reference):
    for key, gold in golds.items():
        ours = sorted([(m.start, m.end) for m in chain] for chain in gold.characters)
        assert ours == sorted(offsets(gold, c["mentions"]) for c in reference[key]["characters"]), key


@pytest.mark.parametrize(("rule", "test_edges"), [("distance", 744), ("renard", 882)])
def test_networks_agree_with_the_reference(golds, reference, rule, test_edges):
    edges = 0
    for key, gold in golds.items():
        characters = reference[key]["characters"]
        vertices = dict(enumerate(make_vertex(c["names"], len(c["mentions"])) for c in characters))
        network = gold_network(gold, BuildOptions(window_rule=rule))
        assert network == make_network(vertices, reference[key][f"edges_{rule}"]), key
        assert set(network_scores(network, network).values()) == {100}
        edges += len(network.edges) * (gold.excerpt.split == "test")
    assert edges == test_edges


@pytest.mark.parametrize(
    ("rule", "expected", "digits"), [("distance", [58.06, 28.34, 16.43], 2), ("renard", [58.1, 27.2], 1)]
)
def test_renards_predictions_score_as_known(data, golds, rule, expected, digits):
    options = BuildOptions(window_rule=rule)
    scores = [
        network_scores(predicted_network(golds[key].excerpt, characters, options), gold_network(golds[key], options))
        for key, characters in read_predictions(data.parent / "reference" / "renard-predictions.json").items()
    ]
    assert len(scores) == 30
    assert [round(fmean(score[m] for score in scores), digits) for m in HEADLINE[: len(expected)]] == expected
