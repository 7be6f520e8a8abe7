"""A book's mentions, quotations and uses of names, before anyone is known to be anyone."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from llmnet.annotations import Annotations, Gender, Mention, PassageGraph, Quotation, ReadPassage
from llmnet.identity.naming import Candidate, by_span, find_candidates, within_story
from llmnet.identity.uses import Use, majority
from llmnet.lang.en.names import parse_name
from llmnet.lang.en.pronouns import PRONOUN_GENDER
from llmnet.lang.en.words import POWERS
from llmnet.options import Rules
from llmnet.pairs import token_spans
from llmnet.sites import Sites, find_phrases, locate
from llmnet.text.document import Document, Indices


@dataclass(frozen=True, eq=False)
class Survey:
    """`quotes` holds each quotation's token span, and `tags` the index of the mention that stands for its speaker.

    `rejected` runs parallel to `uses`: each one's mention as it stands if it turns out to name no character.
    """

    document: Document
    sites: Sites
    quotations: Sequence[Quotation]
    quotes: Indices
    tags: list[int | None]
    uses: list[Use]
    rejected: list[Mention]
    weak_chains: bool
    passages: Sequence[ReadPassage] = ()

    def without(self, dropped: Collection[int]) -> "Survey":
        """The survey once the uses with these indices are known to name no character."""
        mentions = list(self.sites.mentions)
        for index in dropped:
            mentions[self.uses[index].mention] = self.rejected[index]
        kept = [index for index in range(len(self.uses)) if index not in dropped]
        uses, rejected = [self.uses[index] for index in kept], [self.rejected[index] for index in kept]
        return replace(self, sites=replace(self.sites, mentions=mentions), uses=uses, rejected=rejected)


def unattributed(document: Document) -> tuple[Quotation, ...]:
    """The document's quotations, for an extractor that gives none."""
    return tuple(Quotation(*document.offsets(quote.start, quote.end)) for quote in document.quotes)


def vertices_of(graphs: Sequence[PassageGraph]) -> list[tuple[int, int]]:
    """The graph and the vertex that each chain of LLM-E2E's survey stands for."""
    return [(number, index) for number, graph in enumerate(graphs) for index in range(len(graph.characters))]


def _listed_names(document: Document, graphs: Sequence[PassageGraph]) -> list[tuple[Mention, str]]:
    """Each alias of each vertex wherever its passage has it, or else at its start. A vertex is a chain."""
    names = []
    for chain, (number, index) in enumerate(vertices_of(graphs)):
        graph, vertex = graphs[number], graphs[number].characters[index]
        if not index:
            first, last = token_spans(document, [(graph.start, graph.end)])[0].tolist()
            aliases = [alias for character in graph.characters for alias in character.aliases]
            found = list(find_phrases(document.words[first:last], aliases))
        for alias in vertex.aliases:
            for start, end in [(start, end) for start, end, phrase in found if phrase == alias] or [(0, 1)]:
                names.append(
                    (Mention(*document.offsets(first + start, first + end), "name", chain, vertex.gender), alias)
                )
    return sorted(names, key=lambda name: (name[0].start, name[0].end))


def _chain_genders(sites: Sites) -> dict[int | None, Gender]:
    pronouns: dict[int | None, Counter[Gender]] = defaultdict(Counter)
    for mention, person in zip(sites.mentions, sites.pronoun, strict=True):
        if mention.chain is not None and person in PRONOUN_GENDER:
            pronouns[mention.chain][PRONOUN_GENDER[person]] += 1
    return {chain: majority(genders) for chain, genders in pronouns.items()}


def _as_listed(
    document: Document, mentions: Sequence[Mention], candidates: list[Candidate], others: list[Mention]
) -> tuple[list[Candidate], list[Mention]]:
    """What an LLM lists is a name, even a rare "the Sultan", unless it is a group or an oath. No other phrase is."""
    names = {(mention.start, mention.end): mention for mention in mentions if mention.kind == "name"}
    listed = {document.phrase(*span) for span in names}
    kept, unlisted = [], []
    for candidate in candidates:
        accepted, rejected, proper = candidate
        if proper or accepted.kind != "name" or document.phrase(accepted.start, accepted.end) in listed:
            kept.append(candidate)
        else:
            unlisted.append(rejected)
    for other in others:
        span = other.start, other.end
        if span in names and not (other.plural or set(document.phrase(*span).lower().split()) <= POWERS):
            kept.append(Candidate(names[span], other))
    return kept, others + unlisted


def _gather(document: Document, annotations: Annotations, rules: Rules) -> list[tuple[Mention, Candidate | None, str]]:
    """All mentions in text order, each with its candidate and its alias if it may name a character."""
    if annotations.graphs is not None:
        return [(m, Candidate(m, m, proper=True), alias) for m, alias in _listed_names(document, annotations.graphs)]
    mentions = within_story(document, annotations.mentions)
    if rules == "paper":
        candidates = [Candidate(mention, mention, proper=True) for mention in mentions if mention.kind == "name"]
        others = [mention for mention in mentions if mention.kind != "name"]
    else:
        candidates, others = find_candidates(document, mentions, complete=not annotations.weak_chains)
        if annotations.passages:
            candidates, others = _as_listed(document, mentions, candidates, others)
    found: dict[tuple[int, int], tuple[Mention, Candidate | None, str]] = {
        (m.start, m.end): (m, None, "") for m in others
    }
    for candidate in candidates:
        mention = candidate.accepted
        alias = document.phrase(mention.start, mention.end)
        found[mention.start, mention.end] = mention, candidate, alias if mention.kind == "name" else alias.lower()
    return [found[span] for span in sorted(found)]


def survey(document: Document, annotations: Annotations, rules: Rules = "default") -> Survey:
    """Locate the mentions and speech tags, and gather the uses of names."""
    gathered = _gather(document, annotations, rules)
    mentions = [mention for mention, _, _ in gathered]
    quotations = annotations.quotations or unattributed(document)
    quotes = token_spans(document, [(quotation.start, quotation.end) for quotation in quotations])
    sites, spans = locate(document, mentions, quotes), by_span(document, mentions)
    tags = [spans.get(quotation.speaker) if quotation.speaker else None for quotation in quotations]
    genders, uses, rejected = _chain_genders(sites), [], []
    for index, (mention, candidate, alias) in enumerate(gathered):
        if candidate:
            gender = genders.get(mention.chain, "unknown") if mention.gender == "unknown" else mention.gender
            where = index, sites.starts[index], sites.ends[index]
            uses.append(
                Use(alias, parse_name(alias), *where, mention.chain, gender, candidate.proper, mention.kind != "name")
            )
            rejected.append(candidate.rejected)
    return Survey(
        document, sites, quotations, quotes, tags, uses, rejected, annotations.weak_chains, annotations.passages
    )
