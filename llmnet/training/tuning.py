"""The last step of training: the pair head, which has learnt from a model's labels, is tuned on people's.

People's pairs are so few that the encoder would learn them by heart, so it stays as it is.
"""

import random
from collections.abc import Sequence

import torch
from torch import Tensor

from llmnet.cascade.inputs import Vocabulary
from llmnet.progress import Progress
from llmnet.training.batches import Crop, crop
from llmnet.training.dropout import Dropout, seed_dropout
from llmnet.training.examples import Example
from llmnet.training.losses import encode, pair_loss
from llmnet.training.network import Network, Pairs

PASSES, RATE, BATCH = 6, 3e-4, 32
RETUNING_PASSES = 2
"""For a head that is tuned already, once its encoder has been pruned."""

Read = tuple[Crop, Tensor]
"""A text with its word vectors."""


def read(network: Network, vocabulary: Vocabulary, examples: Sequence[Example], progress: Progress) -> list[Read]:
    """The examples that are one pair in its context, as the trained encoder reads them."""
    crops = [crop(example, 0, len(example.document.words)) for example in examples if example.complete == "none"]
    found = []
    with torch.no_grad():
        for part in crops:
            found.append((part, encode(network, vocabulary, [part.passage])[0]))
            progress("Reading people's pairs", len(found), len(crops))
    return found


def tune(head: Pairs, texts: Sequence[Read], seed: int, passes: int = PASSES, rate: float = RATE) -> None:
    """Train `head` in place."""
    rng, drop = random.Random(seed), Dropout(0.2)
    order = [text for _ in range(passes) for text in rng.sample(texts, len(texts))]
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.02)
    seed_dropout(seed)
    head.train()
    for at in range(0, len(order), BATCH):
        crops, words = zip(*order[at : at + BATCH], strict=True)
        optimiser.param_groups[0]["lr"] = rate * min((at / BATCH + 1) / 30, 1, 1.25 * (1 - at / len(order)))
        pair_loss(head, drop(torch.cat(words)), crops).backward()
        optimiser.step()
        optimiser.zero_grad()
    head.eval()
