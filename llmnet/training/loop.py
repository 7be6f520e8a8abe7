"""The training loop: seeded, and resumable to the same weights."""

import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from llmnet import __version__
from llmnet.cascade.inputs import Vocabulary
from llmnet.cores import usable_cores
from llmnet.errors import LlmnetError
from llmnet.progress import Progress
from llmnet.training.batches import BATCHES_PER_STEP, Batch, epoch
from llmnet.training.dropout import seed_dropout
from llmnet.training.examples import Example
from llmnet.training.losses import losses
from llmnet.training.network import Network
from llmnet.training.recipe import Recipe

CHECKPOINT_SECONDS = 120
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


def _save(state: dict[str, Any], checkpoint: Path) -> None:
    torch.save(state, checkpoint.with_suffix(".partial"))
    checkpoint.with_suffix(".partial").replace(checkpoint)


def _rate_share(epochs_done: float, epochs: int) -> float:
    """The share of the full learning rates to use: a short warm-up, a plateau, and a long fall to nothing."""
    return min(epochs_done / WARM_UP_EPOCHS, 1, 1.25 * (1 - epochs_done / epochs))


def fit(
    network: Network,
    vocabulary: Vocabulary,
    examples: Sequence[Example],
    recipe: Recipe,
    checkpoint: Path,
    progress: Progress,
) -> None:
    """Train `network` in place, going on from `checkpoint` if there is one."""
    optimiser, first_epoch, done = _optimiser(network, recipe), 0, 0
    identity = {
        **asdict(recipe),
        "llmnet": __version__,
        "labels": sum(len(e.mentions) + len(e.pairs) for e in examples),
    }
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        if state["identity"] != identity:
            raise LlmnetError(f"{checkpoint} comes from other data or settings. Delete it, or choose another folder.")
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        first_epoch, done = state["done"]

    def learn(batch: Batch, seed: int) -> None:
        seed_dropout(seed)
        torch.stack(list(losses(network, vocabulary, batch).values())).sum().backward()

    network.train()
    saved = time.monotonic()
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
                if time.monotonic() - saved > CHECKPOINT_SECONDS or step + 1 == len(steps):
                    state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                    _save({**state, "identity": identity, "done": (number, step + 1)}, checkpoint)
                    saved = time.monotonic()
                progress(f"Epoch {number + 1} of {recipe.epochs}", step + 1, len(steps))
    network.eval()
