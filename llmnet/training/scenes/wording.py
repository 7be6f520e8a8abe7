"""Fits the lexical models. Those about people learn from who speaks, so they need no labels."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from llmnet.scenes.cuts import first_words
from llmnet.scenes.fitted import Wording
from llmnet.scenes.lexical import SLOTS, Lexical, context
from llmnet.scenes.story import Story, holding
from llmnet.text.document import Indices
from llmnet.training.scenes.novels import Novel

Examples = tuple[Indices, np.ndarray]
"""Spans, and a label for each: 1, 0 or NaN."""

_NEAR, _FAR = 400, 1200
_MOST_PER_NOVEL = 3000


def common_words(novels: Sequence[Novel]) -> NDArray[np.str_]:
    """The words of at least half the novels. That leaves out names."""
    counts = Counter(word for novel in novels for word in novel.story.types)
    return np.array(sorted(word for word, count in counts.items() if 2 * count >= len(novels)))


def fit_lexical(
    novels: Sequence[Novel], examples: Callable[[Novel], Examples], vocabulary: NDArray[np.str_], penalty: float
) -> Lexical:
    """Logistic regression with an L2 penalty."""
    parts = []
    for novel in novels:
        spans, labels = examples(novel)
        rows = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(labels)))[:_MOST_PER_NOVEL]
        parts.append((*context(novel.story, spans[rows], vocabulary), labels[rows]))
    columns, values, labels = map(np.concatenate, zip(*parts, strict=True))
    used, own = np.unique(columns, return_inverse=True)
    table = csr_array((values.ravel(), own.ravel(), np.arange(len(labels) + 1) * columns.shape[1]), dtype=float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ weights[1:] + weights[0]
        errors = expit(odds) - labels
        total = np.logaddexp(0, odds).sum() - odds @ labels + penalty / 2 * weights[1:] @ weights[1:]
        return total, np.append(errors.sum(), errors @ table + penalty * weights[1:])

    fitted = minimize(loss, np.zeros(len(used) + 1), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    weights = np.zeros((SLOTS, len(vocabulary) + 1))
    weights.flat[used] = fitted[1:]
    weights[0] += fitted[0]  # every span has one word in this slot
    return Lexical(vocabulary, np.round(weights, 2).astype(np.float16))


def fit_wording(novels: Sequence[Novel], vocabulary: NDArray[np.str_]) -> Wording:
    """The models of who is on stage and of where a scene may start."""
    return Wording(*(fit_lexical(novels, examples, vocabulary, 8) for examples in (_on_stage, _opening, _change)))


def _turns(story: Story, tokens: Indices, before: int, after: int, people: Indices | None = None) -> Indices:
    """How many quotations start near each token in its chapter, by anyone or by the character in the same row."""
    first, last = story.chapter_around(tokens)
    known = story.turns[story.turns[:, 2] >= 0]
    own, base = (0, 0) if people is None else (known[:, 2] * len(story.words), people * len(story.words))
    keys = np.sort(own + known[:, 0])
    low, high = np.maximum(tokens - before, first), np.minimum(tokens + after, last)
    return np.searchsorted(keys, base + high) - np.searchsorted(keys, base + low)


def _on_stage(novel: Novel) -> Examples:
    """Someone who speaks nearby is on stage. Someone who stays silent while others talk probably is not."""
    story = novel.story
    spans = story.mentions[~story.quoted[story.mentions[:, 0]]]
    tokens, people = spans[:, 0], spans[:, 2]
    silent = (_turns(story, tokens, _FAR, _FAR, people) == 0) & (_turns(story, tokens, _FAR, _FAR) >= 4)
    speaks = _turns(story, tokens, _NEAR, _NEAR, people) > 0
    sampled = np.arange(len(spans)) % 3 == 0
    return spans, np.where(silent, 0, np.where(speaks & sampled, 1, np.nan))


def _opening(novel: Novel) -> Examples:
    """The first unit of a chapter, against a sample of the others."""
    story = novel.story
    sampled = np.arange(len(story.units)) % 12 == 0
    return first_words(story), np.where(np.isin(story.units, story.chapters), 1, np.where(sampled, 0, np.nan))


def _change(novel: Novel) -> Examples:
    """A unit of narration between two quotations, after which someone new speaks, or someone speaks no more."""
    story = novel.story
    turns = story.turns[(story.turns[:, 2] >= 0) & (story.confidence > 0.6)]
    speakers, labels = turns[:, 2].tolist(), np.full(len(story.units), np.nan)
    told = ~story.quoted[np.minimum(story.units + 1, len(story.words) - 1)]
    gaps = holding(turns[:, 0], story.units) + 1
    for unit in np.flatnonzero(told & (np.bincount(gaps)[gaps] <= 4) & (gaps > 0) & (gaps < len(turns))).tolist():
        gap = int(gaps[unit])
        before, after = speakers[max(gap - 10, 0) : gap], speakers[gap : gap + 10]
        labels[unit] = not (set(after[:2]) <= set(before) and set(before[-2:]) <= set(after))
    return first_words(story), labels
