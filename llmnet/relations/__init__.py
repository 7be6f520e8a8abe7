"""What people are to each other: kinship from the text, the rest from an LLM, and the user's corrections."""

from llmnet.relations.build import Relationships, build_relationships
from llmnet.relations.model import Attitude, Relation

__all__ = ["Attitude", "Relation", "Relationships", "build_relationships"]
