"""Scenes: who is together, and where."""

from llmnet.scenes.build import find_scenes
from llmnet.scenes.itineraries import Stop, itineraries
from llmnet.scenes.model import Scene

__all__ = ["Scene", "Stop", "find_scenes", "itineraries"]
