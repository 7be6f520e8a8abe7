"""The loss of knowledge distillation: how far a student's reading of a passage is from its teacher's."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from llmnet.cascade import inputs
from llmnet.cascade.inputs import FAC, NONE
from llmnet.pairs import STAGES, near_pairs
from llmnet.text.document import Indices
from llmnet.training.lessons import STRANGER, UNLABELLED, Lesson
from llmnet.training.losses import marginal, tensors
from llmnet.training.network import Network

TEMPERATURE = 1.5
FOCUS = 3.0
"""How much more the vectors count at the edges of mentions and quotations, which the heads read most."""
BESIDE_LABEL = 0.3
"""How much the teacher's answer still counts where there is a label."""


def _divergence(scores: Tensor, taught: Tensor, weights: Tensor | float = 1.0) -> Tensor:
    """The summed Kullback-Leibler divergence of rows of scores, softened by the temperature."""
    own, target = ((x / TEMPERATURE).log_softmax(-1) for x in (scores, taught))
    return (functional.kl_div(own, target, reduction="none", log_target=True).sum(-1) * weights).sum() * TEMPERATURE**2


def right_links(people: Indices, others: Indices, candidates: Indices) -> np.ndarray:
    """For each of some people, whether no candidate may be right, and then whether each may.

    `others` says whom each candidate means.

    >>> right_links(np.array([7, 3]), np.array([7, UNLABELLED, 7]), np.array([[1, 0], [2, 1]])).tolist()
    [[False, False, True], [True, False, True]]
    """
    others = others[candidates]
    same = (others == people[:, None]) & (candidates >= 0)
    open_ended = ~same.any(axis=1, keepdims=True) | (people[:, None] == STRANGER)
    return np.hstack([open_ended, same | (open_ended & (others == UNLABELLED) & (candidates >= 0))])


def imitation_losses(
    student: Network, teacher: Network, lesson: Lesson, words: Tensor, taught: Tensor
) -> dict[str, Tensor]:
    """The weighted losses of a student's reading, given its word vectors and those of its teacher."""
    passage = lesson.passage
    with torch.no_grad():
        grid = teacher.spans.classify(taught)
    starts, widths = np.nonzero(grid.softmax(-1)[..., NONE].numpy() < 0.5)
    inside = starts + widths < len(words)
    starts, widths = starts[inside], widths[inside]
    spans, classes = np.stack([starts, starts + widths + 1], axis=1), grid.numpy()[starts, widths, 1:].argmax(1) + 1
    weights = torch.ones(len(words))
    edges = np.vstack([spans, passage.quotes + np.array([-1, 1])]) - np.array([0, 1])
    weights[np.clip(edges.ravel(), 0, len(words) - 1)] = FOCUS
    found = {
        "vectors": (weights * (words - taught).square().mean(1)).sum() / 150,
        "spans": _divergence(student.spans.classify(words), grid) / 60,
    }
    if len(spans):
        arrays, people = inputs.link_inputs(passage, spans, classes), lesson.people(spans)
        links, traits = student.links(words, **tensors(arrays))
        with torch.no_grad():
            taught_links, taught_traits = teacher.links(taught, **tensors(arrays))
        right = torch.from_numpy(right_links(people, lesson.guesses(spans), arrays["candidates"]))
        known = torch.from_numpy(people != UNLABELLED)
        trust, is_quote = torch.where(known, BESIDE_LABEL, 1.0), torch.arange(len(links)) >= len(spans)
        for name, rows, size in (("links", ~is_quote, 60), ("speakers", is_quote, 20)):
            found[name] = _divergence(links, taught_links, trust * rows) / size
            found[f"labelled {name}"] = marginal(links[rows & known], right[rows & known]) / size
        found["traits"] = _divergence(traits, taught_traits) / 150
    people, places = spans[classes < FAC], spans[classes >= FAC]
    if len(near := inputs.as_spans(near_pairs(people, places))):
        arrays = inputs.pair_inputs(len(words), people[near[:, 0]], places[near[:, 1]])
        sizes = [len(labels) for labels in STAGES.values()]
        stages = (teacher.pairs(x, **tensors(arrays)).split(sizes, 1) for x in (words, taught))
        found["pairs"] = torch.stack(list(map(_divergence, *stages))).sum() / 30
    return found
