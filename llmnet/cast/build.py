"""From what was inferred, and the corrections to it, to the cast."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from llmnet.annotations import Annotations, PassageGraph
from llmnet.cast.characters import describe, doubts_of, handle_of
from llmnet.cast.inference import infer
from llmnet.cast.model import Cast, Character, Narrated, Speech
from llmnet.corrections.apply import Step, apply, in_order
from llmnet.corrections.changes import describe_changes, seems_idle
from llmnet.corrections.decisions import from_decisions, vetoes
from llmnet.corrections.inferred import Inferred
from llmnet.corrections.ledger import Ledger
from llmnet.corrections.model import Corrections, Entry, flattened
from llmnet.corrections.people import People
from llmnet.identity.survey import vertices_of
from llmnet.lang import alias_key
from llmnet.options import Rules
from llmnet.text.document import Document
from llmnet.voices.model import Person, Unnamed

NO_CORRECTIONS = Corrections()
_TRIED_ALONE = 6
"""How many entries that seem idle are left out one by one, if leaving them all out changes the cast."""


class _Applied(NamedTuple):
    cast: Cast
    people: People
    steps: list[Step]
    characters: dict[Person, Character]


def _speeches(ledger: Ledger, ids: Mapping[Person | None, str]) -> Iterator[Speech]:
    """The lines, with nobody in place of anyone who was dropped. A speaker whom the user set is certain."""
    nodes, turns = ledger.inferred.nodes, dict[tuple[int, Person | None], int]()
    for number, line in enumerate(ledger.inferred.voices.lines):
        speaker, addressee = ledger.owners[nodes.speaker(number)], ledger.owners[nodes.addressee(number)]
        turn = turns.setdefault((line.turn, speaker), len(turns))
        confidence = 1.0 if nodes.speaker(number) in ledger.pinned else line.confidence or None
        hearer = ids.get(addressee) if addressee != speaker else None
        yield Speech(
            line.start, line.end, turn, ids.get(speaker), hearer, line.kind, confidence if speaker in ids else None
        )


def _vertices(ledger: Ledger, graphs: Sequence[PassageGraph]) -> dict[tuple[int, int], Person | None]:
    """The person of each of LLM-E2E's vertices. One without a name is the narrator."""
    vertices = vertices_of(graphs)
    votes: dict[int, Counter[Person | None]] = defaultdict(Counter)
    for node, use in ledger.uses.items():
        votes[use.chain or 0][ledger.bearers[node]] += len(use.name.words) + len(use.name.titles)
    chosen = {vertices[vertex]: counts.most_common(1)[0][0] for vertex, counts in votes.items()}
    for vertex in (vertex for vertex in vertices if vertex not in chosen):
        graph = graphs[vertex[0]]
        told = (told.narrator for told in ledger.narration if told.start < graph.end and graph.start < told.end)
        chosen[vertex] = next(told, ledger.current(Unnamed.NARRATOR))
    return chosen


def _apply(inferred: Inferred, own: Sequence[Entry]) -> _Applied:
    """The cast after an LLM's decisions, and then the user's entries, which are in order."""
    ledger, proposed = Ledger(inferred), in_order(from_decisions(inferred.annotations.decisions, own))
    people = People(ledger, [*proposed, *own])
    steps = apply(people, [*proposed, *own], vetoes(inferred.annotations.decisions))
    # Someone whom an entry makes a speaker or a narrator is a character, though no word stands for them.
    nodes, graphs = inferred.nodes, inferred.annotations.graphs
    voices = {*ledger.owners[nodes.speaker(0) : len(nodes.owners)], *(told.narrator for told in ledger.narration)}
    present = [person for step in steps for person in map(ledger.current, step.found.values()) if person in voices]
    chosen = _vertices(ledger, graphs) if graphs is not None else {}
    present += [person for person in (*ledger.bearers.values(), *chosen.values()) if chosen and person is not None]
    characters, dropped = describe(ledger, present)
    unnamed = {chosen[vertex] for vertex in chosen if not (graphs or ())[vertex[0]].characters[vertex[1]].aliases}
    characters |= {person: replace(c, narrator=True) for person, c in characters.items() if person in unnamed}
    ids: dict[Person | None, str] = {person: character.id for person, character in characters.items()}
    narration = [
        Narrated(t.start, t.end, ids[t.narrator]) for t in ledger.narration if t.narrator in ids and not chosen
    ]
    vertices = {vertex: ids[person] for vertex, person in chosen.items() if person in ids}
    speeches = tuple(_speeches(ledger, ids))
    cast = Cast(
        tuple(characters.values()), speeches, (), vertices, tuple(narration), tuple(dropped), by_kin=inferred.by_kin
    )
    return _Applied(cast, people, steps[len(proposed) :], characters)


def _idle(inferred: Inferred, own: Sequence[Entry], cast: Cast, suspects: Sequence[int]) -> Sequence[int]:
    """Those of some entries without which the cast is the same."""

    def are_idle(numbers: Sequence[int]) -> bool:
        return _apply(inferred, [entry for number, entry in enumerate(own) if number not in numbers]).cast == cast

    if not suspects or are_idle(suspects):
        return suspects
    return [number for number in suspects[-_TRIED_ALONE:] if len(suspects) > 1 and are_idle([number])]


def correct(inferred: Inferred, corrections: Corrections = NO_CORRECTIONS) -> Cast:
    """The cast with some corrections. This is quick, and leaves `inferred` as it is."""
    own = in_order(corrections.entries)
    cast, people, steps, characters = _apply(inferred, own)
    names = {person: character.name for person, character in characters.items()}
    idle = _idle(inferred, own, cast, [number for number, step in enumerate(steps) if seems_idle(step, names)])
    changes = sorted(describe_changes(steps, names, idle), key=lambda change: change.entry.line)
    answers = [*from_decisions(inferred.annotations.decisions, own), *own]
    handles = {character.id: handle_of(people, person, character) for person, character in characters.items()}
    records = [entry.data for entry in corrections.entries if isinstance(entry.data, dict)]
    typed = {name for name in flattened([list(record.values()) for record in records]) if isinstance(name, str)}
    typed |= {*people.ledger.by_alias, *people.ledger.added.values(), *names.values(), *handles.values()}
    return replace(
        cast,
        doubts=doubts_of(inferred.identities.questions, people, answers, characters),
        changes=tuple(changes),
        handles=handles,
        places=inferred.identities.places,
        meant={alias_key(name): characters[p].id for name in sorted(typed) if (p := people.find(name)) in characters},
    )


def build_cast(
    document: Document, annotations: Annotations, *, rules: Rules = "default", corrections: Corrections = NO_CORRECTIONS
) -> Cast:
    """The characters of a book, with their mentions and speeches, whichever extractor made the annotations."""
    return correct(infer(document, annotations, rules), corrections)
