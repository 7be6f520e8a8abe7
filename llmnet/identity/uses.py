"""A use of a name or of a recurring description."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from llmnet.annotations import Gender
from llmnet.lang.en.names import Name

Generation = Literal["elder", "heir"] | None


@dataclass(frozen=True, slots=True)
class Use:
    """An alias at the tokens from `token` up to `end`. `mention` is its index among the book's mentions.

    `gender` is the extractor's reading, or else that of the pronouns in its chain. A name that needs no article is
    `proper`, and a description in lower case is `described`. `generation` is set where a name was handed down.
    """

    alias: str
    name: Name
    mention: int
    token: int
    end: int
    chain: int | None = None
    gender: Gender = "unknown"
    proper: bool = True
    described: bool = False
    generation: Generation = None


def majority(votes: Counter[Gender], share: float = 0.75) -> Gender:
    """The gender that most of the known votes agree on, if enough of them do."""
    enough = max(share * (votes["female"] + votes["male"]), 1)
    return "female" if votes["female"] >= enough else "male" if votes["male"] >= enough else "unknown"
