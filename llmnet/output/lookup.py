"""The evidence for a character, a tie, a place, or a character in a place, found by any alias."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from llmnet.cast.model import Character
from llmnet.corrections.check import nearest
from llmnet.errors import LlmnetError, UsageError
from llmnet.lang import alias_key
from llmnet.network import tie
from llmnet.output.evidence import Excerpt, excerpts, excerpts_at, excerpts_of_placements
from llmnet.places import main_places
from llmnet.places.model import Place
from llmnet.result import Result

_PLACE = "place:"
_LISTED = 8
_NO_POSITIONS = "LLM-E2E gives no positions, so these are the whole passages that the LLM answered for."


@dataclass(frozen=True, repr=False)
class Evidence:
    """A heading, some lines of facts, and every passage in text order."""

    title: str
    facts: tuple[str, ...]
    passages: tuple[Excerpt, ...]

    def __repr__(self) -> str:
        return "\n".join([self.title, *self.facts, f"Passages: {len(self.passages):,}, in .passages"])


def find_evidence(result: Result, name: str, other: str | None = None) -> Evidence:
    """The evidence for one name or two. A name that starts with `place:` is never taken for a character."""
    matches = [named(result, typed) for typed in (name, other) if typed is not None]
    match sorted((found[0] for found in matches), key=lambda subject: isinstance(subject, Place)):
        case [Character() as character]:
            evidence = _character(result, character)
        case [Place() as place]:
            evidence = _place(result, place)
        case [Character() as first, Character() as second]:
            evidence = _tie(result, first, second)
        case [Character() as character, Place() as place]:
            evidence = _character_in_place(result, character, place)
        case _:
            raise UsageError(f"“{name}” and “{other}” are both places. Give one place, with or without a character.")
    namesakes = [
        f"{_PLACE}{subject.id}" if isinstance(subject, Place) else subject.id
        for found in matches
        for subject in found[1:]
    ]
    if namesakes:
        evidence = replace(evidence, facts=(*evidence.facts, f"Also so called, by id: {_listed(namesakes)}"))
    return evidence


def named(result: Result, typed: str) -> list[Character | Place]:
    """Whatever goes by a name, the best first: by id, then by shown name, then by alias, then by mentions."""
    name = typed.removeprefix(_PLACE)
    subjects: list[Character | Place] = [*(result.cast.characters if name == typed else ()), *result.geography.places]
    for key in (alias_key(name), alias_key(f"the {name}")):
        found = [s for s in subjects if s.id == name or key in map(alias_key, (s.name, *s.aliases))]
        if found:
            by_id = [s for s in found if s.id == name]
            others = [s for s in found if s.id != name]
            return by_id + sorted(others, key=lambda s: (alias_key(s.name) != key, -len(s.mentions)))
    guess = nearest(name, (alias for subject in subjects for alias in (subject.name, *subject.aliases)))
    why = "" if result.has_positions else "Places need positions, which LLM-E2E does not give. "
    raise LlmnetError(f"No character or place is called “{name}”. {why}{guess or 'None was found in this book.'}")


def _character(result: Result, character: Character) -> Evidence:
    ties = [(result.characters[other].name, weight) for pair, weight in result.weights.items() if character.id in pair
            for other in pair if other != character.id]  # fmt: skip
    names = {place.id: place.name for place in result.geography.places}
    places = [(names[place], count) for place, count in main_places(result.geography).get(character.id, [])]
    facts = _facts(
        Aliases=", ".join(character.aliases), Gender=character.gender, Ties=_counts(ties), In=_counts(places)
    )
    if result.has_positions:
        passages = excerpts_at(result.document, ((mention.start, mention.end) for mention in character.mentions))
        return Evidence(character.name, (*facts, f"Mentions: {len(character.mentions):,}"), tuple(passages))
    graphs = result.annotations.graphs or ()
    indices = sorted({index for (index, _), owner in result.cast.vertices.items() if owner == character.id})
    passages = excerpts_at(result.document, ((graphs[index].start, graphs[index].end) for index in indices))
    return Evidence(character.name, (*facts, _NO_POSITIONS), tuple(replace(p, marks=()) for p in passages))


def _tie(result: Result, first: Character, second: Character) -> Evidence:
    if first.id == second.id:
        raise LlmnetError(f"Both names are {first.name}. If they are two people, add a `split` to cast.yaml.")
    weight = result.weights.get(tie(first.id, second.id), 0)
    if result.has_positions:
        facts = [f"Weight: {weight:,} ({result.options.describe()})" if weight else "They have no tie."]
    else:
        facts = [f"Weight: {weight:,}, by the LLM's count", _NO_POSITIONS] if weight else ["They have no tie."]
    passages = excerpts(result.document, result.ties.passages(first.id, second.id))
    return Evidence(
        f"{first.name} and {second.name}", tuple(facts), tuple(replace(p, note=f"weight {p.weight}") for p in passages)
    )


def _place(result: Result, place: Place) -> Evidence:
    inside = Counter(p.character for p in result.geography.placements if p.place == place.id and p.relation == "IN")
    facts = _facts(
        Aliases=", ".join(place.aliases),
        Kind=place.kind,
        Setting=place.setting,
        Here=_counts((result.characters[character].name, count) for character, count in inside.most_common()),
        Mentions=f"{len(place.mentions):,}",
    )
    return Evidence(place.name, facts, tuple(excerpts_at(result.document, place.mentions)))


def _character_in_place(result: Result, character: Character, place: Place) -> Evidence:
    placements = [p for p in result.geography.placements if (p.character, p.place) == (character.id, place.id)]
    noted = [
        replace(excerpt, note=f"{p.relation}, {p.temporal_span.lower()}, {p.narrative_tense.lower()}")
        for p, excerpt in zip(placements, excerpts_of_placements(result.document, placements), strict=True)
    ]
    relations = _counts(Counter(p.relation for p in placements).most_common())
    fact = f"Placements: {relations}" if placements else "No passage puts them there."
    return Evidence(f"{character.name} at {place.name}", (fact,), tuple(noted))


def _facts(**facts: str) -> tuple[str, ...]:
    return tuple(f"{label}: {value}" for label, value in facts.items() if value)


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return _listed([f"{name} ({count:,})" for name, count in counts])


def _listed(entries: Sequence[str]) -> str:
    more = f" and {len(entries) - _LISTED:,} more" if len(entries) > _LISTED else ""
    return ", ".join(entries[:_LISTED]) + more
