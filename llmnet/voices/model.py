"""What is decided about a book's voices."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Literal

from llmnet.annotations import Gender

Kind = Literal["speech", "letter", "tale"]


class Unnamed(Enum):
    """Someone whom no name in the text stands for."""

    NARRATOR = "narrator"


Person = int | Unnamed
"""One of the caller's numbered people, or the narrator whom the text does not name."""


@dataclass(frozen=True, slots=True)
class Line:
    """A stretch of speech, or a paragraph of a letter or tale, by offsets. The lines of one turn share `turn`.

    `confidence` is the probability that `speaker` is right, or 0 where there is none.
    """

    start: int
    end: int
    turn: int
    kind: Kind
    speaker: Person | None
    addressee: Person | None
    confidence: float


@dataclass(frozen=True, slots=True)
class Told:
    """A stretch of first-person narration, by offsets."""

    start: int
    end: int
    narrator: Person


@dataclass(frozen=True)
class Voices:
    """Whom each mention means, who says each line and who narrates, in text order; and the genders that this shows."""

    owners: tuple[Person | None, ...]
    lines: tuple[Line, ...]
    narration: tuple[Told, ...]
    genders: Mapping[Person, Gender]
