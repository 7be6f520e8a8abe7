"""Fits the trees that find letters, tales, narrators and genders."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from llmnet.datasets.voices import LabelledVoices, find_stretches
from llmnet.training.boosting import fit_trees, stack
from llmnet.training.voices.novels import Novel
from llmnet.trees import Features, Trees
from llmnet.voices.fitted import Finders
from llmnet.voices.gender import clues
from llmnet.voices.insets import RESUMED, closing_features, long_speeches, opening_features
from llmnet.voices.mentions import SIGN, Mentions
from llmnet.voices.narrators import first_person, name_features
from llmnet.voices.paragraphs import paragraph_features
from llmnet.voices.words import Words, count, nearest, shifted

_CUES = ("ends in colon -1", "greets", "greets +1", "set off", "tagged as written", "twice marked", "shouted head")
_CUED, _SAMPLED = 0.5, 0.03
"""The shares of the paragraphs with a cue, and of the others, that are trained on as opening no letter."""
_OPENING, _UNCUED = 2.0, 8.0
"""The weights of a letter's first paragraph, and of one without a cue. Some letters have no label."""
_MONOTONE = {
    **dict.fromkeys(("led in as written", "led in by its last word", "opens like a letter", "cues in lead"), 1),
    **dict.fromkeys(("set off", "greets", "announced", "tagged as written", "writing in lead", "writing in tag"), 1),
    **dict.fromkeys(("since written and not said", "since written", "since writing", "since document"), -1),
    **dict.fromkeys(("saying in lead", "saying in tag", "verse in lead", "paragraphs until signature"), -1),
    **dict.fromkeys(("signed ahead, unannounced", "signed ahead, ungreeted", "signed ahead, unbroken"), 1),
}


class Rows(NamedTuple):
    """Examples from one novel."""

    features: Features
    labels: np.ndarray
    weights: np.ndarray


class Examples(NamedTuple):
    """What one novel teaches each finder."""

    openings: list[Rows]
    closings: list[Rows]
    tales: Rows
    names: Rows
    clues: Rows


def _letters(novel: Novel, unseen: np.ndarray, words: Words) -> tuple[list[Rows], list[Rows]]:
    """Whether a letter opens at each paragraph outside the letters, and whether it closes at each one inside."""
    features, starts = paragraph_features(words), words.paragraph_edges[:-1]
    spans = [words.paragraph[[start, end - 1]] for (start, end), inset in novel.insets if inset.kind == "letter"]
    firsts, lasts = np.array(spans, dtype=np.int64).reshape(-1, 2).T
    numbers, closings = np.arange(len(starts)), []
    opens, inside = np.isin(numbers, firsts), np.zeros(len(starts), dtype=bool)
    for first, last in spans:
        inside[first : last + 1] = True
        closes = numbers[first : last + 1] == last
        closings.append(Rows(closing_features(features, first, last + 1), closes, np.ones(len(closes))))
    before = nearest(np.isin(numbers, lasts), numbers)[0].clip(min=-1)
    cued = np.any([features[name] > 0 for name in _CUES], axis=0) | (features["since written"] < 40)
    cued |= (before >= 0) & (numbers - before <= RESUMED)
    sampled = np.random.default_rng(len(starts)).random(len(starts)) < np.where(cued, _CUED, _SAMPLED)
    weights = np.where(opens, _OPENING, ~inside * ~unseen[starts] * sampled * np.where(cued, 1 / _CUED, _UNCUED))
    # A letter whose heading is passed over must still open at the line below.
    below = inside & ~opens & shifted(opens & (features["length"] < 12), -1)
    opens, weights = opens | below, np.where(below, _OPENING / 4, weights)
    rows = np.flatnonzero(weights)
    return [Rows(opening_features(features, rows, before[rows]), opens[rows], weights[rows])], closings


