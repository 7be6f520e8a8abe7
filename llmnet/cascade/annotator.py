"""The cascade's entry points: from a document to annotations by offset."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from llmnet.annotations import (
    Annotations,
    Link,
    Mention,
    MentionKind,
    Pair,
    PairLabels,
    PlaceKind,
    PlaceMention,
    Quotation,
    Span,
)
from llmnet.cascade import chains
from llmnet.cascade.inputs import FAC, GPE, LOC, NAME, PERSON
from llmnet.cascade.model import Model
from llmnet.cascade.reading import Found, Given, Guesses, Reading, Stretch, over_stretches, pair_labels, read
from llmnet.cascade.vote import settle
from llmnet.errors import LlmnetError
from llmnet.pairs import token_spans
from llmnet.progress import Progress, silent
from llmnet.text import is_english
from llmnet.text.document import Document

RECALL = 0.15
"""The probability from which a span is offered to an LLM as a candidate."""
KEPT_LINKS, LEAST_LINK = 5, 0.03
"""How many of the guesses for a mention or a quotation are stored, and from which probability."""
_KINDS: dict[int, PlaceKind] = {FAC: "FAC", GPE: "GPE", LOC: "LOC"}


def _mention(document: Document, reference: chains.Reference, chain: int | None) -> Mention:
    start, end = document.offsets(*reference.found.span)
    kind: MentionKind = "name" if reference.found.label == NAME else "pronoun" if reference.pronoun else "nominal"
    return Mention(start, end, kind, chain, reference.gender, reference.plural)


def _given(document: Document, spans: Sequence[Span], labels: list[int], *replaced: int) -> Given:
    return Given(token_spans(document, spans), np.array(labels, dtype=np.int64), replaced)


def _quotations(document: Document, reading: Reading, beliefs: dict[Span, chains.Belief]) -> tuple[Quotation, ...]:
    quotations = []
    for number, quote in enumerate(document.quotes):
        speaker, confidence = chains.speaker_of(reading.speakers.get(number, []), beliefs)
        start, end = document.offsets(quote.start, quote.end)
        quotations.append(Quotation(start, end, speaker and document.offsets(*speaker), confidence))
    return tuple(quotations)


def _links(source: Span, guesses: Guesses, offsets: dict[Span, Span]) -> list[Link]:
    known = [(chance, offsets[span]) for span, chance in guesses if span and chance >= LEAST_LINK and span in offsets]
    return [Link(source, target, round(chance, 2)) for chance, target in sorted(known, reverse=True)[:KEPT_LINKS]]


def _antecedents(people: list[chains.Reference], offsets: dict[Span, Span]) -> tuple[Link, ...]:
    """The links that can tell who is meant: not those of "I", "you" and "we", nor those between two names."""
    unnamed = {r.found.span: offsets[r.found.span] for r in people if r.found.label != NAME}
    return tuple(
        link
        for r in people
        if r.pronoun not in ("I", "you", "we")
        for link in _links(offsets[r.found.span], r.found.antecedents, unnamed if r.found.label == NAME else offsets)
    )


def _speakers(quotations: Sequence[Quotation], reading: Reading, offsets: dict[Span, Span]) -> tuple[Link, ...]:
    return tuple(
        link
        for number, quotation in enumerate(quotations)
        for link in _links((quotation.start, quotation.end), reading.speakers.get(number, []), offsets)
    )


def _with_places(
    annotations: Annotations, document: Document, reading: Reading, found: list[Found], people: dict[Span, Span]
) -> Annotations:
    """Add the places, and their pairs with `people`, who are given as offsets by token span."""
    found = [mention for mention in found if mention.label >= FAC]
    places = {mention.span: document.offsets(*mention.span) for mention in found}
    linked = zip(found, chains.link_places(found), strict=True)
    pairs = [
        Pair(people[person], places[place], labels)
        for (person, place), labels in reading.pairs.items()
        if person in people and place in places
    ]
    chapters = document.chapter_at([(pair.person[0], pair.place[0]) for pair in pairs]).tolist()
    return replace(
        annotations,
        places=tuple(PlaceMention(*places[mention.span], _KINDS[mention.label], chain) for mention, chain in linked),
        pairs=tuple(pair for pair, (one, other) in zip(pairs, chapters, strict=True) if one == other),
    )


def decode(document: Document, reading: Reading, found: list[Found], *, coref: bool, places: bool) -> Annotations:
    """The annotations that follow from the model's reading and the mentions that stand."""
    people = [r for r in chains.references(document.words, found) if coref or r.name]
    spoken = document.spoken()
    beliefs = chains.link_people(people, {r.found.span for r in people if not spoken[r.found.span[0]]})
    mentions = {
        r.found.span: _mention(document, r, chains.chain_of(r, beliefs[r.found.span]) if coref else None)
        for r in people
    }
    offsets = {span: (mention.start, mention.end) for span, mention in mentions.items()}
    quotations = _quotations(document, reading, beliefs)
    annotations = Annotations(
        tuple(mentions.values()),
        quotations=quotations,
        weak_chains=True,
        antecedents=_antecedents(people, offsets),
        speakers=_speakers(quotations, reading, offsets),
    )
    return _with_places(annotations, document, reading, found, offsets) if places else annotations


