"""Who narrates, who speaks or writes to whom, and whom each pronoun and description means."""

from llmnet.voices.decide import find_voices

__all__ = ["find_voices"]
