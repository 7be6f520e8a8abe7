"""Fits boosted trees with LightGBM, and turns them into the arrays that extraction runs."""

from collections.abc import Mapping, Sequence
from typing import Any

import lightgbm
import numpy as np

from llmnet.trees import Features, Trees


def stack(tables: Sequence[Features]) -> dict[str, np.ndarray]:
    """The rows of several tables of the same features, as one."""
    return {name: np.concatenate([table[name] for table in tables], dtype=np.float32) for name in tables[0]}


def fit_trees(
    features: Features,
    labels: np.ndarray,
    weights: np.ndarray | None = None,
    *,
    trees: int = 300,
    depth: int = 6,
    monotone: Mapping[str, int] | None = None,
    **settings: Any,
) -> Trees:
    """Fit a classifier to labels from 0 to 1. A feature in `monotone` can only raise (1) or lower (-1) the odds."""
    names = list(features)
    parameters = {
        "objective": "cross_entropy",
        "learning_rate": 20 / trees,
        "max_depth": depth,
        "num_leaves": 2 ** (depth - 1),
        "feature_fraction": 0.3,
        "lambda_l2": 10,
        "max_bin": 63,
        "monotone_constraints": [(monotone or {}).get(name, 0) for name in names],
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    table = np.stack([features[name] for name in names], axis=1, dtype=np.float32)
    booster = lightgbm.train(parameters | settings, lightgbm.Dataset(table, labels, weight=weights), trees)
    return _as_arrays([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], names, depth)


def _as_arrays(roots: Sequence[dict[str, Any]], names: list[str], depth: int) -> Trees:
    shape = (len(roots), 2**depth)
    feature, threshold, value = (
        np.zeros(shape, np.int16),
        np.full(shape, np.inf, np.float32),
        np.zeros(shape, np.float32),
    )

    def fill(tree: int, node: dict[str, Any], at: int) -> None:
        if "leaf_value" in node:  # from here, every row goes to the first child
            value[tree, (at << (depth + 1 - at.bit_length())) - 2**depth] = node["leaf_value"]
        else:
            feature[tree, at], threshold[tree, at] = node["split_feature"], node["threshold"]
            fill(tree, node["left_child"], 2 * at)
            fill(tree, node["right_child"], 2 * at + 1)

    for tree, root in enumerate(roots):
        fill(tree, root, 1)
    return Trees(np.array(names), feature, threshold, value)
