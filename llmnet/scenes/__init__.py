"""Scenes: who is together, and where."""

from llmnet.scenes.build import find_scenes
from llmnet.scenes.itineraries import Stop, itineraries, place_at_level
from llmnet.scenes.model import Scene
from llmnet.scenes.nesting import nesting
from llmnet.scenes.ties import scene_ties

__all__ = ["Scene", "Stop", "find_scenes", "itineraries", "nesting", "place_at_level", "scene_ties"]
