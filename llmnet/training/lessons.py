"""The passages that a student reads, with whatever labels say of who is meant and who speaks in them."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from llmnet.annotations import Span
from llmnet.cascade.inputs import Passage, passage_of, quote_spans
from llmnet.datasets.casts import choose_casts
from llmnet.datasets.voices import labelled_voices
from llmnet.progress import Progress
from llmnet.text.document import Document, Indices
from llmnet.training.batches import cuts
from llmnet.training.readings import kept_reading
from llmnet.training.voices.novels import Novel, prepare
from llmnet.voices import find_voices
from llmnet.voices.model import Person

UNLABELLED, STRANGER = -1, -2
"""In place of a member of the cast: no label, and anyone who is no member."""
UNLABELLED_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Text:
    """A book, with the members of its cast whom some token spans mean, and who speak from some tokens on.

    Only some pronouns have labels. The rest can be their antecedents, so `guessed` says whom those probably mean.
    """

    document: Document
    people: Mapping[Span, int] = field(default_factory=dict)
    speakers: Mapping[int, int] = field(default_factory=dict)
    guessed: Mapping[Span, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Lesson:
    """A passage that starts at the token `offset` of a text."""

    text: Text
    offset: int
    passage: Passage

    def people(self, spans: Indices) -> Indices:
        """Whom each of some spans of the passage means, and then who speaks each of its quotations."""
        meant = [self.text.people.get((start, end), UNLABELLED) for start, end in (spans + self.offset).tolist()]
        firsts = (self.passage.quotes[:, 0] + self.offset).tolist()
        return np.array(meant + [self.text.speakers.get(first, UNLABELLED) for first in firsts], dtype=np.int64)

    def guesses(self, spans: Indices) -> Indices:
        """Whom each of some spans probably means."""
        return np.array(
            [self.text.guessed.get((a, b), UNLABELLED) for a, b in (spans + self.offset).tolist()], np.int64
        )


def _labelled_text(novel: Novel) -> Text:
    """The labels of a novel's mentions, with each "I" and "you" given to the labelled speaker and addressee."""

    def member(person: Person | None) -> int:
        return person if isinstance(person, int) else STRANGER

    sites, people = novel.sites, dict[Span, int]()
    firsts = quote_spans(novel.document)[:, 0].tolist()
    for index, span in enumerate(zip(sites.starts, sites.ends, strict=True)):
        pronoun, quote = sites.pronoun[index], sites.quote[index]
        voices = {"I": novel.speakers, "you": novel.addressees}.get(pronoun or "", {})
        if index in novel.references or novel.owners[index] is not None:
            people[span] = member(novel.references.get(index, novel.owners[index]))
        elif quote >= 0 and firsts[quote] in voices:
            people[span] = member(voices[firsts[quote]])
        elif quote < 0 and pronoun == "I" and len(novel.narrators) == 1:
            people[span] = member(novel.narrators[0])
    anchors = [novel.references.get(index, owner) for index, owner in enumerate(novel.owners)]
    owners = find_voices(novel.document, novel.annotations, sites, anchors).owners
    guessed = {(a, b): who for a, b, who in zip(sites.starts, sites.ends, owners, strict=True) if isinstance(who, int)}
    speakers = {first: member(person) for first, person in novel.speakers.items()}
    return Text(novel.document, people, speakers, guessed | people)


def labelled_novels(data: Path, readings: Path, progress: Progress) -> list[Text]:
    """The `train` novels whose speakers are labelled. Their mentions are found by the model in use."""
    labels, texts = labelled_voices(), list[Text]()
    casts = [cast for cast in choose_casts("train") if cast.book in labels and labels[cast.book].speakers]
    for cast in casts:
        progress("Reading novels", len(texts), len(casts))
        document = cast.read(data)
        texts.append(_labelled_text(prepare(cast, labels[cast.book], document, kept_reading(document, readings))))
    return texts


def lessons(texts: Sequence[Text], rng: random.Random) -> list[Lesson]:
    """The passages of the texts in random order. Of a labelled text, most of those without labels are left out."""
    chosen = []
    for text in texts:
        document, quotes = text.document, quote_spans(text.document)
        pronouns = (start for start, _ in text.people if document.words[start].lower() in ("he", "she"))
        marks = np.array(sorted([*text.speakers, *pronouns]), dtype=np.int64)
        for start, end in cuts(document, rng):
            if not len(marks) or np.ptp(marks.searchsorted([start, end])) > 2 or rng.random() < UNLABELLED_SHARE:
                chosen.append(Lesson(text, start, passage_of(document, quotes, start, end)))
    return rng.sample(chosen, len(chosen))
