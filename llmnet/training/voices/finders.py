"""Fits the trees that find letters, tales, narrators and genders."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from llmnet.datasets.voices import LabelledVoices, find_stretches
from llmnet.training.boosting import fit_trees, stack
from llmnet.training.voices.novels import Novel
from llmnet.trees import Features, Trees
from llmnet.voices.fitted import Finders
from llmnet.voices.gender import clues
from llmnet.voices.insets import blocks_of, inset_features, with_neighbours
from llmnet.voices.mentions import SIGN, Mentions
from llmnet.voices.narrators import first_person, name_features
from llmnet.voices.words import Words, count

_SAMPLED = 0.06
"""The share of the blocks far from any cue that are trained on, as holding no inset."""
_FOLDS = 3


class Rows(NamedTuple):
    """Examples from one novel."""

    features: Features
    labels: np.ndarray
    weights: np.ndarray


class Examples(NamedTuple):
    """What one novel teaches each finder. The labels of `blocks` are kinds."""

    blocks: Rows
    names: Rows
    clues: Rows


def _blocks(novel: Novel, labels: LabelledVoices, words: Words) -> Rows:
    edges = blocks_of(words)

    def within(spans: Sequence[tuple[int, int]]) -> np.ndarray:
        return count(words.covered(spans), edges[:-1], edges[1:]) > np.diff(edges) / 2

    kinds = np.full(len(edges) - 1, "speech")
    for kind in ("letter", "tale"):
        kinds[within([span for span, inset in novel.insets if inset.kind == kind])] = kind
    seen, unseen = (within([s for s, _ in find_stretches(novel.document, own)]) for own in (labels.seen, labels.unseen))
    sampled = np.random.default_rng(len(kinds)).random(len(kinds)) < _SAMPLED
    # The many short paragraphs of one long letter are not as many examples.
    runs = np.cumsum(np.append(True, kinds[1:] != kinds[:-1]))
    weights = np.where(kinds == "speech", 1, 2 / np.sqrt(np.bincount(runs)[runs]))
    features = {name: column.astype(np.float32) for name, column in inset_features(words, edges).items()}
    return Rows(features, kinds, np.where(seen, weights, 3.0 * (sampled & ~unseen)))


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
    return Examples(
        _blocks(novel, labels, words), _used(_names(novel, words, mentions)), _used(_clues(novel, words, mentions))
    )


def _used(rows: Rows) -> Rows:
    kept = rows.weights > 0
    return Rows({name: column[kept] for name, column in rows.features.items()}, rows.labels[kept], rows.weights[kept])


def _fit(novels: Sequence[Rows], positive: object = True, *, trees: int = 150, depth: int = 5, leaf: int = 20) -> Trees:
    features, labels, weights = zip(*map(_used, novels), strict=True)
    labelled = np.concatenate(labels) == positive
    return fit_trees(
        stack(features),
        labelled,
        np.concatenate(weights),
        trees=trees,
        depth=depth,
        min_data_in_leaf=leaf,
        learning_rate=12 / trees,
    )


def fit_finders(novels: Sequence[Examples]) -> Finders:
    """The second look at letters learns from first looks that have not seen the novel."""
    blocks, second = [novel.blocks for novel in novels], []
    for fold in range(_FOLDS):
        first = _fit([rows for number, rows in enumerate(blocks) if number % _FOLDS != fold], "letter")
        for rows in blocks[fold::_FOLDS]:
            second.append(rows._replace(features=with_neighbours(rows.features, first.predict(rows.features))))
    return Finders(
        _fit(blocks, "letter"),
        _fit(second, "letter", trees=100),
        _fit(blocks, "tale", trees=80, depth=4, leaf=8),
        _fit([novel.names for novel in novels], trees=80, depth=4, leaf=60),
        _fit([novel.clues for novel in novels], trees=100, leaf=60),
    )
