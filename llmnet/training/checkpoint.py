"""Saves a run every few minutes, so that the same command continues it."""

import time
from dataclasses import asdict
from pathlib import Path

import torch

from llmnet import __version__
from llmnet.errors import LlmnetError
from llmnet.training.recipe import Recipe

SECONDS = 120


class Checkpoint:
    """A file for a network and its optimiser. `amount` measures the data, so that other data is noticed."""

    def __init__(
        self, path: Path, network: torch.nn.Module, optimiser: torch.optim.Optimizer, recipe: Recipe, amount: int
    ) -> None:
        self._path, self._network, self._optimiser = path, network, optimiser
        self._identity = {**asdict(recipe), "llmnet": __version__, "amount": amount}
        self._saved = time.monotonic()

    def restore(self) -> tuple[int, int]:
        """Load what was saved, if anything. Returns the epoch, and how many of its steps are done."""
        if not self._path.exists():
            return 0, 0
        state = torch.load(self._path, weights_only=True)
        if state["identity"] != self._identity:
            raise LlmnetError(f"{self._path} comes from other data or settings. Delete it, or choose another folder.")
        self._network.load_state_dict(state["network"])
        self._optimiser.load_state_dict(state["optimiser"])
        return state["done"]

    def reached(self, epoch: int, done: int, steps: int) -> None:
        """Save at the end of an epoch, or if it is time."""
        if done == steps or time.monotonic() - self._saved > SECONDS:
            state = {"network": self._network.state_dict(), "optimiser": self._optimiser.state_dict()}
            torch.save({**state, "identity": self._identity, "done": (epoch, done)}, self._path.with_suffix(".partial"))
            self._path.with_suffix(".partial").replace(self._path)
            self._saved = time.monotonic()
