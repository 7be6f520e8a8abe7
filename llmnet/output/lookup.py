"""The evidence for a character, a tie, a place, or a character in a place, found by any alias."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from llmnet.annotations import Span
from llmnet.cast.model import Character
from llmnet.corrections.chapters import find_chapters
from llmnet.corrections.check import nearest
from llmnet.errors import LlmnetError, UsageError
from llmnet.lang import alias_key
from llmnet.network import Weights, tie, total
from llmnet.output.evidence import Excerpt, chapter_names, excerpts, excerpts_at, excerpts_of_placements
from llmnet.places.model import Place, Placement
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


def find_evidence(result: Result, name: str, other: str | None = None, chapter: int | str | None = None) -> Evidence:
    """The evidence for one name or two. A name that starts with `place:` is never taken for a character.

    `chapter` is a number, a heading or a range of either. It limits the counts as well as the passages.
    """
    layout = result.document.layout
    low, high = (1, len(layout.chapters)) if chapter is None else find_chapters(layout, str(chapter))
    chapters = range(low, high + 1)
    matches = [named(result, typed) for typed in (name, other) if typed is not None]
    match sorted((found[0] for found in matches), key=lambda subject: isinstance(subject, Place)):
        case [Character() as character]:
            evidence = _character(result, character, chapters)
        case [Place() as place]:
            evidence = _place(result, place, chapters)
        case [Character() as first, Character() as second]:
            evidence = _tie(result, first, second, chapters)
        case [Character() as character, Place() as place]:
            evidence = _character_in_place(result, character, place, chapters)
        case _:
            raise UsageError(f"“{name}” and “{other}” are both places. Give one place, with or without a character.")
    if chapter is not None:
        names = chapter_names(layout)
        where = f"in {names[low]}" if low == high else f"from {names[low]} to {names[high]}"
        evidence = replace(evidence, title=f"{evidence.title}, {where}")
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


def find_character(result: Result, typed: str) -> Character:
    """The character whom a name or id means."""
    found = named(result, typed)
    if character := next((subject for subject in found if isinstance(subject, Character)), None):
        return character
    raise LlmnetError(f"{found[0].name} is a place. Give a character.")


def _character(result: Result, character: Character, chapters: range) -> Evidence:
    ties = [(result.characters[other].name, weight) for pair, weight in _weights(result, chapters).items()
            if character.id in pair for other in pair if other != character.id]  # fmt: skip
    names = {place.id: place.name for place in result.geography.places}
    stays = Counter(
        p.place for p in _placements(result, chapters) if p.character == character.id and p.relation == "IN"
    )
    places = [(names[place], count) for place, count in stays.most_common()]
    facts = _facts(
        Aliases=", ".join(character.aliases), Gender=character.gender, Ties=_counts(ties), In=_counts(places)
    )
    if result.has_positions:
        spans = _spans(result, [(mention.start, mention.end) for mention in character.mentions], chapters)
        passages = excerpts_at(result.document, spans)
        return Evidence(character.name, (*facts, f"Mentions: {len(spans):,}"), tuple(passages))
    graphs = result.annotations.graphs or ()
    indices = sorted({index for (index, _), owner in result.cast.vertices.items() if owner == character.id})
    spans = _spans(result, [(graphs[index].start, graphs[index].end) for index in indices], chapters)
    passages = excerpts_at(result.document, spans)
    return Evidence(character.name, (*facts, _NO_POSITIONS), tuple(replace(p, marks=()) for p in passages))


def _tie(result: Result, first: Character, second: Character, chapters: range) -> Evidence:
    if first.id == second.id:
        raise LlmnetError(f"Both names are {first.name}. If they are two people, add a `split` to cast.yaml.")
    weight = _weights(result, chapters).get(tie(first.id, second.id), 0)
    if result.has_positions:
        facts = [f"Weight: {weight:,} ({result.options.describe()})" if weight else "They have no tie."]
    else:
        facts = [f"Weight: {weight:,}, by the LLM's count", _NO_POSITIONS] if weight else ["They have no tie."]
    names = {first.id: first.name, second.id: second.name}
    turns = {
        (speech.start, speech.end): f"{names[speech.speaker]} to {names[speech.addressee]}"
        for speech in result.cast.speeches
        if result.options.ties == "conversation" and speech.speaker in names and speech.addressee in names
    }
    passages = [
        replace(p, note="; ".join([*dict.fromkeys(turns[m] for m in p.marks if m in turns), f"weight {p.weight}"]))
        for p in excerpts(result.document, result.ties.passages(first.id, second.id))
        if p.chapter in chapters
    ]
    return Evidence(f"{first.name} and {second.name}", tuple(facts), tuple(passages))


def _place(result: Result, place: Place, chapters: range) -> Evidence:
    inside = Counter(p.character for p in _placements(result, chapters) if p.place == place.id and p.relation == "IN")
    spans = _spans(result, place.mentions, chapters)
    facts = _facts(
        Aliases=", ".join(place.aliases),
        Kind=place.kind,
        Setting=place.setting,
        Here=_counts((result.characters[character].name, count) for character, count in inside.most_common()),
        Mentions=f"{len(spans):,}",
    )
    return Evidence(place.name, facts, tuple(excerpts_at(result.document, spans)))


def _character_in_place(result: Result, character: Character, place: Place, chapters: range) -> Evidence:
    placements = [p for p in _placements(result, chapters) if (p.character, p.place) == (character.id, place.id)]
    noted = [
        replace(excerpt, note=f"{p.relation}, {p.temporal_span.lower()}, {p.narrative_tense.lower()}")
        for p, excerpt in zip(placements, excerpts_of_placements(result.document, placements), strict=True)
    ]
    relations = _counts(Counter(p.relation for p in placements).most_common())
    fact = f"Placements: {relations}" if placements else "No passage puts them there."
    return Evidence(f"{character.name} at {place.name}", (fact,), tuple(noted))


def _weights(result: Result, chapters: range) -> Weights:
    return total(weights for number, weights in result.ties.by_chapter.items() if number in chapters)


def _placements(result: Result, chapters: range) -> list[Placement]:
    return [placement for placement in result.geography.placements if placement.chapter in chapters]


def _spans(result: Result, spans: Sequence[Span], chapters: range) -> list[Span]:
    numbers = result.document.chapter_at([start for start, _ in spans]).tolist()
    return [span for span, number in zip(spans, numbers, strict=True) if number in chapters]


def _facts(**facts: str) -> tuple[str, ...]:
    return tuple(f"{label}: {value}" for label, value in facts.items() if value)


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return _listed([f"{name} ({count:,})" for name, count in counts])


def _listed(entries: Sequence[str]) -> str:
    more = f" and {len(entries) - _LISTED:,} more" if len(entries) > _LISTED else ""
    return ", ".join(entries[:_LISTED]) + more
