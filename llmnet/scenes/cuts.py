"""Where scenes start: a probability for each unit, and the best set of cuts over the whole book."""

import numpy as np
from scipy.special import logit

from llmnet.scenes.story import Story, holding
from llmnet.text.document import Indices
from llmnet.trees import Features

SHORTEST = 100
"""The fewest tokens in a scene, unless its chapter is shorter."""
LIKELY = 0.2
"""The probability from which a cut is worth making. A change often spreads its probability over several units."""

_COLUMNS = 96
"""Characters share this many columns, so that memory does not grow with the cast."""


def first_words(story: Story) -> Indices:
    """The span of each unit's first token."""
    return np.column_stack([story.units, story.units + 1])


def cut_features(story: Story, on_stage: np.ndarray, opening: np.ndarray, change: np.ndarray) -> Features:
    """A row for each unit.

    `on_stage` is the probability that each mention shows someone present. `opening` and `change` say how much each
    unit's words are like those that open a chapter, and like those that bring someone in or take them out.
    """
    starts, ends = story.units, story.ends(story.units)
    first, last = story.chapter_around(starts)
    quoted = story.quoted_share(starts, ends)
    features = {
        "paragraph": np.isin(starts, story.paragraphs),
        "set_off": story.set_off,
        "new_narrator": story.narrator[starts] != story.narrator[starts - 1],
        "opens_in_speech": story.quoted[np.minimum(starts + 1, ends - 1)],
        "length": ends - starts,
        "since_chapter": starts - first,
        "until_chapter": last - starts,
    }
    for name, values in {"quoted": quoted, "opening": opening, "change": change}.items():
        features |= {name: values, f"{name}_before": np.roll(values, 1), f"{name}_after": np.roll(values, -1)}
    seen = np.cumsum(_sightings(story, on_stage), axis=0, dtype=np.float32)
    here = np.arange(len(starts))

    def company(reach: int) -> tuple[np.ndarray, np.ndarray]:
        before = holding(starts, np.maximum(starts - reach, first))
        after = holding(starts, np.minimum(starts + reach, last - 1)) + 1
        return 1 - np.exp(seen[before] - seen[here]), 1 - np.exp(seen[here] - seen[after])

    own = 1 - np.exp(seen[:-1] - seen[1:])
    for reach in (150, 500):
        before, after = company(reach)
        newcomers, leavers = after * (1 - before), before * (1 - after)
        features |= {
            f"newcomers_{reach}": newcomers.sum(axis=1),
            f"leavers_{reach}": leavers.sum(axis=1),
            f"stayers_{reach}": (before * after).sum(axis=1),
            f"enters_{reach}": (own * newcomers).max(axis=1),
            f"has_left_{reach}": (np.roll(own, 1, axis=0) * leavers).max(axis=1),
            f"quoted_before_{reach}": story.quoted_share(np.maximum(starts - reach, first), starts),
            f"quoted_after_{reach}": story.quoted_share(starts, np.minimum(starts + reach, last)),
        }
        turnover = features[f"newcomers_{reach}"] + features[f"leavers_{reach}"]
        features[f"peak_{reach}"] = turnover - np.maximum(np.roll(turnover, 1), np.roll(turnover, -1))
    return features


def _sightings(story: Story, on_stage: np.ndarray) -> np.ndarray:
    """How much each unit shows of each character, after a first row of zeros."""
    seen = np.zeros((len(story.units) + 1, _COLUMNS), dtype=np.float32)
    told = ~story.quoted[story.mentions[:, 0]]
    known = story.turns[:, 2] >= 0
    for tokens, people, weights in (
        (story.mentions[told, 0], story.mentions[told, 2], on_stage[told] ** 2),
        (story.turns[known, 0], story.turns[known, 2], story.confidence[known]),
    ):
        np.add.at(seen, (holding(story.units, tokens) + 1, people % _COLUMNS), weights)
    return seen


def best_cuts(units: Indices, probability: np.ndarray, fixed: Indices, length: int) -> Indices:
    """The `fixed` starts, and the units whose log-odds above `LIKELY` sum highest with no scene under `SHORTEST`.

    This is weighted interval scheduling, solved by dynamic programming.

    >>> best_cuts(np.array([0, 120, 150, 260]), np.array([0, 0.6, 0.9, 0.5]), np.array([0]), 400).tolist()
    [0, 150, 260]
    """
    gain = logit(np.clip(probability, 1e-6, 1 - 1e-6)) - logit(LIKELY)
    bounds, at = np.append(fixed, length), holding(fixed, units)
    free = (gain > 0) & (units - bounds[at] >= SHORTEST) & (bounds[at + 1] - units >= SHORTEST)
    starts, gains = units[free], gain[free].tolist()
    compatible = np.searchsorted(starts, starts - SHORTEST, side="right").tolist()
    best = [0.0]
    for own, earlier in zip(gains, compatible, strict=True):
        best.append(max(best[-1], best[earlier] + own))
    chosen, count = [], len(gains)
    while count:
        if best[count] > best[count - 1]:
            chosen.append(count - 1)
            count = compatible[count - 1]
        else:
            count -= 1
    return np.union1d(fixed, starts[chosen])
