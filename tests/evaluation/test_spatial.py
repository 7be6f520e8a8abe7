import pytest
from support_evaluation import llmnet, rows, scores
from support_llm import MODEL, Server, by_titles

from llmnet.evaluation.intervals import mean_interval
from llmnet.evaluation.spatial import BERT, MAJORITY, confusion, load_task, pair_scores, pooled_scores
from llmnet.pairs import STAGES

COLUMNS = ["ID", "valid_relation", "spatial_relation", "temporal_span", "narrative_tense"]


@pytest.fixture(scope="module")
def task(data):
    return load_task(data / "mobility-books", "test")


@pytest.fixture
def three_pairs(tmp_path):
    folder = tmp_path / "data" / "mobility-books" / "data" / "annotations"
    folder.mkdir(parents=True)
    texts = [f"{key}\t1\tIt was late , and <char> she </char> {verb} <place> the mill </place> ." for key, verb in
             (("a", "sat in"), ("b", "spoke of"), ("c", "slept in"))]  # fmt: skip
    labels = ["a\tVALID\tIN\tPUNCTUAL\tONGOING", "b\tVALID\tNO REL\t\t", "c\tVALID\tIN\tHABITUAL\tONGOING"]
    for split in ("train", "dev"):
        (folder / f"{split}.tsv").write_text("\n".join(["ID\tbook_id\tcontext_100", *texts]), encoding="utf-8")
        (folder / f"{split}.labels.tsv").write_text("\n".join(["\t".join(COLUMNS), *labels]), encoding="utf-8")
    return tmp_path / "data"


@pytest.mark.parametrize(("name", "known"), [(MAJORITY, [79.8, 43.5, 56.5, 71.0]), (BERT, [87.4, 56.8, 74.2, 76.7])])
def test_the_baselines_have_their_known_accuracy(task, name, known):
    marks = pair_scores(task.pairs, task.baselines[name]).values()
    assert [round(mean_interval([m[stage] for m in marks if stage in m]).value, 1) for stage in STAGES] == known


def test_berts_macro_f1_and_mean_are_as_known(task):
    pooled = pooled_scores(task.pairs, task.baselines[BERT]).values()
    assert [round(estimate.value, 1) for estimate in pooled] == [78.8, 45.3, 73.6, 69.0, 73.8]
    assert all(estimate.value - 9 < estimate.low < estimate.value < estimate.high for estimate in pooled)
    assert confusion(task.pairs, task.baselines[BERT], "validity").total() == 501


def test_the_bundled_classifier_answers_every_stage_of_every_row(three_pairs, tmp_path):
    llmnet("bench", "spatial", "--data", three_pairs, "-o", tmp_path / "out")
    predictions = rows(tmp_path / "out" / "predictions.csv")
    assert [list(row) for row in predictions] == [COLUMNS] * 3
    assert all(all(row.values()) for row in predictions)
    assert list(scores(tmp_path / "out")["bundled"]["b"]) == ["validity", "relation"]


def test_a_pair_that_an_llm_fails_on_counts_as_wrong(three_pairs, tmp_path, no_plots):
    with Server(lambda call: "Sorry." if "slept" in call.passage else by_titles(call)) as server:
        run = ("bench", "spatial", "--data", three_pairs, *server.options, "-o", tmp_path / "out")
        assert "3 requests" in llmnet(*run, "--dry-run")
        assert "scores 0 on c" in llmnet(*run, status=3)
    assert [found["relation"] for found in scores(tmp_path / "out")[MODEL].values()] == [100, 0, 0]
    cells = [row for row in rows(tmp_path / "out" / "confusion.csv") if row["system"] == MODEL]
    assert [(c["gold"], c["predicted"]) for c in cells if c["stage"] == "relation"] == [
        ("IN", "(none)"),
        ("IN", "IN"),
        ("NO REL", "IN"),
    ]
