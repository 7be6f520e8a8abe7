"""The loss of knowledge distillation: how far a student's reading of a passage is from its teacher's."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from llmnet.cascade import inputs
from llmnet.cascade.inputs import FAC, NONE, Passage
from llmnet.pairs import STAGES, near_pairs
from llmnet.training.losses import tensors
from llmnet.training.network import Network

TEMPERATURE = 1.5
FOCUS = 3.0
"""How much more the vectors count at the edges of mentions and quotations, which the heads read most."""


def _divergence(scores: Tensor, taught: Tensor) -> Tensor:
    """The summed Kullback-Leibler divergence of rows of scores, softened by the temperature."""
    own, target = ((x / TEMPERATURE).log_softmax(-1) for x in (scores, taught))
    return functional.kl_div(own, target, reduction="sum", log_target=True) * TEMPERATURE**2


def imitation_losses(network: Network, passage: Passage, words: Tensor, taught: Tensor) -> dict[str, Tensor]:
    """The weighted losses of a student's word vectors against its teacher's. Both are read by `network`'s heads."""
    with torch.no_grad():
        grid = network.spans.classify(taught)
    starts, widths = np.nonzero(grid.softmax(-1)[..., NONE].numpy() < 0.5)
    inside = starts + widths < len(words)
    starts, widths = starts[inside], widths[inside]
    spans, classes = np.stack([starts, starts + widths + 1], axis=1), grid.numpy()[starts, widths, 1:].argmax(1) + 1
    weights = torch.ones(len(words))
    edges = np.vstack([spans, passage.quotes + np.array([-1, 1])]) - np.array([0, 1])
    weights[np.clip(edges.ravel(), 0, len(words) - 1)] = FOCUS
    found = {
        "vectors": (weights * (words - taught).square().mean(1)).sum() / 150,
        "spans": _divergence(network.spans.classify(words), grid) / 60,
    }
    if len(spans):
        arrays = tensors(inputs.link_inputs(passage, spans, classes))
        (links, traits), (taught_links, taught_traits) = (network.links(x, **arrays) for x in (words, taught))
        found["links"] = _divergence(links[: len(spans)], taught_links[: len(spans)]) / 70
        found["speakers"] = _divergence(links[len(spans) :], taught_links[len(spans) :]) / 30
        found["traits"] = _divergence(traits, taught_traits) / 150
    people, places = spans[classes < FAC], spans[classes >= FAC]
    if len(near := inputs.as_spans(near_pairs(people, places))):
        arrays = tensors(inputs.pair_inputs(len(words), people[near[:, 0]], places[near[:, 1]]))
        stages = (network.pairs(x, **arrays).split([len(s) for s in STAGES.values()], 1) for x in (words, taught))
        found["pairs"] = torch.stack(list(map(_divergence, *stages))).sum() / 30
    return found
