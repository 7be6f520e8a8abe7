"""Dropout that draws from a generator of its thread's own, so that threads can share a network and stay seeded."""

import threading

import torch
from torch import Tensor, nn

_thread = threading.local()


def seed_dropout(seed: int) -> None:
    """Seed every `Dropout` for the calling thread."""
    _thread.generator = torch.Generator().manual_seed(seed)


class Dropout(nn.Dropout):
    """As torch's own, once `seed_dropout` has been called."""

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        return x * ((torch.rand(x.shape, generator=_thread.generator) >= self.p) / (1 - self.p)).to(x.dtype)
