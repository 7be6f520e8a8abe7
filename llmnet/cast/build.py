"""From annotations to the cast."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from llmnet.annotations import Annotations, Mention, Quotation
from llmnet.cast.characters import Roles, describe, doubts_of
from llmnet.cast.model import Cast, Speech
from llmnet.corrections.apply import Bearers, from_decisions, overruled
from llmnet.corrections.model import Corrections
from llmnet.identity import default_rules, paper_rules
from llmnet.identity.evidence import Usage
from llmnet.identity.groups import Question
from llmnet.identity.other_names import join_other_names
from llmnet.identity.sorts import sorts_of
from llmnet.identity.survey import by_mention, survey
from llmnet.identity.uses import Use, uses_of_graphs
from llmnet.lang import alias_key
from llmnet.options import Rules
from llmnet.text.document import Document
from llmnet.voices import references
from llmnet.voices.narrator import UNNAMED, find_narrators
from llmnet.voices.speakers import Turn, take_turns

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


def _corrected_narrators(
    document: Document, narrators: dict[int, int], roles: Roles
) -> tuple[dict[int, int], set[int]]:
    """The narrator of each chapter after the corrections, and the chapters for which these name one."""
    named: dict[int, int] = {}
    for group in roles.corrections.people.merge:
        if "narrator" in map(alias_key, group):
            person = next((p for p in map(roles.bearers.find, group) if p is not None), UNNAMED)
            narrators = {chapter: person if was == UNNAMED else was for chapter, was in narrators.items()}
    for narration in roles.corrections.narrators:
        first, last = narration.chapters or (1, len(document.layout.chapters))
        named |= dict.fromkeys(range(first, last + 1), roles.add(narration.name))
    return narrators | named, set(named)


def _speeches(quotations: Sequence[Quotation], turns: Sequence[Turn], ids: dict[int | None, str]) -> tuple[Speech, ...]:
    return tuple(
        Speech(quotations[quote].start, quotations[quote].end, number, ids.get(turn.speaker), ids.get(turn.addressee))
        for number, turn in enumerate(turns)
        for quote in turn.quotes
    )


def _from_mentions(document: Document, annotations: Annotations, rules: Rules, corrections: Corrections) -> Cast:
    sites, quotations, quotes, spans, tags, uses = survey(document, annotations, rules)
    mentions = sites.mentions
    bearers, questions, corrections = _unify(document, annotations, uses, rules, corrections)
    roles = Roles(bearers, corrections)

    # Where mentions start together, as "her" and "her father" do, a correction means the shortest.
    starts = {start: index for (start, _), index in spans.items()}
    starts |= {mention.start: index for index, mention in reversed(list(enumerate(mentions)))}
    moved = {
        starts[at]: roles.add(name) if name else None
        for at, name in corrections.people.mentions.items()
        if at in starts
    }

    def corrected(owners: references.Owners) -> references.Owners:
        return [moved.get(index, owner) for index, owner in enumerate(owners)]

    owners = corrected(by_mention(sites, bearers.owners))
    owners = references.through_chains(sites, owners, by_majority=rules == "paper")
    narrators, overrule = _corrected_narrators(document, find_narrators(document, sites, owners, tags), roles)
    owners = corrected(references.through_narrators(sites, owners, narrators, overrule=overrule))
    turns = take_turns(document, quotes, references.speaker_guesses(sites, owners, quotations, tags), sites, owners)
    owners = corrected(references.through_turns(sites, owners, turns))

    own: dict[int, list[Mention]] = defaultdict(list)
    for mention, owner in zip(mentions, owners, strict=True):
        if owner is not None and owner >= UNNAMED:
            own[owner].append(mention)
    characters = describe(roles, own, set(narrators.values()))
    ids: dict[int | None, str] = {person: character.id for person, character in characters.items()}
    doubts = doubts_of(document, questions, roles, characters)
    return Cast(tuple(characters.values()), _speeches(quotations, turns, ids), doubts, ambiguous=bearers.ambiguous)


def _from_graphs(document: Document, annotations: Annotations, rules: Rules, corrections: Corrections) -> Cast:
    uses, vertices = uses_of_graphs(document, annotations.graphs or ())
    bearers, questions, corrections = _unify(document, annotations, uses, rules, corrections)
    roles = Roles(bearers, corrections)
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for use, owner in zip(uses, bearers.owners, strict=True):
        votes[use.clause][owner] += len(use.name.words) + len(use.name.titles)
    chosen = {vertices[vertex]: counts.most_common(1)[0][0] for vertex, counts in votes.items()}
    # A vertex without a name is the narrator.
    graphs = annotations.graphs or ()
    unnamed = {vertex: int(document.chapter_at(graphs[vertex[0]].start)) for vertex in vertices if vertex not in chosen}
    narrators, _ = _corrected_narrators(document, dict.fromkeys(unnamed.values(), UNNAMED), roles)
    chosen |= {vertex: narrators[chapter] for vertex, chapter in unnamed.items()}
    characters = describe(roles, dict.fromkeys([*bearers.owners, *chosen.values()], ()), set(narrators.values()))
    kept = {vertex: characters[person].id for vertex, person in chosen.items() if person in characters}
    doubts = tuple(replace(doubt, evidence=()) for doubt in doubts_of(document, questions, roles, characters))
    return Cast(tuple(characters.values()), doubts=doubts, vertices=kept, ambiguous=bearers.ambiguous)


def build_cast(
    document: Document, annotations: Annotations, *, rules: Rules = "default", corrections: Corrections = NO_CORRECTIONS
) -> Cast:
    """The characters of a book, with their mentions and speeches, whichever extractor made the annotations."""
    build = _from_mentions if annotations.graphs is None else _from_graphs
    return build(document, annotations, rules, corrections)
