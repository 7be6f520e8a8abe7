"""The settings of a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """The settings of a run. With `keep` at 0.36, they made the bundled model."""

    encoder: str = "intfloat/e5-small-v2"
    layers: int = 12
    epochs: int = 11
    seed: int = 0
    keep: float = 1.0
    """The share of the encoder's work that is left after pruning."""
    student_steps: int = 440
    student_rate: float = 1.5e-4
    encoder_rate: float = 1.8e-4
    head_rate: float = 1.3e-3
