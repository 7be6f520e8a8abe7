"""The settings of a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """All the settings that shape the weights. The defaults made the bundled model."""

    encoder: str = "intfloat/e5-small-v2"
    layers: int = 9
    epochs: int = 7
    seed: int = 0
    encoder_rate: float = 1.5e-4
    head_rate: float = 1.2e-3
