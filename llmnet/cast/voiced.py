"""Between the cast and its voices: what the corrections settle, and the speeches and narration by character id."""

from collections.abc import Mapping

from llmnet.cast.characters import Roles
from llmnet.cast.model import Narrated, Speech
from llmnet.lang import alias_key
from llmnet.text.document import Document
from llmnet.voices.model import Given, Person, Unnamed, Voices


def given_by(roles: Roles, document: Document, starts: Mapping[int, int]) -> Given:
    """What the corrections say of mentions and narrators. `starts` has the index of the mention at each offset."""
    corrections = roles.corrections
    moved = {
        starts[at]: roles.add(name) if name else None
        for at, name in corrections.people.mentions.items()
        if at in starts
    }
    narrators: dict[int, Person] = {}
    for narration in corrections.narrators:
        first, last = narration.chapters or (1, len(document.layout.chapters))
        narrators |= dict.fromkeys(range(first, last + 1), roles.add(narration.name))
    merged = (alias for group in corrections.people.merge if "narrator" in map(alias_key, group) for alias in group)
    unnamed = next((person for person in map(roles.bearers.find, merged) if person is not None), Unnamed.NARRATOR)
    return Given(moved, narrators, unnamed)


def speeches_of(voices: Voices, ids: Mapping[Person | None, str]) -> tuple[Speech, ...]:
    """The lines, with nobody in place of anyone who was dropped."""
    return tuple(
        Speech(
            *(line.start, line.end, line.turn, ids.get(line.speaker), ids.get(line.addressee), line.kind),
            line.confidence if line.speaker in ids else None,
        )
        for line in voices.lines
    )


def narration_of(voices: Voices, ids: Mapping[Person | None, str]) -> tuple[Narrated, ...]:
    """The first-person narration, less that of anyone who was dropped."""
    return tuple(Narrated(t.start, t.end, ids[t.narrator]) for t in voices.narration if t.narrator in ids)
