"""Changes to the cast and the places, addressed by alias or by offset."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from llmnet.annotations import Gender


@dataclass(frozen=True)
class Edits:
    """The changes that apply to people and places alike. A name that the extraction did not find has no effect.

    Each group in `merge` becomes one, and the names of a group in `split` are kept apart from each other.
    `mentions` gives the mention that starts at an offset to the named one, or with `None` to nobody.
    """

    merge: tuple[tuple[str, ...], ...] = ()
    split: tuple[tuple[str, ...], ...] = ()
    rename: Mapping[str, str] = field(default_factory=dict)
    drop: tuple[str, ...] = ()
    mentions: Mapping[int, str | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Narration:
    """Who says "I" outside quotations, in a range of chapters (both ends included) or in all of them."""

    name: str
    chapters: tuple[int, int] | None = None


@dataclass(frozen=True)
class Corrections:
    """The content of `cast.yaml`. `setting` makes a place `indoor`, `outdoor` or `unknown`."""

    people: Edits = Edits()
    gender: Mapping[str, Gender] = field(default_factory=dict)
    narrators: tuple[Narration, ...] = ()
    places: Edits = Edits()
    setting: Mapping[str, str] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        """The names of people that the corrections address."""
        people, narrators = self.people, [narration.name for narration in self.narrators]
        grouped = [name for group in (*people.merge, *people.split) for name in group]
        return [
            *grouped,
            *people.rename,
            *people.drop,
            *filter(None, people.mentions.values()),
            *self.gender,
            *narrators,
        ]