def _tales(novel: Novel, words: Words) -> Rows:
    """Whether each speech of several paragraphs is a tale. One without a label is probably none."""
    starts, ends, features = long_speeches(words)
    share = {
        kind: count(words.covered([span for span, inset in novel.insets if inset.kind == kind]), starts, ends)
        / (ends - starts)
        for kind in ("letter", "tale", "speech")
    }
    labelled = share["tale"] + share["speech"] > 0.5
    return Rows(features, share["tale"] > 0.5, np.select([labelled, share["letter"] == 0], [1, 0.3], 0.01))


def _names(novel: Novel, words: Words, mentions: Mentions) -> Rows:
    """In a novel with one narrator, whether each name is theirs. Both classes weigh the same, in each novel."""
    told = ~novel.document.spoken() & ~words.covered([span for span, _ in novel.insets])
    own = np.isin(mentions.known, [mentions.row.get(person, -1) for person in novel.narrators])
    used = mentions.named & first_person(words, told)[words.paragraph[mentions.starts]] & (len(novel.narrators) == 1)
    sizes = np.where(own, (own & used).sum() + 30, (~own & used).sum() + 30)
    return Rows(name_features(words, mentions, told), own, 300 * used / sizes)


def _clues(novel: Novel, words: Words, mentions: Mentions) -> Rows:
    """Whether each gendered word near a name agrees with its bearer. The much-named weigh less for each."""
    use, sign, features = clues(words, mentions)
    genders = np.array([SIGN[novel.cast.people[p].gender] if isinstance(p, int) else 0 for p in mentions.people])
    people = mentions.known[use]
    sampled = np.random.default_rng(len(use)).random(len(use)) < 25 / np.bincount(people)[people]
    return Rows(features, genders[people] == sign, 1.0 * (sampled & (genders[people] != 0)))


def examples_of(novel: Novel, labels: LabelledVoices) -> Examples:
    """A novel's examples. They need only its names."""
    words = Words(novel.document)
    mentions = Mentions(words, novel.sites, novel.owners, ())
    unseen = words.covered([span for span, _ in find_stretches(novel.document, labels.unseen)])
    openings, closings = _letters(novel, unseen, words)
    if (document := novel.document).layout.set_off:  # the same novel may come as plain text
        plain = _letters(novel, unseen, Words(replace(document, layout=replace(document.layout, set_off=()))))
        openings, closings = (
            [rows._replace(weights=rows.weights / 2) for rows in (*marked, *bare)]
            for marked, bare in zip((openings, closings), plain, strict=True)
        )
    names, genders = _used(_names(novel, words, mentions)), _used(_clues(novel, words, mentions))
    return Examples(openings, closings, _tales(novel, words), names, genders)


def _used(rows: Rows) -> Rows:
    kept = rows.weights > 0
    return Rows({name: column[kept] for name, column in rows.features.items()}, rows.labels[kept], rows.weights[kept])


def _fit(novels: Sequence[Rows], *, trees: int, depth: int = 5, leaf: int, rate: float = 12, **more: Any) -> Trees:
    features, labels, weights = zip(*map(_used, novels), strict=True)
    return fit_trees(
        stack(features),
        np.concatenate(labels),
        np.concatenate(weights),
        trees=trees,
        depth=depth,
        min_data_in_leaf=leaf,
        learning_rate=rate / trees,
        **more,
    )


def fit_letters(novels: Sequence[Examples]) -> tuple[Trees, Trees]:
    """The models of where letters open and close."""
    return (
        _fit(
            [rows for novel in novels for rows in novel.openings],
            trees=200,
            leaf=10,
            rate=20,
            monotone=_MONOTONE,
            lambda_l2=2,
        ),
        _fit([rows for novel in novels for rows in novel.closings], trees=200, depth=4, leaf=8, rate=20, lambda_l2=2),
    )


def fit_finders(novels: Sequence[Examples]) -> Finders:
    """All the trees."""
    return Finders(
        *fit_letters(novels),
        _fit([novel.tales for novel in novels], trees=80, depth=3, leaf=8),
        _fit([novel.names for novel in novels], trees=80, depth=4, leaf=60),
        _fit([novel.clues for novel in novels], trees=100, leaf=60),
    )
