"""A stretch of the story with one company, in one place."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Scene:
    """Part of a chapter, numbered from 1 through the book, with the ids of those `present`, as opposed to spoken of.

    `place` is the id of the house or town where it is, or `None` if that is unknown. `room` is the id of an unnamed
    spot there, such as "the library" or "the garden", if the narration gives one.
    """

    number: int
    chapter: int
    start: int
    end: int
    present: tuple[str, ...]
    place: str | None = None
    room: str | None = None
