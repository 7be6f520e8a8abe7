"""The cast: identities, voices and corrections put together, as characters with names, genders and ids."""

from llmnet.cast.build import build_cast, correct
from llmnet.cast.inference import infer

__all__ = ["build_cast", "correct", "infer"]
