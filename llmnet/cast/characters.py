"""Describes each numbered person as a character: name, aliases and gender, and the doubts about them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from llmnet.annotations import Gender, Mention
from llmnet.cast.model import Character, Doubt
from llmnet.cast.names import shown_name
from llmnet.corrections.apply import Bearers
from llmnet.corrections.model import Corrections
from llmnet.identity.questions import Question
from llmnet.identity.uses import Use, majority
from llmnet.lang import alias_key, unique_ids
from llmnet.lang.en.pronouns import NARRATOR
from llmnet.voices.model import Person, Unnamed


class Roles:
    """Finds people by the names in corrections, which may also bring in someone whom the text never names."""

    def __init__(self, bearers: Bearers, corrections: Corrections) -> None:
        self.bearers, self.corrections = bearers, corrections
        self.added: dict[Person, str] = {Unnamed.NARRATOR: NARRATOR}
        self._renamed = {alias_key(new): alias_key(old) for old, new in corrections.people.rename.items()}

    def find(self, name: str) -> Person | None:
        keys = (alias_key(name), self._renamed.get(alias_key(name)))
        added = next((person for person, own in self.added.items() if alias_key(own) in keys), None)
        return added if (person := self.bearers.find(name)) is None else person

    def add(self, name: str) -> Person:
        person = self.find(name)
        if person is None:
            person = len(self.bearers.uses) + max(self.bearers.owners, default=0) + len(self.added)
            self.added[person] = name
        return person


def _gender(uses: Sequence[Use], shown: Gender, trusted: bool) -> Gender:
    """Titles decide, then an LLM's reading, then what the text shows. The cascade's guess from a name never counts."""
    titled = majority(Counter(use.name.gender for use in uses))
    read = majority(Counter(use.gender for use in uses if trusted))
    return next((gender for gender in (titled, read) if gender != "unknown"), shown)


def _aliases(uses: Sequence[Use], proper: bool) -> tuple[str, ...]:
    return tuple(
        alias
        for alias, _ in Counter(
            use.alias for use in uses if not proper or (use.name.words and not use.described)
        ).most_common()
    )


def describe(
    roles: Roles,
    mentions: Mapping[Person, Sequence[Mention]],
    narrators: set[Person],
    shown: Mapping[Person, Gender],
    *,
    trusted: bool,
) -> dict[Person, Character]:
    """The character of each person who is not dropped, the most mentioned first.

    `shown` has the genders that the text shows, and `trusted` says whether the extractor's own count too.
    """
    uses: dict[Person, list[Use]] = defaultdict(list)
    for use, owner in zip(roles.bearers.uses, roles.bearers.owners, strict=True):
        uses[owner].append(use)
    corrections = roles.corrections
    renamed = {roles.find(old): new for old, new in corrections.people.rename.items()}
    genders = {roles.find(name): gender for name, gender in corrections.gender.items()}
    dropped = set(map(roles.find, corrections.people.drop))
    people = [person for person in mentions if person not in dropped]
    people.sort(key=lambda person: (-len(mentions.get(person, ())), -len(uses[person])))
    characters = []
    for person in people:
        own = tuple(mentions.get(person, ()))
        aliases = _aliases(uses[person], True) or _aliases(uses[person], False)
        name = renamed.get(person) or roles.added.get(person) or shown_name(uses[person])
        gender = genders.get(person) or _gender(uses[person], shown.get(person, "unknown"), trusted)
        characters.append(Character("", name, aliases, gender, own, person in narrators))
    ids = unique_ids(character.name for character in characters)
    return {person: replace(c, id=id) for person, c, id in zip(people, characters, ids, strict=True)}


def doubts_of(questions: Sequence[Question], roles: Roles, characters: Mapping[Person, Character]) -> tuple[Doubt, ...]:
    """The questions that still stand after the corrections, in the same order."""
    edits = roles.corrections.people
    answered = [set(map(alias_key, group)) for group in (*edits.merge, *edits.split)]
    doubts: dict[frozenset[str], Doubt] = {}
    for question in questions:
        keys = frozenset(map(alias_key, question.names))
        first, second = map(roles.bearers.find, question.names)
        stands = question.kind == "shared" or (first == second) == (question.kind == "merged")
        if (
            stands
            and len(keys) == 2
            and not characters.keys().isdisjoint((first, second))
            and not any(map(keys.issubset, answered))
        ):
            doubt = Doubt(
                question.kind, question.names, question.reason, question.uses, question.evidence, question.probability
            )
            doubts.setdefault(keys, doubt)
    return tuple(doubts.values())
