"""Fits the trees of scenes. A model that reads another's answers is fitted on answers for novels that it left out."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from llmnet.scenes.fitted import Company, Models, Wording, divide
from llmnet.scenes.presence import Candidates, in_sequence
from llmnet.scenes.story import holding
from llmnet.scenes.whereabouts import Setting
from llmnet.text.document import Indices
from llmnet.training.boosting import fit_trees, stack
from llmnet.training.scenes.chains import fit_locator
from llmnet.training.scenes.novels import Novel
from llmnet.training.scenes.wording import common_words, fit_wording
from llmnet.trees import Features, Trees

M = TypeVar("M")
T = TypeVar("T")
Rows = tuple[Features, np.ndarray]
"""Features and labels."""

_FOLDS = 4
_RISING = """
set_off new_narrator paragraph opening change newcomers_150 newcomers_500 leavers_150 leavers_500 enters_150 enters_500
has_left_150 has_left_500 peak_150 peak_500 on_stage on_stage_most on_stage_named on_stage_mean on_stage_share speaks
speaks_surely speaks_share hears called says_i beside acquaintances share_of_mentions narrates
alone stays stays_before stays_after speaks_in_book
"""
_FALLING = "spoken_of strangers seen_before seen_after seen_around heard_before heard_after heard_around"
_MONOTONE = dict.fromkeys(_RISING.split(), 1) | dict.fromkeys(_FALLING.split(), -1)


def fit_scenes(novels: Sequence[Novel]) -> Models:
    """All the models."""
    wording = fit_wording(novels, common_words(novels))
    company, settings = fit_company(novels, wording)
    placed = [at for at, novel in enumerate(novels) if len(novel.points) and novel.sites.ids]
    return Models(wording, company, fit_locator([novels[at] for at in placed], [settings[at] for at in placed]))


def fit_company(novels: Sequence[Novel], wording: Wording) -> tuple[Company, list[Setting]]:
    """The models of cuts and presence, with each novel's scenes and who is in them."""
    readings = [wording.read(novel.story) for novel in novels]
    rows = [(features, _cut_labels(novel)) for novel, (_, features) in zip(novels, readings, strict=True)]
    cuts, unseen = _cross_fitted(partial(_fit, trees=100, depth=3), rows)
    divided = [
        divide(novel.story, on_stage, model.predict(features))
        for novel, (on_stage, features), model in zip(novels, readings, unseen, strict=True)
    ]
    rows = [
        (own.features, _presence_labels(n, starts, own)) for n, (starts, _, own) in zip(novels, divided, strict=True)
    ]
    alone, unseen = _cross_fitted(partial(_fit, trees=100, depth=3), rows)
    rows = [
        (in_sequence(own, model.predict(own.features)), labels)
        for (_, _, own), model, (_, labels) in zip(divided, unseen, rows, strict=True)
    ]
    company = Company(cuts, alone, _fit(rows, trees=100, depth=3))
    return company, [
        Setting(novel.story, novel.sites, starts, company.present(own, len(starts)), cut)
        for novel, (starts, cut, own) in zip(novels, divided, strict=True)
    ]


def _cross_fitted(fit: Callable[[Sequence[T]], M], parts: Sequence[T]) -> tuple[M, list[M]]:
    """A model of all the parts, and for each part a model that was fitted without it."""
    folds = [fit([part for i, part in enumerate(parts) if i % _FOLDS != fold]) for fold in range(_FOLDS)]
    return fit(parts), [folds[i % _FOLDS] for i in range(len(parts))]


def _fit(rows: Sequence[Rows], trees: int, depth: int) -> Trees:
    known = [~np.isnan(labels) for _, labels in rows]
    table = stack([{name: column[own] for name, column in f.items()} for (f, _), own in zip(rows, known, strict=True)])
    labels = np.concatenate([labels[own] for (_, labels), own in zip(rows, known, strict=True)])
    return fit_trees(
        table, labels, trees=trees, depth=depth, monotone=_MONOTONE, learning_rate=0.07, num_leaves=2**depth
    )


def _cut_labels(novel: Novel) -> np.ndarray:
    """A labelled scene's start is a cut if another ends there, and a unit next to one is left unlabelled."""
    units, labels = novel.story.units, np.full(len(novel.story.units), np.nan)
    for start, end in novel.scenes.tolist():
        labels[(units > start) & (units < end)] = 0
    cuts = holding(units, np.intersect1d(*novel.scenes.T))
    labels[np.clip(np.concatenate([cuts - 1, cuts + 1]), 0, len(units) - 1)] = np.nan
    labels[cuts] = 1
    labels[np.isin(units, novel.story.chapters)] = np.nan
    return labels


def _presence_labels(novel: Novel, starts: Indices, candidates: Candidates) -> np.ndarray:
    """Someone who is there for half a scene is in it. A scene needs most of its text labelled, or else a sighting."""
    ends = novel.story.ends(starts)
    overlap = np.maximum(
        np.minimum(ends[:, None], novel.scenes[:, 1]) - np.maximum(starts[:, None], novel.scenes[:, 0]), 0
    )
    covered = overlap.sum(axis=1)
    share = (overlap @ novel.present)[candidates.scene, candidates.character] / np.maximum(covered, 1)[candidates.scene]
    labels = np.where((covered >= 0.7 * (ends - starts))[candidates.scene], np.minimum(2 * share, 1), np.nan)
    sighted = novel.sighted[~novel.story.quoted[novel.story.mentions[:, 0]]]
    labels[candidates.row[~np.isnan(sighted)]] = sighted[~np.isnan(sighted)]
    return labels
