"""The two field types of a user's task that llmnet checks against the book."""

from typing import Annotated

from pydantic import WithJsonSchema

Character = Annotated[str, WithJsonSchema({"type": "string", "format": "character"})]
"""A name, which comes back as the character's id."""

Quote = Annotated[str, WithJsonSchema({"type": "string", "format": "quote"})]
"""Words of the passage, which come back with their offsets."""
