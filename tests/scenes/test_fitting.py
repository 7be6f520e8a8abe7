"""The labels, the scores and the fitting."""

import numpy as np
import pytest
from support_scenes import TEXT, outline, staged

from llmnet.cli.bench_common import conclude
from llmnet.datasets.casts import LabelledCast, Person, fingerprint, labelled_casts
from llmnet.datasets.knuth import Encounters, load_encounters
from llmnet.datasets.scenes import LabelledScene, LabelledScenes, Point, labelled_scenes
from llmnet.evaluation.scenes import compare_encounters, compare_whereabouts


def point(words, town):
    return Point(fingerprint(TEXT, TEXT.index(words)), words.split()[0], town=(town,))


POINTS = point("Basil met", "Orley"), point("Clara received", "Bath"), point("Anne stayed", "Bath")


def test_no_novel_that_is_scored_is_fitted_on():
    splits = {cast.book: cast.split for cast in labelled_casts()}
    assert all((splits.get(own.book) == "train") == (own.split == "train") for own in labelled_scenes())
    assert sum(len(own.points) for own in labelled_scenes() if own.split == "test") >= 300


def test_knuths_groups_become_pairs(data):
    encounters = load_encounters(data, "david")
    assert frozenset(("DC", "WM")) in encounters.pairs
    assert frozenset(("CC", "WM")) not in encounters.pairs
    assert encounters.names["WM"] == "Mr. Micawber"


def test_the_scores_count_what_they_say(capsys):
    result = staged()
    pairs = frozenset(map(frozenset, (("A", "B"), ("B", "C"), ("A", "Z"))))
    knuth = Encounters(pairs, {"A": "Anne", "B": "Basil", "C": "Clara", "Z": "Zed"})
    met = compare_encounters([("story", "scenes", result)], {"story": knuth})
    assert met.scores["scenes"]["story"] == {"precision": 50, "recall": 50, "f1": 50}
    labels = LabelledScenes("story", "dev", points=(*POINTS, point("Anne took", "Rome")))
    where = compare_whereabouts([("story", "scenes", result)], {"story": labels})
    assert where.scores["scenes"]["story"] == {"right": 75, "wrong": 25, "unknown": 0}
    for comparison, caption in ((met, "Knuth's encounters, 1 novel"), (where, "whereabouts, dev split, 1 novel")):
        conclude(comparison, None)
        assert caption in capsys.readouterr().out


def test_fitted_models_are_saved_and_used(tmp_path, monkeypatch):
    pytest.importorskip("lightgbm", reason="needs the extra train")
    from llmnet.training.scenes.fit import fit_scenes
    from llmnet.training.scenes.novels import labelled_novel

    result = staged()
    marks = [fingerprint(TEXT, TEXT.index(words)) for words in ("Anne arrived at O", "The next", "Anne stayed")]
    scenes = LabelledScene(*marks[:2], (0, 1)), LabelledScene(*marks[1:], (0, 2))
    people = tuple(Person(name, aliases=(name,)) for name in ("Anne", "Basil", "Clara", "Denis"))
    cast = LabelledCast("story", "eltec", "train", people)
    novel = labelled_novel(result, LabelledScenes("story", "train", scenes, points=POINTS), cast)
    assert np.nansum(novel.present) == 4
    fit_scenes([novel] * 8).save(tmp_path)
    monkeypatch.setenv("LLMNET_SCENE_WEIGHTS", str(tmp_path))
    assert outline(staged()) == outline(result)
    monkeypatch.setenv("LLMNET_SCENE_WEIGHTS", str(tmp_path / "none"))
    with pytest.raises(Exception, match="train-scenes"):
        staged()
