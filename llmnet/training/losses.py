"""The loss of each task on one batch."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from llmnet.cascade import inputs
from llmnet.pairs import STAGES
from llmnet.training.batches import Crop
from llmnet.training.examples import UNKNOWN
from llmnet.training.network import Network, Pairs

# The classes that a span with no label may have, by which of the text's mentions are all listed.
_UNLABELLED = {"all": [1, 0, 0, 0, 0, 0], "people": [1, 0, 0, 1, 1, 1], "names": [1, 0, 1, 1, 1, 1]}
_UNLABELLED["characters"] = _UNLABELLED["names"]


def tensors(arrays: Mapping[str, np.ndarray]) -> dict[str, Tensor]:
    """The same arrays, for torch."""
    return {name: torch.from_numpy(np.ascontiguousarray(array)) for name, array in arrays.items()}


def marginal(scores: Tensor, right: Tensor) -> Tensor:
    """The summed negative log of the probability that each row gives to all its right answers."""
    scores = scores.float()
    return (scores.logsumexp(-1) - scores.masked_fill(~right, -1e4).logsumexp(-1)).sum()


def encoder_inputs(vocabulary: inputs.Vocabulary, passages: Iterable[inputs.Passage]) -> dict[str, Any]:
    """The encoder's arguments for passages laid end to end."""
    windows = [window for passage in passages for window in vocabulary.windows(passage)]
    sizes = [len(window.pieces) for window in windows]
    arrays = {
        "pieces": np.concatenate([window.pieces for window in windows]),
        "shapes": np.concatenate([window.shapes for window in windows]),
        "firsts": np.concatenate([w.firsts + at for w, at in zip(windows, np.cumsum([0, *sizes]), strict=False)]),
    }
    return {**tensors(arrays), "sizes": sizes}


def encode(
    network: Network, vocabulary: inputs.Vocabulary, passages: Iterable[inputs.Passage]
) -> tuple[Tensor, Tensor]:
    """The word vectors and span scores of passages laid end to end."""
    with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        encoded = network.encoder(**encoder_inputs(vocabulary, passages))
    return network.spans(encoded.float())


def _allowed_classes(part: Crop) -> np.ndarray:
    """Which classes are right for each span, by its first token and its width."""
    words = part.passage.words
    allowed = np.tile(np.array(_UNLABELLED[part.complete], dtype=bool), (len(words), inputs.MAX_WIDTH, 1))
    for start, end, label, *_ in part.mentions:
        if end - start <= inputs.MAX_WIDTH:
            allowed[start, end - start - 1] = np.arange(inputs.LOC + 1) == label
    return allowed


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
        "links": marginal(scores[known & ~quote], right_or_none[known & ~quote]) / 50,
        "speakers": marginal(scores[known & quote], right_or_none[known & quote]) / 40,
        "traits": trait / 150,
    }


def pair_scores(head: Pairs, words: Tensor, batch: Sequence[Crop]) -> list[tuple[Tensor, Tensor]]:
    """Each stage's scores and right labels, given the word vectors of a batch's crops."""
    offsets = np.cumsum([0, *(len(part.passage.words) for part in batch)])
    pairs = [(pair, offset) for part, offset in zip(batch, offsets, strict=False) for pair in part.pairs]
    spans = np.array([np.array([*pair.person, *pair.place]) + offset for pair, offset in pairs])
    scores = head(words, **tensors(inputs.pair_inputs(len(words), spans[:, :2], spans[:, 2:])))
    labels = torch.tensor([pair.labels for pair, _ in pairs])
    return list(zip(scores.split([len(names) for names in STAGES.values()], 1), labels.T, strict=True))


def pair_loss(head: Pairs, words: Tensor, batch: Sequence[Crop]) -> Tensor:
    """The loss of a batch's pairs at all four stages."""
    losses = [
        functional.cross_entropy(scores, labels, ignore_index=UNKNOWN, reduction="sum", label_smoothing=0.05)
        for scores, labels in pair_scores(head, words, batch)
    ]
    return torch.stack(losses).sum() / 50


def losses(network: Network, vocabulary: inputs.Vocabulary, batch: Sequence[Crop]) -> dict[str, Tensor]:
    """The weighted loss of each task that the batch has labels for."""
    words, span_scores = encode(network, vocabulary, [part.passage for part in batch])
    allowed = torch.from_numpy(np.concatenate([_allowed_classes(part) for part in batch]))
    found = {"spans": marginal(span_scores, allowed) / 60}
    if batch[0].complete != "names" and batch[0].mentions:
        found |= _link_losses(network, words, batch[0])
    if any(part.pairs for part in batch):
        found["pairs"] = pair_loss(network.pairs, words, batch)
    return found
