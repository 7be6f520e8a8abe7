"""The people of a book."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from llmnet.annotations import Gender, Mention, PlaceMention, Span
from llmnet.corrections.model import Change
from llmnet.lang.en.names import meant_keys
from llmnet.voices.model import Kind


@dataclass(frozen=True, slots=True)
class Character:
    """A set of aliases, the most used first, with all its mentions in text order.

    An unnamed narrator has no alias. After LLM-E2E, nobody has mentions.
    """

    id: str
    name: str
    aliases: tuple[str, ...]
    gender: Gender
    mentions: tuple[Mention, ...]
    narrator: bool = False


@dataclass(frozen=True, slots=True)
class Speech:
    """A quotation, or a paragraph of a letter or tale, with the ids of who speaks and who is spoken to.

    The speeches of one turn share `turn`. `confidence` is the probability that `speaker` is right, if there is one.
    """

    start: int
    end: int
    turn: int
    speaker: str | None
    addressee: str | None
    kind: Kind = "speech"
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Narrated:
    """A stretch of the story, with the id of who says "I" in it outside its speeches."""

    start: int
    end: int
    narrator: str


@dataclass(frozen=True, slots=True)
class Doubt:
    """Two aliases that were `merged` or kept `apart`, or an alias that may be `shared` with the second one's bearer.

    `probability` is the chance that the decision is wrong, and `weight` counts the uses of names at stake.
    """

    kind: Literal["merged", "apart", "shared"]
    names: tuple[str, str]
    reason: str
    weight: int
    evidence: tuple[Span, ...] = ()
    probability: float = 0.5


@dataclass(frozen=True)
class Cast:
    """Characters, the most mentioned first, with what they say and the doubts about them, the most pressing first.

    `vertices` is for LLM-E2E: the character id of each (passage graph, vertex) that was kept. `changes` says
    what each correction did. `handles` has, for each id, a name that is sure to mean that character in `cast.yaml`.
    """

    characters: tuple[Character, ...] = ()
    speeches: tuple[Speech, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    vertices: Mapping[tuple[int, int], str] = field(default_factory=dict)
    narration: tuple[Narrated, ...] = ()
    dropped: tuple[Character, ...] = field(default=(), compare=False)
    changes: tuple[Change, ...] = field(default=(), compare=False)
    handles: Mapping[str, str] = field(default_factory=dict, compare=False)
    meant: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    by_kin: frozenset[int] = field(default=frozenset(), compare=False, repr=False)
    """The ends of the descriptions that were resolved by known kin, and so are no evidence of kinship."""
    places: tuple[PlaceMention, ...] = field(default=(), compare=False, repr=False)
    """Names that were read as people's, and are those of ships or houses."""

    def find(self, name: str) -> str | None:
        """The id of the character whom a name means at the end of `cast.yaml`."""
        return next((self.meant[key] for key in meant_keys(name) if key in self.meant), None)
