"""From annotations to the cast."""

from collections import Counter, defaultdict
from dataclasses import replace

from llmnet.annotations import Annotations, Mention
from llmnet.cast.characters import Roles, describe, doubts_of
from llmnet.cast.model import Cast
from llmnet.cast.voiced import given_by, narration_of, speeches_of
from llmnet.corrections.apply import Bearers, from_decisions, overruled
from llmnet.corrections.model import Corrections
from llmnet.identity import default_rules, paper_rules
from llmnet.identity.evidence import Usage
from llmnet.identity.groups import Question
from llmnet.identity.other_names import join_other_names
from llmnet.identity.sorts import sorts_of
from llmnet.identity.survey import by_mention, survey
from llmnet.identity.uses import Use, uses_of_graphs
from llmnet.options import Rules
from llmnet.text.document import Document
from llmnet.voices import find_voices
from llmnet.voices.model import Person

NO_CORRECTIONS = Corrections()


def _unify(
    document: Document, annotations: Annotations, uses: list[Use], rules: Rules, corrections: Corrections
) -> tuple[Bearers, list[Question], Corrections]:
    """Who bears each use once all merges and splits are made, and the corrections still to apply."""
    questions: list[Question] = []
    if rules == "paper":
        people = paper_rules.unify(uses)
    else:
        usage, sorts = Usage(uses), sorts_of(Counter(use.name for use in uses))
        people, questions = default_rules.unify(uses, usage, sorts)
        people, more = join_other_names(document.words, uses, usage, sorts, people, weak_chains=annotations.weak_chains)
        questions += more
    owners = [0] * len(uses)
    for number, person in enumerate(people):
        for index in person.members.tolist():
            owners[index] = number
    bearers = Bearers(uses, owners, dict(corrections.people.rename))
    proposed = from_decisions(annotations.decisions)
    bearers.edit(proposed.people)
    bearers.ambiguous.clear()
    people_edits = corrections.people
    bearers.edit(people_edits)
    for name in (
        *people_edits.rename,
        *people_edits.drop,
        *corrections.gender,
        *(n.name for n in corrections.narrators),
    ):
        bearers.is_ambiguous(name)
    return bearers, questions, overruled(proposed, corrections, bearers)


def _from_mentions(document: Document, annotations: Annotations, rules: Rules, corrections: Corrections) -> Cast:
    sites, _, _, spans, _, uses = survey(document, annotations, rules)
    mentions = sites.mentions
    bearers, questions, corrections = _unify(document, annotations, uses, rules, corrections)
    roles = Roles(bearers, corrections)

    # Where mentions start together, as "her" and "her father" do, a correction means the shortest.
    starts = {start: index for (start, _), index in spans.items()}
    starts |= {mention.start: index for index, mention in reversed(list(enumerate(mentions)))}
    owners = by_mention(sites, bearers.owners)
    given = given_by(roles, document, starts)
    voices = find_voices(document, annotations, sites, owners, given, by_majority=rules == "paper")

    own: dict[Person, list[Mention]] = defaultdict(list)
    for mention, owner in zip(mentions, voices.owners, strict=True):
        if owner is not None:
            own[owner].append(mention)
    narrators = {told.narrator for told in voices.narration}
    characters = describe(roles, own, narrators, voices.genders, trusted=not annotations.weak_chains)
    ids: dict[Person | None, str] = {person: character.id for person, character in characters.items()}
    doubts = doubts_of(document, questions, roles, characters)
    speeches, narration = speeches_of(voices, ids), narration_of(voices, ids)
    return Cast(tuple(characters.values()), speeches, doubts, ambiguous=bearers.ambiguous, narration=narration)


def _from_graphs(document: Document, annotations: Annotations, rules: Rules, corrections: Corrections) -> Cast:
    uses, vertices = uses_of_graphs(document, annotations.graphs or ())
    bearers, questions, corrections = _unify(document, annotations, uses, rules, corrections)
    roles = Roles(bearers, corrections)
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for use, owner in zip(uses, bearers.owners, strict=True):
        votes[use.clause][owner] += len(use.name.words) + len(use.name.titles)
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
    doubts = tuple(replace(doubt, evidence=()) for doubt in doubts_of(document, questions, roles, characters))
    return Cast(tuple(characters.values()), doubts=doubts, vertices=kept, ambiguous=bearers.ambiguous)


def build_cast(
    document: Document, annotations: Annotations, *, rules: Rules = "default", corrections: Corrections = NO_CORRECTIONS
) -> Cast:
    """The characters of a book, with their mentions and speeches, whichever extractor made the annotations."""
    build = _from_mentions if annotations.graphs is None else _from_graphs
    return build(document, annotations, rules, corrections)
