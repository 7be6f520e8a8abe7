"""Places, and who is where."""

from llmnet.places.geography import build_geography, enclose
from llmnet.places.movement import Mobility, Stop, itineraries, main_places, mobility, place_graph

__all__ = ["Mobility", "Stop", "build_geography", "enclose", "itineraries", "main_places", "mobility", "place_graph"]
