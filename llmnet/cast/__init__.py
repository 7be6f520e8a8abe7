"""From mentions to characters: unification, the narrator, speakers and the user's corrections."""

from llmnet.cast.build import build_cast

__all__ = ["build_cast"]
