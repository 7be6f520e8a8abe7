"""The training loop: seeded, and resumable to the same weights."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from llmnet.cascade.inputs import Vocabulary
from llmnet.errors import LlmnetError
from llmnet.progress import Progress
from llmnet.training.batches import schedule
from llmnet.training.examples import Example
from llmnet.training.losses import losses
from llmnet.training.network import Network
from llmnet.training.recipe import Recipe

CHECKPOINT_SECONDS = 120


def _optimiser(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    pretrained = [p for name, p in network.encoder.named_parameters() if p.requires_grad and name != "shapes.weight"]
    known = set(pretrained)
    fresh = [p for p in network.parameters() if p.requires_grad and p not in known]
    return torch.optim.AdamW([{"params": pretrained}, {"params": fresh}], weight_decay=0.02, fused=True)


def fit(
    network: Network,
    vocabulary: Vocabulary,
    examples: Sequence[Example],
    recipe: Recipe,
    checkpoint: Path,
    progress: Progress,
) -> None:
    """Train `network` in place, going on from `checkpoint` if there is one."""
    optimiser, batches, done = _optimiser(network, recipe), schedule(examples, recipe.epochs, recipe.seed), 0
    identity = {**asdict(recipe), "steps": len(batches), "mentions": sum(len(e.mentions) for e in examples)}
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        if state["identity"] != identity:
            raise LlmnetError(f"{checkpoint} comes from other data or settings. Delete it, or choose another folder.")
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["done"]
    network.train()
    saved = time.monotonic()
    for step in range(done, len(batches)):
        torch.manual_seed(recipe.seed * len(batches) + step)
        scale = min((step + 1) / min(150, 1 + len(batches) // 10), 1, 1.25 * (1 - step / len(batches)))
        for group, rate in zip(optimiser.param_groups, (recipe.encoder_rate, recipe.head_rate), strict=True):
            group["lr"] = rate * scale
        torch.stack(list(losses(network, vocabulary, batches[step]).values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        if time.monotonic() - saved > CHECKPOINT_SECONDS or step + 1 == len(batches):
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save({**state, "identity": identity, "done": step + 1}, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
            saved = time.monotonic()
        progress("Training", step + 1, len(batches))
    network.eval()
