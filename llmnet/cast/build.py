"""From annotations to the cast."""

from collections import Counter, defaultdict

from llmnet.annotations import Annotations, Mention
from llmnet.cast.characters import Roles, describe, doubts_of
from llmnet.cast.model import Cast
from llmnet.cast.voiced import given_by, narration_of, speeches_of
from llmnet.corrections.apply import Bearers, from_decisions, overruled
from llmnet.corrections.model import Corrections
from llmnet.identity.naming import by_span
from llmnet.identity.resolver import Identities, resolve
from llmnet.identity.survey import survey, vertices_of
from llmnet.options import Rules
from llmnet.text.document import Document
from llmnet.voices import find_voices
from llmnet.voices.model import Person

NO_CORRECTIONS = Corrections()


def _correct(identities: Identities, annotations: Annotations, corrections: Corrections) -> Roles:
    """Who bears each use once the hybrid method's merges and splits are made, and then the user's."""
    bearers = Bearers(identities.survey.uses, list(identities.bearers), dict(corrections.people.rename))
    proposed = from_decisions(annotations.decisions)
    bearers.edit(proposed)
    bearers.edit(corrections)
    return Roles(bearers, overruled(proposed, corrections, bearers))


def _from_mentions(identities: Identities, annotations: Annotations, rules: Rules, roles: Roles) -> Cast:
    document, sites, bearers = identities.survey.document, identities.survey.sites, roles.bearers
    mentions, spans = sites.mentions, by_span(document, sites.mentions)

    # Where mentions start together, as "her" and "her father" do, a correction means the shortest.
    starts = {start: index for (start, _), index in spans.items()}
    starts |= {mention.start: index for index, mention in reversed(list(enumerate(mentions)))}
    named = {use.mention: owner for use, owner in zip(bearers.uses, bearers.owners, strict=True)}
    owners = [named.get(index) for index in range(len(mentions))]
    given = given_by(roles, document, starts)
    voices = find_voices(document, annotations, sites, owners, given, by_majority=rules == "paper")

    own: dict[Person, list[Mention]] = defaultdict(list)
    for mention, owner in zip(mentions, voices.owners, strict=True):
        if owner is not None:
            own[owner].append(mention)
    narrators = {told.narrator for told in voices.narration}
    characters = describe(roles, own, narrators, voices.genders, trusted=not annotations.weak_chains)
    ids: dict[Person | None, str] = {person: character.id for person, character in characters.items()}
    doubts = doubts_of(identities.questions, roles, characters)
    speeches, narration = speeches_of(voices, ids), narration_of(voices, ids)
    return Cast(tuple(characters.values()), speeches, doubts, ambiguous=bearers.ambiguous, narration=narration)


def _from_graphs(identities: Identities, annotations: Annotations, roles: Roles) -> Cast:
    document, uses, bearers = identities.survey.document, identities.survey.uses, roles.bearers
    vertices = vertices_of(annotations.graphs or ())
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for use, owner in zip(uses, bearers.owners, strict=True):
        votes[use.chain or 0][owner] += len(use.name.words) + len(use.name.titles)
    chosen: dict[tuple[int, int], Person] = {vertices[v]: counts.most_common(1)[0][0] for v, counts in votes.items()}
    # A vertex without a name is the narrator.
    graphs = annotations.graphs or ()
    unnamed = {vertex: int(document.chapter_at(graphs[vertex[0]].start)) for vertex in vertices if vertex not in chosen}
    given = given_by(roles, document, {})
    narrators = {vertex: given.narrators.get(chapter, given.unnamed) for vertex, chapter in unnamed.items()}
    chosen |= narrators
    everyone = dict.fromkeys([*bearers.owners, *chosen.values()], ())
    characters = describe(roles, everyone, {*narrators.values(), *given.narrators.values()}, {}, trusted=True)
    kept = {vertex: characters[person].id for vertex, person in chosen.items() if person in characters}
    doubts = doubts_of(identities.questions, roles, characters)
    return Cast(tuple(characters.values()), doubts=doubts, vertices=kept, ambiguous=bearers.ambiguous)


def build_cast(
    document: Document, annotations: Annotations, *, rules: Rules = "default", corrections: Corrections = NO_CORRECTIONS
) -> Cast:
    """The characters of a book, with their mentions and speeches, whichever extractor made the annotations."""
    identities = resolve(survey(document, annotations, rules), rules, keep=corrections.names)
    roles = _correct(identities, annotations, corrections)
    if annotations.graphs is not None:
        return _from_graphs(identities, annotations, roles)
    return _from_mentions(identities, annotations, rules, roles)
