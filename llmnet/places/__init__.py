"""Places, and who is where."""

from llmnet.places.geography import build_geography, enclose
from llmnet.places.movement import Mobility, main_places, mobility, place_graph

__all__ = ["Mobility", "build_geography", "enclose", "main_places", "mobility", "place_graph"]
