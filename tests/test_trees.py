import numpy as np
import pytest

from llmnet.trees import Trees, load_trees


def test_a_tree_is_followed_to_its_leaf(tmp_path):
    feature, threshold = np.array([[0, 0, 1, 1]]), np.array([[0, 0.5, 10, np.inf]])
    Trees(np.array(["a", "b"]), feature, threshold, np.array([[-2.0, -1.0, 3.0, 0.0]])).save(tmp_path / "trees.npz")
    rows = {"b": np.array([10, 11, 99]), "a": np.array([0, 0.5, 1])}
    assert load_trees(tmp_path / "trees.npz").log_odds(rows).tolist() == [-2, -1, 3]


def test_fitted_trees_give_the_probabilities_that_made_the_labels():
    pytest.importorskip("lightgbm", reason="needs the extra `train`")
    from llmnet.training.boosting import fit_trees

    a, b, draw = np.random.default_rng(0).random((3, 4000))
    truth = np.where(a > 0.5, np.where(b > 0.3, 0.9, 0.5), 0.1)
    trees = fit_trees({"a": a, "b": b}, draw < truth, trees=40, depth=3, learning_rate=0.2, feature_fraction=1)
    assert np.abs(trees.predict({"a": a, "b": b}) - truth).mean() < 0.05
    assert trees.predict({"a": a[:0], "b": b[:0]}).shape == (0,)
