"""The settings of a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """The settings of a run. The defaults made the bundled model."""

    encoder: str = "intfloat/e5-small-v2"
    layers: int = 12
    epochs: int = 11
    seed: int = 0
    encoder_rate: float = 1.8e-4
    head_rate: float = 1.3e-3
