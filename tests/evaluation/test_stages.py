import random

import pytest

from llmnet.annotations import Annotations, Mention
from llmnet.datasets.litbank_gold import load_gold
from llmnet.evaluation.degradation import ERRORS, Corruption
from llmnet.evaluation.differences import differences
from llmnet.evaluation.intervals import mean_interval
from llmnet.evaluation.measures import Vertex, make_network
from llmnet.evaluation.networks import gold_network
from llmnet.evaluation.renaming import renamed
from llmnet.evaluation.stages import gold_annotations, gold_labels, labels_of, task_scores, with_gold_chains


def words(gold, spans):
    return [gold.excerpt.text[start:end] for start, end in spans]


def test_gold_labels_narrow_a_mention_to_its_name(mill):
    assert [words(mill, chain) for chain in gold_labels(mill).chains] == [
        ["Mr. Garrow", "he", "him"],
        ["Miss Tull", "She"],
        ["Mrs. Onslow"],
        ["Clara", "she"],
        ["Miller"],
    ]
    assert set(task_scores(labels_of(gold_annotations(mill)), gold_labels(mill)).values()) == {100}


def test_gold_chains_take_in_a_name_with_other_bounds(mill):
    mentions = with_gold_chains(Annotations((Mention(4, 10, "name"),)), mill).mentions
    assert [(m.start, m.kind, m.chain) for m in mentions[:2]] == [(4, "name", 0), (54, "pronoun", 0)]
    assert [m.kind for m in mentions].count("name") == 1


@pytest.mark.parametrize(
    ("error", "change"),
    [
        ("spurious names", (1, 0, 0)),
        ("missed names", (-1, 0, 0)),
        ("spurious mentions", (0, 1, 0)),
        ("spurious links", (0, 0, -1)),
        ("missed links", (0, 0, 1)),
    ],
)
def test_each_step_makes_one_error(mill, error, change):
    def counts(labels):
        return len(labels.names), sum(map(len, labels.chains)), len(labels.chains)

    trial = Corruption(gold_labels(mill), mill.excerpt.tokens, random.Random(0))
    for _ in range(4):
        before = counts(trial.labels)
        ERRORS[error].add(trial)
        assert tuple(now - then for now, then in zip(counts(trial.labels), before, strict=True)) == change


@pytest.mark.parametrize("error", ERRORS)
def test_any_number_of_errors_leaves_labels_well_formed(mill, error):
    truth = gold_labels(mill)
    trial = Corruption(truth, mill.excerpt.tokens, random.Random(1))
    for _ in range(40):
        ERRORS[error].add(trial)
    names, mentions = trial.labels.names, [span for chain in trial.labels.chains for span in chain]
    assert all(one[1] <= other[0] for one, other in zip(names, names[1:], strict=False))  # noqa: RUF007
    assert len(mentions) == len(set(mentions))
    assert task_scores(trial.labels, truth)[ERRORS[error].task] < 60


def test_renaming_keeps_titles_gender_and_families(tiny, mill):
    names = words(renamed(mill), renamed(mill).names)
    assert [name.split()[0] for name in names[:3]] == ["Mr.", "Miss", "Mrs."]
    assert not {"Garrow", "Tull", "Onslow", "Clara"} & set(renamed(mill).excerpt.text.split())
    assert names[3].endswith(("a", "e", "y", "h", "n"))
    assert renamed(mill) == renamed(mill) != renamed(mill, seed=1)
    ferry = renamed(load_gold(tiny / "litbank", "dev")[1])
    wife, husband = words(ferry, ferry.names)
    assert wife.removeprefix("Mrs. ") == husband.removeprefix("Mr. ") != "Hale"


def test_renaming_is_one_to_one_and_keeps_the_gold_network(data):
    def shape(network):
        return sorted((len(v.aliases), v.mentions) for v in network.vertices), sorted(network.edges.values())

    for gold in load_gold(data / "litbank", "train", "dev")[::3]:
        new = renamed(gold)
        changed = {
            (old.lower(), now.lower())
            for old, now in zip(words(gold, gold.excerpt.tokens), words(new, new.excerpt.tokens), strict=True)
            if old != now
        }
        assert len(changed) == len(dict(changed)) == len({now for _, now in changed})
        assert shape(gold_network(new)) == shape(gold_network(gold))


def network(names, *ties):
    return make_network({i: Vertex(frozenset(name.split("|")), i) for i, name in enumerate(names)}, ties)


def test_differences_name_each_kind_of_error():
    gold = network(["Ann|Miss Lee", "Bob", "Cy", "Dot", "Eve"], (0, 1, 4), (0, 3, 2), (0, 4, 4))
    ours = network(["Ann", "Miss Lee", "Bob|Cy", "Bath", "Eve"], (0, 2, 4), (0, 3, 1), (0, 4, 1))
    assert [(mistake.kind, mistake.what) for mistake in differences(ours, gold)] == [
        ("missed character", "Dot"),
        ("spurious character", "Bath"),
        ("merged characters", "Bob + Cy"),
        ("split character", "Ann / Miss Lee"),
        ("missed edge", "Ann / Miss Lee – Bob"),
        ("missed edge", "Ann / Miss Lee – Dot"),
        ("spurious edge", "Ann / Miss Lee – Bath"),
        ("spurious edge", "Ann / Miss Lee – Cy"),
        ("misweighted edge", "Ann / Miss Lee – Eve"),
    ]


def test_namesakes_kept_apart_are_no_error():
    gold = network(["Jo", "Jo"], (0, 1, 1))
    assert differences(gold, gold) == []
    assert [mistake.kind for mistake in differences(network(["Jo"]), gold)] == ["merged characters", "missed edge"]


def test_an_interval_is_about_two_standard_errors_wide_each_way():
    estimate = mean_interval([0, 100] * 50)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((50, 40.2, 59.8), abs=1)
    assert mean_interval([1, 2, 3]).signed.endswith("*")
    assert not mean_interval([-1, 2, 0]).signed.endswith("*")
