"""The benchmarks of families and of relations, on a story whose answers are known."""

from dataclasses import replace

import pytest
from support_core import refusal
from support_relations import STORY, by_rule

from llmnet.annotations import Claim
from llmnet.datasets.casts import LabelledCast, Person
from llmnet.datasets.families import _family, labelled_families
from llmnet.datasets.relations import PATHS, LabelledPair, load_pairs
from llmnet.evaluation import families
from llmnet.evaluation.relations import compare_relations
from llmnet.evaluation.saving import save
from llmnet.pipeline import assemble
from llmnet.relations.kinship import find_kin
from llmnet.text import parse_text

NAMES = {"Pa": ("Mr. Hale",), "Ma": ("Mrs. Hale",), "Agnes": ("Agnes",), "Tom": ("Tom",), "Quill": ("Dr. Quill",)}
CAST = LabelledCast("mill", "litbank", "dev", tuple(Person(name, aliases=own) for name, own in NAMES.items()))


@pytest.fixture(scope="module")
def result():
    document = parse_text(STORY)
    return assemble(document, by_rule(document))


def values(comparison, system):
    return {measure: round(estimate.value) for measure, estimate in comparison.estimates[system].items()}


def test_families_are_scored_by_facts(result, monkeypatch, tmp_path):
    """Of the six facts found, four are labelled, one is not scored and one is false. Quill's marriage is missed."""
    monkeypatch.setattr(families, "MAIN", 2)
    family = _family(CAST, ["Pa + Ma > Agnes", "Ma > Tom", "Quill + Agnes", "~ Agnes; Tom"])
    comparison = families.compare_families([(family, result)])
    assert values(comparison, "offline").items() >= {"precision": 80, "recall": 80, "spouse_recall": 50}.items()
    save(comparison, tmp_path / "out")
    assert "false,Pa,parent,Tom" in (tmp_path / "out" / "errors.csv").read_text(encoding="utf-8-sig")


def test_silence_on_a_labelled_pair_is_wrong(result):
    labels = [
        LabelledPair("Tom Hale", "Mrs. Hale", "familial", "positive"),
        LabelledPair("Agnes", "Dr. Quill", "social", "negative"),
        LabelledPair("Dr. Quill", "Tom", "social", "positive"),
        LabelledPair("The carter", "Tom", "professional", "positive"),
    ]
    said = Claim("Agnes", "Dr. Quill", (0, len(STORY)), (20, 30))
    claims = (replace(said, role="enemy"), replace(said, warmth=-2))
    asked = replace(result, annotations=replace(result.annotations, claims=claims))
    comparison = compare_relations({"offline": {"mill": result}, "llm": {"mill": asked}}, {"mill": labels})
    assert [values(comparison, name)["coarse"] for name in ("offline", "llm", "commonest label")] == [25, 50, 50]
    assert values(comparison, "llm").items() >= {"answered": 50, "of_answered": 100, "affinity": 25}.items()


def test_the_labels_load_and_no_benchmark_novel_is_trained_on(data):
    pairs = load_pairs(data)
    assert sum(map(len, pairs.values())) == 452
    assert all((data / path).is_file() for path in PATHS.values())
    trained = [family.cast.book for family in labelled_families() if family.split == "train"]
    assert len(trained) == 77
    assert not [book for book in trained for path in PATHS.values() if f"/{book}." in path]


def test_missing_labels_are_named(tmp_path):
    assert "character_relation_annotations.txt is missing" in refusal("bench", "relations", "--data", tmp_path)


def test_refitted_weights_are_used(result, tmp_path, monkeypatch):
    """Taught that only the Hales' marriage holds, the models say so."""
    pytest.importorskip("lightgbm")
    from llmnet.training.kinship import fit, run

    monkeypatch.setattr(fit, "COVERED", 2)
    monkeypatch.setattr(LabelledCast, "read", lambda cast, data: result.document)
    monkeypatch.setattr(run, "build_cast", lambda document, annotations: result.cast)
    run.train_kin([_family(CAST, ["Pa + Ma"])] * 40, tmp_path, tmp_path, read=0)
    monkeypatch.setenv("LLMNET_KIN_WEIGHTS", str(tmp_path))
    assert [relation.key for relation in find_kin(result.document, result.cast)] == [("mr-hale", "spouse", "mrs-hale")]
