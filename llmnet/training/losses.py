"""The loss of each task on one batch."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from llmnet.cascade import inputs
from llmnet.pairs import STAGES
from llmnet.training.batches import Crop
from llmnet.training.examples import UNKNOWN
from llmnet.training.network import Network

_NO_PERSON = inputs.LOC + 1
# The classes that each target allows. Where only people are labelled, any other span may still be a place.
_ALLOWED = torch.cat([torch.eye(_NO_PERSON), torch.tensor([[1.0, 0, 0, 1, 1, 1]])]).bool()


def tensors(arrays: Mapping[str, np.ndarray]) -> dict[str, Tensor]:
    """The same arrays, for torch."""
    return {name: torch.from_numpy(np.ascontiguousarray(array)) for name, array in arrays.items()}


def _marginal(scores: Tensor, right: Tensor) -> Tensor:
    """The summed negative log of the probability that each row gives to all its right answers."""
    scores = scores.float()
    return (scores.logsumexp(-1) - scores.masked_fill(~right, -1e4).logsumexp(-1)).sum()


def encode(network: Network, vocabulary: inputs.Vocabulary, batch: Sequence[Crop]) -> tuple[Tensor, Tensor]:
    """The word vectors and span scores of a batch's crops, laid end to end."""
    windows = [window for part in batch for window in vocabulary.windows(part.passage)]
    sizes = [len(window.pieces) for window in windows]
    arrays = {
        "pieces": np.concatenate([window.pieces for window in windows]),
        "shapes": np.concatenate([window.shapes for window in windows]),
        "firsts": np.concatenate([w.firsts + at for w, at in zip(windows, np.cumsum([0, *sizes]), strict=False)]),
    }
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        encoded = network.encoder(**tensors(arrays), sizes=sizes)
    return network.spans(encoded.float())


def _span_loss(scores: Tensor, part: Crop) -> Tensor:
    targets = torch.full(scores.shape[:2], inputs.NONE if part.complete == "all" else _NO_PERSON)
    for mention in part.mentions:
        if mention.end - mention.start <= inputs.MAX_WIDTH:
            targets[mention.start, mention.end - mention.start - 1] = mention.label
    return _marginal(scores, _ALLOWED[targets]) / 60


def _link_losses(network: Network, words: Tensor, part: Crop) -> dict[str, Tensor]:
    labels = np.array(part.mentions)
    arrays = inputs.link_inputs(part.passage, labels[:, :2], labels[:, 2])
    scores, traits = network.links(words, **tensors(arrays))
    chains = np.array([*labels[:, 3], *(part.speakers.get(i, UNKNOWN) for i in range(len(part.passage.quotes)))])
    right = (chains[arrays["candidates"]] == chains[:, None]) & (arrays["candidates"] >= 0)
    right_or_none = torch.from_numpy(np.hstack([~right.any(1, keepdims=True), right]))
    known, quote = chains != UNKNOWN, np.arange(len(chains)) >= len(labels)
    trait = functional.cross_entropy(traits, torch.from_numpy(labels[:, 4]), ignore_index=UNKNOWN, reduction="sum")
    return {
        "links": _marginal(scores[known & ~quote], right_or_none[known & ~quote]) / 50,
        "speakers": _marginal(scores[known & quote], right_or_none[known & quote]) / 40,
        "traits": trait / 150,
    }


def _pair_loss(network: Network, words: Tensor, batch: Sequence[Crop]) -> Tensor:
    offsets = np.cumsum([0, *(len(part.passage.words) for part in batch)])
    pairs = [(pair, offset) for part, offset in zip(batch, offsets, strict=False) for pair in part.pairs]
    spans = np.array([np.array([*pair.person, *pair.place]) + offset for pair, offset in pairs])
    by_model = torch.tensor([float(pair.model_labelled) for pair, _ in pairs])
    scores = network.pairs(words, **tensors(inputs.pair_inputs(len(words), spans[:, :2], spans[:, 2:])))
    scores = scores + by_model[:, None] * network.model_labelled
    labels = torch.tensor([pair.labels for pair, _ in pairs])
    losses = [
        functional.cross_entropy(stage, label, ignore_index=UNKNOWN, reduction="sum", label_smoothing=0.05)
        for stage, label in zip(scores.split([len(s) for s in STAGES.values()], 1), labels.T, strict=True)
    ]
    return torch.stack(losses).sum() / 50


def losses(network: Network, vocabulary: inputs.Vocabulary, batch: Sequence[Crop]) -> dict[str, Tensor]:
    """The weighted loss of each task that the batch has labels for."""
    words, span_scores = encode(network, vocabulary, batch)
    found = {}
    if batch[0].complete != "none":
        found["spans"] = _span_loss(span_scores, batch[0])
    if batch[0].mentions:
        found |= _link_losses(network, words, batch[0])
    if any(part.pairs for part in batch):
        found["pairs"] = _pair_loss(network, words, batch)
    return found
