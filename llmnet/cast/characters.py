"""Describes each numbered person as a character: name, aliases and gender, and the doubts about them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from llmnet.annotations import Gender, Mention
from llmnet.cast.model import Character, Doubt
from llmnet.cast.names import shown_name
from llmnet.corrections.ledger import Ledger
from llmnet.corrections.model import Entry, flattened
from llmnet.corrections.people import People
from llmnet.identity.questions import Question
from llmnet.identity.uses import Use, majority
from llmnet.lang import alias_key, unique_ids
from llmnet.lang.en.names import parse_name
from llmnet.lang.en.pronouns import NARRATOR, PRONOUN_GENDER, person_of
from llmnet.voices.model import Person

_FEWEST_PRONOUNS, _FEWEST_USES, _USUAL_ALIASES = 3, 5, 4


def gender_of(uses: Sequence[Use], *shown: Gender, trusted: bool) -> Gender:
    """Titles decide, then an LLM's reading, then what the text shows. The cascade's guess from a name never counts."""
    titled = majority(Counter(use.name.gender for use in uses))
    read = majority(Counter(use.gender for use in uses if trusted))
    return next((gender for gender in (titled, read, *shown) if gender != "unknown"), "unknown")


def _aliases(uses: Sequence[Use]) -> tuple[str, ...]:
    proper = [use for use in uses if use.name.words and not use.described]
    return tuple(alias for alias, _ in Counter(use.alias for use in proper or uses).most_common())


def _name(ledger: Ledger, person: Person, uses: Sequence[Use], lost: bool) -> str:
    """A name stays as it was inferred, unless it went to someone else."""
    name = ledger.inferred.names.get(person, "")
    if name and lost and uses:
        words, fresh = parse_name(name).words, shown_name(uses)
        kept = (alias_key(use.alias) == alias_key(name) or (words[1:] and use.name.words == words) for use in uses)
        name = name if any(kept) else fresh
    return ledger.renamed.get(person) or ledger.added.get(person) or name or (shown_name(uses) if uses else NARRATOR)


def _gender(ledger: Ledger, person: Person, uses: Sequence[Use], mentions: Sequence[Mention], lost: bool) -> Gender:
    """A gender stays as it was inferred, unless some of what showed it went to someone else."""
    inferred = ledger.inferred
    own = inferred.genders.get(person, "unknown")
    joined = [inferred.genders.get(other, "unknown") for other in ledger.joined if ledger.current(other) == person]
    if person in ledger.genders or (person in inferred.genders and not lost):
        return ledger.genders.get(person) or gender_of((), own, *joined, trusted=False)
    words = (person_of(inferred.document.text[m.start : m.end]) for m in mentions if m.kind == "pronoun")
    votes = Counter(PRONOUN_GENDER[word] for word in words if word in PRONOUN_GENDER)
    shown = majority(votes) if votes.total() >= _FEWEST_PRONOUNS else "unknown"
    return gender_of(uses, shown, own, *joined, trusted=not inferred.annotations.weak_chains)


def describe(ledger: Ledger, present: Iterable[Person]) -> tuple[dict[Person, Character], list[Character]]:
    """The characters, the most mentioned first, and those who are dropped. Those `present` need no mention."""
    identities = ledger.inferred.identities
    mentions: dict[Person | None, list[Mention]] = defaultdict(list)
    uses: dict[Person | None, list[Use]] = defaultdict(list)
    for node, mention in ledger.mentions.items() if ledger.inferred.annotations.graphs is None else ():
        mentions[ledger.owners[node]].append(mention)
    for node, use in ledger.uses.items():
        uses[ledger.bearers[node]].append(use)
    before = zip(identities.survey.uses, identities.bearers, strict=True)
    lost = {bearer for use, bearer in before if ledger.bearers[use.mention] != bearer}
    narrators = {told.narrator for told in ledger.narration}
    people = [person for person in dict.fromkeys([*mentions, *present]) if person is not None]
    people.sort(key=lambda person: (-len(mentions[person]), -len(uses[person])))
    characters = {}
    for person in people:
        own = tuple(sorted(mentions[person], key=lambda mention: (mention.start, mention.end)))
        name = _name(ledger, person, uses[person], person in lost)
        gender = _gender(ledger, person, uses[person], own, person in lost)
        characters[person] = Character("", name, _aliases(uses[person]), gender, own, person in narrators)
    dropped = [characters.pop(person) for person in people if person in ledger.dropped]
    ids = iter(unique_ids(character.name for character in (*characters.values(), *dropped)))
    return {p: replace(c, id=next(ids)) for p, c in characters.items()}, [replace(c, id=next(ids)) for c in dropped]


def handle_of(people: People, person: Person, character: Character) -> str:
    """A name that is sure to mean a character in a further entry."""
    ledger = people.ledger
    # An alias outlasts a change of name, so it comes first. A rare one may be another's after a new extraction.
    for name in filter(None, (ledger.added.get(person), *character.aliases[:_USUAL_ALIASES], character.name)):
        uses = people.uses(name) if people.is_alias(name) else ()
        is_rare = name not in character.aliases[:1] and 0 < len(uses) < _FEWEST_USES
        if not is_rare and all(ledger.bearers[node] == person for node in uses) and people.find(name) == person:
            return name
    usual = next(iter(character.aliases), character.name)
    starts = [ledger.mentions[node].start for node in people.uses(usual) if ledger.owners[node] == person]
    handles = (f"{usual}@{start}" for start in (*starts[len(starts) // 2 :], *(m.start for m in character.mentions)))
    fallbacks = chain(handles if character.mentions else (), character.aliases)
    return next((handle for handle in fallbacks if people.find(handle) == person), character.name)


def doubts_of(
    questions: Sequence[Question], people: People, entries: Sequence[Entry], characters: Mapping[Person, Character]
) -> tuple[Doubt, ...]:
    """The questions that still stand after the corrections, in the same order."""
    ledger = people.ledger
    answered = [
        {alias_key(name.partition("@")[0]) for name in flattened(entry.data)}
        for entry in entries
        if entry.section in ("merge", "split")
    ]
    pinned = {ledger.mentions[node].start for node in ledger.pinned if node in ledger.mentions}
    bearers = {name: people.find(name) for name in {name for question in questions for name in question.names}}
    doubts: dict[frozenset[str], Doubt] = {}
    for question in questions:
        keys = frozenset(map(alias_key, question.names))
        first, second = map(bearers.get, question.names)
        if question.kind == "shared":
            stands = not pinned.issuperset(start for start, _ in question.evidence)
        else:
            stands = (first == second) == (question.kind == "merged")
            stands &= not any(
                people.uses(name) and ledger.pinned.issuperset(people.uses(name)) for name in question.names[:1]
            )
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
