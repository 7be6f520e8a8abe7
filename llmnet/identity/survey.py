"""A book's mentions, quotations and uses of names, before anyone is known to be anyone."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from llmnet.annotations import Annotations, Quotation, Span
from llmnet.identity.naming import by_span, settle_names, within_story
from llmnet.identity.uses import TELLER, Use, uses_of
from llmnet.options import Rules
from llmnet.pairs import token_spans
from llmnet.sites import Sites, locate
from llmnet.text.document import Document, Indices
from llmnet.voices import references
from llmnet.voices.speakers import tagged_voices


def unattributed(document: Document) -> tuple[Quotation, ...]:
    """The document's quotations, for an extractor that gives none."""
    return tuple(Quotation(*document.offsets(quote.start, quote.end)) for quote in document.quotes)


class Survey(NamedTuple):
    """A book's mentions and quotations among its tokens, before anyone is known to be anyone."""

    sites: Sites
    quotations: Sequence[Quotation]
    quotes: Indices
    spans: dict[Span, int]
    tags: list[int | None]
    uses: list[Use]


def by_mention(sites: Sites, of_names: Iterable[int]) -> references.Owners:
    """A value for each name, spread out over all the mentions."""
    values = iter(of_names)
    return [next(values) if mention.kind == "name" else None for mention in sites.mentions]


def survey(document: Document, annotations: Annotations, rules: Rules = "default") -> Survey:
    """Locate the mentions and speech tags, and gather the uses of names."""
    mentions = within_story(document, annotations.mentions)
    mentions = mentions if rules == "paper" else settle_names(document, mentions)
    quotations = annotations.quotations or unattributed(document)
    quotes = token_spans(document, [(quotation.start, quotation.end) for quotation in quotations])
    sites = locate(document, mentions, quotes)
    names = [index for index, mention in enumerate(mentions) if mention.kind == "name"]
    spans = by_span(document, mentions)
    tags = [spans.get(quotation.speaker) if quotation.speaker else None for quotation in quotations]
    antecedents = references.through_chains(sites, by_mention(sites, range(len(names))), by_majority=False)
    antecedents = [TELLER if own is None and i else own for own, i in zip(antecedents, sites.narrating, strict=True)]
    voices = tagged_voices(document, quotes, references.speaker_guesses(sites, antecedents, quotations, tags))
    return Survey(sites, quotations, quotes, spans, tags, uses_of(document, sites, names, voices))
