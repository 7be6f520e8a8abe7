"""Scenes: who is together, and where."""

from llmnet.scenes.build import find_scenes, rooms_in_scenes
from llmnet.scenes.itineraries import Stop, itineraries, place_at_level
from llmnet.scenes.model import Scene
from llmnet.scenes.ties import scene_ties

__all__ = ["Scene", "Stop", "find_scenes", "itineraries", "place_at_level", "rooms_in_scenes", "scene_ties"]