def annotate(
    document: Document,
    *,
    coref: bool = True,
    places: bool = True,
    names: Sequence[Span] | None = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> Annotations:
    """Run the bundled model on a book. Without `coref`, only names are kept. `names` replaces the model's own."""
    if not is_english(document):
        raise LlmnetError(
            "The text is not in English, the only language of the bundled model. Use an LLM with --model."
        )
    given = None if names is None else _given(document, names, [NAME] * len(names), NAME)
    reading = read(document, pairs=places, threads=threads, progress=progress, given=given)
    found = settle(document.words, reading.mentions, (NAME,) if given else ())
    return decode(document, reading, found, coref=coref, places=places)


def annotate_given(
    document: Document,
    mentions: Sequence[Mention],
    *,
    places: bool = True,
    threads: int | None = None,
    progress: Progress = silent,
) -> Annotations:
    """Keep another extractor's person mentions and chains, and add the speakers, places and pairs."""
    offsets = [(mention.start, mention.end) for mention in mentions]
    given = _given(document, offsets, [NAME if m.kind == "name" else PERSON for m in mentions], NAME, PERSON)
    reading = read(document, pairs=places, threads=threads, progress=progress, given=given)
    spans = [(start, end) for start, end in given.spans.tolist()]
    beliefs = {
        span: {-1 - index if mention.chain is None else mention.chain: 1.0}
        for index, (span, mention) in enumerate(zip(spans, mentions, strict=True))
    }
    quotations, people = _quotations(document, reading, beliefs), dict(zip(spans, offsets, strict=True))
    annotations = Annotations(tuple(mentions), quotations=quotations, speakers=_speakers(quotations, reading, people))
    if not places:
        return annotations
    found = settle(document.words, reading.mentions, given.replaced)
    return _with_places(annotations, document, reading, found, people)


def candidates(document: Document, *, threads: int | None = None, progress: Progress = silent) -> tuple[Mention, ...]:
    """Unlinked person mentions, chosen so that few are missed."""
    reading = read(document, pairs=False, threads=threads, progress=progress, likely=RECALL)
    found = settle(document.words, reading.mentions, likely=RECALL)
    return tuple(_mention(document, reference, None) for reference in chains.references(document.words, found))


def label_pairs(document: Document, pairs: Sequence[tuple[Span, Span]]) -> list[PairLabels]:
    """The bundled classifier's labels for pairs of a person's and a place's offsets."""
    people, places = (token_spans(document, [pair[side] for pair in pairs]) for side in (0, 1))

    def work(model: Model, stretch: Stretch) -> dict[int, PairLabels]:
        rows = np.flatnonzero(stretch.owns(people[:, 0] - stretch.offset))
        if not len(rows):
            return {}
        words, _ = model.read(stretch.passage)
        spans = (
            np.clip(side[rows] - stretch.offset, [0, 1], [len(words) - 1, len(words)]) for side in (people, places)
        )
        return dict(zip(rows.tolist(), pair_labels(model, words, *spans), strict=True))

    labels = {row: label for part in over_stretches(document, work, None, silent) for row, label in part.items()}
    return [labels[row] for row in range(len(pairs))]
