"""The training loop: seeded, and resumable to the same weights."""

import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch

from llmnet.cascade.inputs import Vocabulary
from llmnet.cores import usable_cores
from llmnet.progress import Progress
from llmnet.training.batches import BATCHES_PER_STEP, Batch, epoch
from llmnet.training.checkpoint import Checkpoint
from llmnet.training.dropout import seed_dropout
from llmnet.training.examples import Example
from llmnet.training.losses import losses
from llmnet.training.network import Network
from llmnet.training.recipe import Recipe

WARM_UP_EPOCHS = 0.21


def _optimiser(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    pretrained = [p for name, p in network.encoder.named_parameters() if p.requires_grad and name != "shapes.weight"]
    known = set(pretrained)
    fresh = [p for p in network.parameters() if p.requires_grad and p not in known]
    return torch.optim.AdamW([{"params": pretrained}, {"params": fresh}], weight_decay=0.02, fused=True)


def _update(network: Network, optimiser: torch.optim.Optimizer) -> None:
    torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0)
    optimiser.step()
    optimiser.zero_grad()


def _rate_share(epochs_done: float, epochs: int) -> float:
    """The share of the full learning rates to use: a short warm-up, a plateau, and a long fall to nothing."""
    return min(epochs_done / WARM_UP_EPOCHS, 1, 1.25 * (1 - epochs_done / epochs))


def fit(
    network: Network,
    vocabulary: Vocabulary,
    examples: Sequence[Example],
    recipe: Recipe,
    path: Path,
    progress: Progress,
) -> None:
    """Train `network` in place, going on from the checkpoint at `path` if there is one."""
    optimiser = _optimiser(network, recipe)
    checkpoint = Checkpoint(path, network, optimiser, recipe, sum(len(e.mentions) + len(e.pairs) for e in examples))
    first_epoch, done = checkpoint.restore()

    def learn(batch: Batch, seed: int) -> None:
        seed_dropout(seed)
        torch.stack(list(losses(network, vocabulary, batch).values())).sum().backward()

    network.train()
    # A thread for each batch is faster than torch's own threads on tensors this small. The sum of two gradients
    # does not depend on which comes first.
    threads = max(1, usable_cores() // BATCHES_PER_STEP)
    with ThreadPoolExecutor(BATCHES_PER_STEP, initializer=torch.set_num_threads, initargs=(threads,)) as pool:
        for number in range(first_epoch, recipe.epochs):
            steps = epoch(examples, number, recipe)
            for step in range(done if number == first_epoch else 0, len(steps)):
                share = _rate_share(number + (step + 0.5) / len(steps), recipe.epochs)
                for group, rate in zip(optimiser.param_groups, (recipe.encoder_rate, recipe.head_rate), strict=True):
                    group["lr"] = rate * share
                seeds = random.Random(f"{recipe.seed} {number} {step}").sample(range(2**31), BATCHES_PER_STEP)
                list(pool.map(learn, steps[step], seeds))
                pool.submit(_update, network, optimiser).result()
                checkpoint.reached(number, step + 1, len(steps))
                progress(f"Epoch {number + 1} of {recipe.epochs}", step + 1, len(steps))
    network.eval()
