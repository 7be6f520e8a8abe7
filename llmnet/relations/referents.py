"""Known kin in turn settle whom "her father" means, and keep relatives apart in the cast."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from llmnet.cast.build import correct
from llmnet.cast.model import Cast
from llmnet.corrections.inferred import Inferred
from llmnet.lang.en.kin import INVERSE
from llmnet.relations.cues import Cue, agrees
from llmnet.relations.family import settle
from llmnet.relations.kinship import Candidates, load_models
from llmnet.relations.model import Relation
from llmnet.relations.people import NOBODY, People
from llmnet.voices.model import Person

SURE = 0.8
"""The confidence from which a relation overrules a guess at someone outside the family."""

Kin = Mapping[int, Mapping[int, tuple[str, float]]]
"""For each person, what each relative is to them, and how surely."""


def with_kin(inferred: Inferred) -> Inferred:
    """What was inferred, mended by the families that it shows. Chains that are taken on trust stay as they are."""
    if not inferred.annotations.weak_chains:
        return inferred
    cast = correct(inferred)
    people = People(inferred.document, cast)
    if people.size < 2:
        return inferred
    candidates = Candidates(people)
    relations = settle(candidates.relations(load_models()), {c.id: c.gender for c in people.characters})
    kin, cues = kin_of(people, relations), candidates.evidence.cues
    moved = {"nominal": dict(referents(people, cues, kin)), "name": dict(namesakes(people, cues, kin))}

    identities, mentions, owners = (
        inferred.identities,
        inferred.identities.survey.sites.mentions,
        inferred.voices.owners,
    )
    persons, bearers = _persons(inferred, people), {use.mention for use in identities.survey.uses}
    changes: dict[int, Person] = {}
    for index, (mention, end) in enumerate(zip(mentions, identities.survey.sites.ends, strict=True)):
        person = persons.get(moved.get(mention.kind, {}).get(end - 1, NOBODY))
        if person is not None and not mention.plural and (index in bearers) == (mention.kind == "name"):
            changes[index] = person
    uses = zip(identities.survey.uses, identities.bearers, strict=True)
    identities = replace(
        identities,
        bearers=tuple(new if isinstance(new := changes.get(use.mention), int) else old for use, old in uses),
        questions=tuple(
            q for q in identities.questions if not (q.kind == "apart" and _are_kin(cast, relations, q.names))
        ),
    )
    voices = replace(inferred.voices, owners=tuple(changes.get(index, owner) for index, owner in enumerate(owners)))
    by_kin = frozenset(mentions[index].end for index in changes if index not in bearers)
    return replace(inferred, identities=identities, voices=voices, by_kin=by_kin)


def _persons(inferred: Inferred, people: People) -> dict[int, Person]:
    """The inferred person behind each of `people`, less those whom an LLM's decision has parted."""
    mentions = inferred.identities.survey.sites.mentions
    owner_at = {(m.start, m.end): owner for m, owner in zip(mentions, inferred.voices.owners, strict=True)}
    found = [
        Counter(owner_at.get((m.start, m.end)) for m in character.mentions[:50]).most_common(1)[0][0]
        for character in people.characters
    ]
    return {number: person for number, person in enumerate(found) if person is not None and found.count(person) == 1}


def _are_kin(cast: Cast, relations: Iterable[Relation], names: Iterable[str]) -> bool:
    pair = set(map(cast.find, names))
    return any(relation.pair == pair for relation in relations)


def kin_of(people: People, relations: Iterable[Relation]) -> Kin:
    number = {character.id: index for index, character in enumerate(people.characters)}
    kin: dict[int, dict[int, tuple[str, float]]] = defaultdict(dict)
    for relation in relations:
        source, target = number[relation.source], number[relation.target]
        kin[target].setdefault(source, (relation.relation, relation.confidence))
        kin[source].setdefault(target, (INVERSE.get(relation.relation, "in-law"), relation.confidence))
    return kin


def referents(people: People, cues: Iterable[Cue], kin: Kin) -> Iterator[tuple[int, int]]:
    """The token of each kin term that should go to someone else, and that person.

    Someone has one mother and as a rule one husband, so a known one is meant. A known sister may be one of several, so
    she only takes the place of a guess that the family speaks against.
    """
    for cue in cues:
        own, guess = kin[cue.possessor], people.owner_of(people.ending[cue.token])
        fitting = [p for p, (role, _) in own.items() if role == cue.term.role and agrees(people, p, cue.term)]
        if (
            len(fitting) != 1
            or cue.term.plural
            or cue.link not in ("", "guessed")
            or guess in (*fitting, cue.possessor)
        ):
            continue
        if cue.term.role in ("parent", "spouse") or guess in own or (guess != NOBODY and own[fitting[0]][1] >= SURE):
            yield cue.token, fitting[0]


def namesakes(people: People, cues: Iterable[Cue], kin: Kin) -> Iterator[tuple[int, int]]:
    """The last token of each name that belongs to a relative of its bearer, and that person.

    "My aunt Phillips" is Mrs. Phillips, and not her husband.
    """
    for cue in cues:
        name = people.opening[cue.token + 1]
        is_kin = cue.link == "name" and cue.relative in kin[cue.possessor]
        if is_kin and name != NOBODY and not agrees(people, people.owner_of(name), cue.term):
            yield int(people.ends[name]) - 1, cue.relative
