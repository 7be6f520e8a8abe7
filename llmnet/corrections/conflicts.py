"""Finds the lines of `cast.yaml` that other lines undo.

Which names are one character depends on the extraction, so these show only in the finished cast, and are no mistakes.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Protocol

from llmnet.annotations import Gender
from llmnet.corrections.check import NARRATOR, Named
from llmnet.corrections.file import CastFile
from llmnet.corrections.model import Corrections
from llmnet.lang import alias_key
from llmnet.lang.en.names import meant_keys


class Character(Named, Protocol):
    """What the checks need to know of a character."""

    @property
    def id(self) -> str: ...
    @property
    def gender(self) -> Gender: ...
    @property
    def narrator(self) -> bool: ...


Bearers = Callable[[str], list[Character]]
Fault = tuple[str, str]
"""A name as it was typed, and a message."""


def conflicts(
    file: CastFile,
    characters: Sequence[Character],
    ambiguous: Mapping[str, Sequence[str]],
    uncorrected: Callable[[], Sequence[Named]],
) -> list[tuple[int, str]]:
    """The line and a message for each correction that the cast does not bear out. `uncorrected` is slow."""
    lines = {name: line for line, subject, name in reversed(file.names) if subject == "character"}
    if not lines:
        return []
    by_alias, by_name = defaultdict(list), defaultdict(list)
    for character in characters:
        by_name[alias_key(character.name)].append(character)
        for key in set(map(alias_key, character.aliases or [NARRATOR] * character.narrator)):
            by_alias[key].append(character)

    def bearers(name: str) -> list[Character]:
        key = alias_key(name)
        return by_alias.get(key) or by_name.get(key) or next(filter(None, map(by_alias.get, meant_keys(key))), [])

    corrections = file.corrections
    faults = [*_overruled(corrections, bearers), *_namesakes(corrections, bearers, characters)]
    faults += _dropped_with_others(corrections, [name for name in lines if not bearers(name)], uncorrected)
    faults += _ambiguities(corrections, {name: ambiguous[name] for name in lines if name in ambiguous})
    return [(lines[name], message) for name, message in faults]


def _ambiguities(corrections: Corrections, ambiguous: Mapping[str, Sequence[str]]) -> Iterator[Fault]:
    for name, bearers in ambiguous.items():
        merged = any(name in group for group in corrections.people.merge)
        effect = "The merge moves that name alone, and joins none of them" if merged else "The first was taken"
        listed = ", ".join(f"“{bearer}”" for bearer in bearers)
        yield name, f"“{name}” has several bearers: {listed}. {effect}. To mean one of them, use a name of their own."


def _overruled(corrections: Corrections, bearers: Bearers) -> Iterator[Fault]:
    for section, field, answers in (
        ("rename", "name", corrections.people.rename),
        ("gender", "gender", corrections.gender),
    ):
        for name, answer in answers.items():
            given = [getattr(character, field) for character in bearers(name)]
            if given and answer not in given:
                yield name, f"Another `{section}` for the same character makes “{name}” {given[0]}. Keep one."
            elif not given and alias_key(name) == alias_key(NARRATOR):
                yield name, f"No narrator without a name was found, so this `{section}` has no effect."
    for group in corrections.people.split:
        for one, other in combinations(group, 2):
            if len(bearers(one)) == 1 and [c.id for c in bearers(one)] == [c.id for c in bearers(other)]:
                yield (
                    one,
                    f"“{one}” and “{other}” are split here, but a `merge` joins them again through other aliases.",
                )


def _namesakes(corrections: Corrections, bearers: Bearers, characters: Sequence[Character]) -> Iterator[Fault]:
    for old, new in corrections.people.rename.items():
        if old != new and bearers(old) and sum(character.name == new for character in characters) > 1:
            yield old, f"Two characters are now called “{new}”. If they are one person, use `merge`."


def _dropped_with_others(
    corrections: Corrections, absent: Iterable[str], uncorrected: Callable[[], Sequence[Named]]
) -> Iterator[Fault]:
    """`drop` takes a whole character, which surprises whoever meant one alias and goes on to correct the rest."""
    people = corrections.people
    dropped = {alias_key(name): name for name in people.drop}
    meant = {*dropped, *map(alias_key, [NARRATOR, *people.rename.values()])}
    meant |= {alias_key(name) for group in people.merge if dropped.keys() & map(alias_key, group) for name in group}
    lost = [name for name in absent if alias_key(name) not in meant]
    for character in uncorrected() if lost and dropped else ():
        keys = list(map(alias_key, character.aliases))
        if cause := next((dropped[key] for key in keys if key in dropped), None):
            for name in (name for name in lost if alias_key(name) in keys):
                yield name, f"“{name}” was dropped with “{cause}”. If they are not the same, add a `split` of the two."
