"""Labelled novels as the second stage meets them, with each name's true bearer."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

import numpy as np

from llmnet.annotations import Annotations, Link, Mention, Span
from llmnet.cascade.inputs import quote_spans
from llmnet.datasets.casts import LabelledCast, fingerprint
from llmnet.datasets.voices import LabelledInset, LabelledVoices, find_stretches, mention_key
from llmnet.lang.en.cues import PREPOSITIONS
from llmnet.lang.en.pronouns import PRONOUN_GENDER, person_of
from llmnet.sites import Sites, locate
from llmnet.text.document import Document, Quote
from llmnet.voices.book import Book
from llmnet.voices.fitted import Finders
from llmnet.voices.model import Person, Unnamed

EXCERPTS, LONG_EXCERPT = (300, 600, 2000), 12_000
"""The tokens in each novel's short excerpts, and in the one that is trained on with less from the reader."""


@dataclass(frozen=True, eq=False)
class Novel:
    """`speakers` and `addressees` go by a quotation's first token, and `references` by a mention's index."""

    cast: LabelledCast
    document: Document
    annotations: Annotations
    sites: Sites
    owners: list[Person | None]
    speakers: dict[int, Person | None]
    addressees: dict[int, Person | None]
    references: dict[int, Person | None]
    insets: list[tuple[Span, LabelledInset]]

    @cached_property
    def narrators(self) -> list[Person]:
        return [number for number, person in enumerate(self.cast.people) if person.narrator]

    def book(self, finders: Finders) -> Book:
        """The novel made ready for reading, with its narrator right if it has only one."""
        unnamed = self.narrators[0] if len(self.narrators) == 1 else Unnamed.NARRATOR
        return Book(self.document, self.annotations, self.sites, self.owners, finders, unnamed)

    def without_links(self) -> "Novel":
        """The novel as a folder holds it that has only the chains and each quotation's likeliest speaker."""
        return replace(self, annotations=replace(self.annotations, antecedents=(), speakers=()))

    def without_speakers(self) -> "Novel":
        """The novel with no guess at any speaker, like the dialogue inside a tale."""
        quotations = tuple(replace(quotation, speaker=None) for quotation in self.annotations.quotations)
        return replace(self, annotations=replace(self.annotations, quotations=quotations, speakers=()))

    def excerpt(self, start: int, length: int) -> "Novel":
        """The paragraphs from a token on, as a text of their own. A short text shows far less of its people."""
        whole = self.document
        edges = np.append(whole.paragraphs, len(whole.words))
        opening, closing = edges.searchsorted([start, min(start + length, edges[-1] - 1)], side="right")
        first, last = int(edges[opening - 1]), int(edges[closing])
        document = replace(
            whole,
            words=whole.words[first:last],
            starts=whole.starts[first:last],
            ends=whole.ends[first:last],
            sentences=whole.sentences[(whole.sentences >= first) & (whole.sentences < last)] - first,
            paragraphs=edges[(edges >= first) & (edges < last)] - first,
            quotes=tuple(
                Quote(q.start - first, q.end - first, q.continues)
                for q in whole.quotes
                if first <= q.start < q.end <= last
            ),
        )
        low, high = whole.offsets(first, last)
        own = slice(bisect_left(self.sites.starts, first), bisect_left(self.sites.starts, last))
        annotations = Annotations(
            self.annotations.mentions[own],
            quotations=tuple(q for q in self.annotations.quotations if low <= q.start and q.end <= high),
            weak_chains=True,
            antecedents=tuple(link for link in self.annotations.antecedents if low <= link.source[0] < high),
            speakers=tuple(link for link in self.annotations.speakers if low <= link.source[0] < high),
        )
        sites = locate(document, annotations.mentions, quote_spans(document))
        speakers, addressees = ({at - first: who for at, who in by.items()} for by in (self.speakers, self.addressees))
        references = {index - own.start: who for index, who in self.references.items()}
        return Novel(self.cast, document, annotations, sites, self.owners[own], speakers, addressees, references, [])

    def variants(self) -> Iterator["Novel"]:
        """The novel, and other forms in which a text like it may come."""
        yield self
        if self.speakers:
            random = Random(self.cast.book)
            for length in EXCERPTS:
                yield self.excerpt(random.choice(list(self.speakers)), length)
            excerpt = self.excerpt(min(self.speakers), LONG_EXCERPT)
            yield random.choice([excerpt.without_links, excerpt.without_links, excerpt.without_speakers])()


def _owners(cast: LabelledCast, document: Document, mentions: tuple[Mention, ...]) -> list[Person | None]:
    """The bearer of each name, and of descriptions of the nameless. A shared name follows its labelled uses."""
    phrases = [document.phrase(m.start, m.end) if m.kind != "pronoun" and not m.plural else "" for m in mentions]
    owners: list[Person | None] = [None] * len(mentions)
    shared = defaultdict(list)
    for index, (mention, phrase) in enumerate(zip(mentions, phrases, strict=True)):
        forms = (phrase, phrase[:1].lower() + phrase[1:], phrase.removeprefix("the ").removeprefix("The "))
        if phrase := next((form for form in forms if form in cast.bearers), ""):
            first = cast.people[cast.bearers[phrase][0]]
            if phrase in first.aliases or not first.aliases:
                owners[index] = cast.bearer(document, phrase, mention.end)
                shared[phrase].append(index)
    for phrase, uses in shared.items():
        labelled = [index for index in uses if owners[index] is not None]
        for index in (index for index in uses if owners[index] is None):
            at = bisect_left(labelled, index)
            near = sorted(labelled[max(at - 1, 0) : at + 1], key=lambda other: abs(other - index))
            owners[index] = owners[near[0]] if near else cast.bearers[phrase][0]
    return owners


def names_only(cast: LabelledCast, document: Document) -> Annotations:
    """A rough reading with no model: the labelled names, "I", and "he" or "she" for the last name of that gender."""
    names = {match.start: match for match in cast.matches(document) if match.phrase[0].isupper()}
    mentions, links, last, spoken = [], [], {}, document.spoken()
    for token, word in enumerate(document.words):
        if name := names.get(token):
            span = document.offsets(name.start, name.end)
            mentions.append(Mention(*span, "name"))
            if not spoken[token] and document.words[token - 1] not in PREPOSITIONS:
                last[cast.people[name.person].gender if name.person is not None else "unknown"] = span
        elif (person := person_of(word)) in ("I", "he", "she"):
            span = document.offsets(token, token + 1)
            mentions.append(Mention(*span, "pronoun"))
            links += [Link(span, last[gender], 0.6)] if (gender := PRONOUN_GENDER.get(person)) in last else []
    return Annotations(tuple(mentions), weak_chains=True, antecedents=tuple(links))


def prepare(cast: LabelledCast, labels: LabelledVoices, document: Document, annotations: Annotations) -> Novel:
    """Find the labels in a novel that has been read."""
    text, mentions = document.text, annotations.mentions
    quotes = {q.start: fingerprint(text, int(document.starts[q.start])) for q in document.quotes if labels.speakers}
    keys = {
        i: mention_key(text, m.start, m.end) for i, m in enumerate(mentions) if labels.mentions and m.kind != "name"
    }
    return Novel(
        cast,
        document,
        annotations,
        locate(document, mentions, quote_spans(document)),
        _owners(cast, document, mentions),
        {token: labels.speakers[key] for token, key in quotes.items() if key in labels.speakers},
        {token: labels.addressees[key] for token, key in quotes.items() if key in labels.addressees},
        {index: labels.mentions[key] for index, key in keys.items() if key in labels.mentions},
        find_stretches(document, labels.insets),
    )
