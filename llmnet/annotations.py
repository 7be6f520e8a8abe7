"""What every model's work ends in. Positions are character offsets into the text, end excluded."""

from dataclasses import dataclass
from typing import Literal

Span = tuple[int, int]
MentionKind = Literal["name", "nominal", "pronoun"]
Gender = Literal["female", "male", "unknown"]
PlaceKind = Literal["FAC", "GPE", "LOC"]
Validity = Literal["VALID", "INVALID"]
Relation = Literal["IN", "NEAR", "THRU", "TO", "FROM", "NO REL"]
TemporalSpan = Literal["PUNCTUAL", "HABITUAL"]
NarrativeTense = Literal["ONGOING", "ALREADY HAPPENED"]
FieldKind = Literal["value", "character", "quote"]
Role = Literal[
    "parent", "spouse", "sibling", "grandparent", "aunt or uncle", "cousin", "parent-in-law", "sibling-in-law",
    "guardian", "lover", "admirer", "friend", "acquaintance", "enemy", "rival",
    "servant", "employer", "colleague", "teacher", "client",
]  # fmt: skip
"""What one person is to another."""


@dataclass(frozen=True, slots=True)
class Mention:
    """A reference to a person. A `name` mention spans the name alone, title included: its text is an alias.

    Mentions with the same `chain` corefer; `None` leaves a mention unlinked. `gender` and `plural` are the
    extractor's reading of this one mention.
    """

    start: int
    end: int
    kind: MentionKind
    chain: int | None = None
    gender: Gender = "unknown"
    plural: bool = False


@dataclass(frozen=True, slots=True)
class PlaceMention:
    """A reference to a place. Its chains are numbered apart from those of people."""

    start: int
    end: int
    kind: PlaceKind
    chain: int | None = None


@dataclass(frozen=True, slots=True)
class Quotation:
    """Direct speech without its marks, and the mentions that stand for its speaker and its addressee.

    If it is `settled`, as an LLM's is, they stand as they are, and `None` is nobody. Otherwise `speaker` is a hint.
    """

    start: int
    end: int
    speaker: Span | None = None
    confidence: float = 0.0
    addressee: Span | None = None
    settled: bool = False


@dataclass(frozen=True, slots=True)
class ReadPassage:
    """What one reply of an LLM covered, and a mention of its narrator. The chains within it are different people."""

    start: int
    end: int
    narrator: Span | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """One of the reader's guesses: that `target` is the antecedent of a mention, or the speaker of a quotation."""

    source: Span
    target: Span
    probability: float


@dataclass(frozen=True, slots=True)
class PairLabels:
    """An answer to all four stages. A later stage counts only where the earlier ones call for it."""

    validity: Validity
    relation: Relation
    temporal_span: TemporalSpan
    narrative_tense: NarrativeTense


@dataclass(frozen=True, slots=True)
class Pair:
    """A person mention, a place mention near it, and how they relate."""

    person: Span
    place: Span
    labels: PairLabels


@dataclass(frozen=True, slots=True)
class GraphCharacter:
    """A vertex of a passage's graph."""

    aliases: tuple[str, ...]
    gender: Gender = "unknown"


@dataclass(frozen=True, slots=True)
class PassageGraph:
    """LLM-E2E's answer for one passage. An edge is two indices into `characters`, and a weight."""

    start: int
    end: int
    characters: tuple[GraphCharacter, ...]
    edges: tuple[tuple[int, int, int], ...]


@dataclass(frozen=True, slots=True)
class Gap:
    """A passage that a step did not cover, and why."""

    start: int
    end: int
    step: str
    reason: str


@dataclass(frozen=True, slots=True)
class Decision:
    """One change to the cast proposed by the hybrid method, addressed by alias like a user's correction.

    `value` is the gender for `gender`, and otherwise chapters such as `4-9` or `3,7` (or nothing, for all). `assign`
    gives the uses that `holder` has `to` someone, who may be `new`. `cut` has a name and then those that it holds.
    """

    action: Literal["merge", "split", "drop", "gender", "narrator", "assign", "cut"]
    names: tuple[str, ...]
    value: str = ""
    reason: str = ""
    holder: str = ""
    to: str = ""
    new: bool = False


@dataclass(frozen=True, slots=True)
class SceneReading:
    """A scene as an LLM read it: the names of those `present`, and of the `places` it is in, smallest first."""

    start: int
    end: int
    present: tuple[str, ...] = ()
    places: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Cell:
    """A value in the answer to a user's task. `span` is where a quote stands, or a mention of a character."""

    value: bool | int | float | str
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class TaskRow:
    """One answer about a passage. Each field has any number of cells."""

    start: int
    end: int
    cells: tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True, slots=True)
class TaskTable:
    """A model's answers to a user's task, with the name and the kind of each field."""

    name: str
    model: str
    fields: tuple[tuple[str, FieldKind], ...]
    rows: tuple[TaskRow, ...] = ()

    @property
    def columns(self) -> list[str]:
        """The header of its CSV file."""
        suffixes = {"value": ("",), "character": ("", "_name"), "quote": ("", "_start", "_end")}
        own = (field + suffix for field, kind in self.fields for suffix in suffixes[kind])
        return ["chapter", *own, "passage_start", "passage_end"]


@dataclass(frozen=True, slots=True)
class Claim:
    """What an LLM read in a passage of two people, named in its own words, and the `quote` that shows it.

    Either the source is the target's `role`, or feels `warmth` towards them, from -2 to 2.
    """

    source: str
    target: str
    passage: Span
    quote: Span
    role: Role | None = None
    warmth: int | None = None


@dataclass(frozen=True, slots=True)
class Annotations:
    """All that the models said about one text, each sequence in text order. `graphs` is LLM-E2E's alone."""

    mentions: tuple[Mention, ...] = ()
    places: tuple[PlaceMention, ...] = ()
    quotations: tuple[Quotation, ...] = ()
    pairs: tuple[Pair, ...] = ()
    graphs: tuple[PassageGraph, ...] | None = None
    decisions: tuple[Decision, ...] = ()
    gaps: tuple[Gap, ...] = ()
    weak_chains: bool = False
    """Whether a chain that holds two unlike names is only a hint that they are one person's, as the cascade's is."""
    tasks: tuple[TaskTable, ...] = ()
    antecedents: tuple[Link, ...] = ()
    speakers: tuple[Link, ...] = ()
    """The guesses behind the chains and behind each quotation's `speaker`, where the extractor has them."""
    passages: tuple[ReadPassage, ...] = ()
    claims: tuple[Claim, ...] = ()
    scenes: tuple[SceneReading, ...] = ()

    def decisions_under(self, rules: str) -> tuple[Decision, ...]:
        """The decisions that apply. LLM-Coref as published has no review of its cast."""
        return () if rules == "paper" and self.passages else self.decisions
