"""From beliefs to decisions: the one way into this package."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
from scipy.sparse import csr_array

from llmnet.annotations import Annotations, Gender, Span
from llmnet.sites import Sites
from llmnet.text.document import Document, Indices
from llmnet.voices.book import FIRM, Book
from llmnet.voices.fitted import load_models
from llmnet.voices.gender import ENOUGH, TITLED, gender_of, tally
from llmnet.voices.mentions import NOBODY, SIGN
from llmnet.voices.model import Line, Person, Told, Voices
from llmnet.voices.reading import Reading
from llmnet.voices.stated import parties
from llmnet.voices.tables import ranked
from llmnet.voices.utterances import Level, Utterance
from llmnet.voices.words import Words

SPEAKER, PRONOUN, DESCRIPTION = 0.3, 0.4, 0.5
"""The probability below which a speaker or an addressee stays empty, and a mention goes to nobody."""
SUREST = 0.99


def _likeliest(beliefs: csr_array, least: float | np.ndarray) -> tuple[Indices, np.ndarray]:
    people, chances = (column[:, 0] for column in ranked(beliefs, 1))
    people = np.where(chances >= least, people, NOBODY)
    return people, np.where(people == NOBODY, 0, chances)


def _without(words: Words, part: Span, starts: Indices, ends: Indices) -> Iterator[Span]:
    """What is left of a span around the quotations inside it, and their marks."""
    inner = slice(*starts.searchsorted(part))
    edges = zip([part[0], *(ends[inner] + 1).tolist()], [*(starts[inner] - 1).tolist(), part[1]], strict=True)
    return (
        (start, end)
        for start, end in edges
        if start < end and (not len(starts[inner]) or not words.punctuation[start:end].all())
    )


def _level_lines(reading: Reading, level: Level) -> Iterator[tuple[Span, Utterance, Line]]:
    """Each line of a level with its tokens and its utterance. Its turn is yet to be numbered."""
    book, people, talk = reading.book, reading.book.mentions.people, reading.talk_at(level)
    holes = np.array([part for u in book.inner.utterances for part in u.parts], dtype=np.int64).reshape(-1, 2)
    (speakers, chances), (addressees, _) = _likeliest(talk.speakers, SPEAKER), _likeliest(talk.addressees, SPEAKER)
    addressees[addressees == speakers] = NOBODY
    settled = {quotation.start: quotation for quotation in book.annotations.quotations if quotation.settled}
    for number, utterance in enumerate(level.utterances):
        for part in utterance.parts:
            speaker, addressee = people[int(speakers[number])], people[int(addressees[number])]
            confidence = min(round(float(chances[number]), 2), SUREST)
            if stated := settled.get(int(book.words.document.starts[part[0]])):
                speaker, addressee = (people[row] for row in parties(stated, book.mentions, book.person))
                addressee = None if addressee == speaker else addressee
                confidence = 0.0 if speaker is None else stated.confidence
            for span in [part] if utterance.kind == "speech" else _without(book.words, part, *holes.T):
                start, end = book.words.document.offsets(*span)
                yield span, utterance, Line(start, end, 0, utterance.kind, speaker, addressee, confidence)


def _lines(reading: Reading) -> Iterator[Line]:
    """An utterance is one turn, together with any that its speaker adds in the same paragraph."""
    book, turns, count = reading.book, dict[Utterance, int](), 0
    found = [*_level_lines(reading, book.outer), *_level_lines(reading, book.inner)]
    last = None
    for (start, end), utterance, line in sorted(found, key=lambda entry: entry[0]):
        if utterance not in turns:
            count += last != (line.speaker, book.words.paragraph[start])
            turns[utterance] = count - 1
        last = line.speaker, book.words.paragraph[end - 1]
        yield replace(line, turn=turns[utterance])


def _narration(book: Book) -> Iterator[Told]:
    edges, first = book.words.paragraph_edges.tolist(), 0
    for row, run in groupby(book.narrator.tolist()):
        last = first + len(list(run))
        if (narrator := book.mentions.people[row]) is not None:
            yield Told(*book.words.document.offsets(edges[first], edges[last]), narrator)
        first = last


def _genders(book: Book, owners: Indices, chances: np.ndarray) -> dict[Person, Gender]:
    """Being called "madam" or "my boy" is evidence too, and often all that there is of a narrator.

    The sound of a name is none. It can only second a clue that the person's pronouns agree with, or cast doubt on one
    that they do not.
    """
    mentions = book.mentions
    shown = mentions.gender * (book.address & (chances > 0.8) | (book.trusted & book.settled))
    called = book.evidence + tally(owners, ENOUGH * shown, book.size)
    pronouns = tally(owners, mentions.gender * mentions.is_third, book.size)
    genders: dict[Person, Gender] = {}
    for row, person in enumerate(mentions.people):
        used, leaning = gender_of(*pronouns[row]), gender_of(*(called[row] - called[row].min()))
        seconded = SIGN[used] * book.heard[row] > FIRM and called[row, int(used == "male")] > 0
        fallback = used if used == leaning or seconded else "unknown"
        opinions = gender_of(*book.evidence[row]), gender_of(*called[row])
        gender = next((gender for gender in opinions if gender != "unknown"), fallback)
        against = SIGN[gender] * book.heard[row] < -FIRM and SIGN[gender] * (pronouns[row, 0] - pronouns[row, 1]) <= 0
        if person is not None:
            genders[person] = "unknown" if against and called[row].max() < TITLED and not book.trusted else gender
    return genders


def find_voices(
    document: Document,
    annotations: Annotations,
    sites: Sites,
    owners: Sequence[Person | None],
    *,
    by_majority: bool = False,
    speakers: bool = True,
) -> Voices:
    """Decide who narrates, who speaks or writes to whom, and whom each mention means.

    `owners` has the person of each of the mentions in `sites` that is a name or stands for one. Chains are trusted
    unless they are the cascade's; `by_majority` trusts any, and gives each whole to the person whom it names most.
    Without `speakers`, only chains and narrators are followed, which is far quicker.
    """
    if not document.words:
        return Voices(tuple(owners), (), (), {})
    finders, networks = load_models()
    book = Book(document, annotations, sites, owners, finders, by_majority=by_majority)
    reading = Reading(book)
    if speakers:
        reading.run(networks)
    rows, chances = _likeliest(reading.beliefs, np.where(book.mentions.is_pronoun, PRONOUN, DESCRIPTION))
    return Voices(
        tuple(book.mentions.people[row] for row in rows.tolist()),
        tuple(_lines(reading)),
        tuple(_narration(book)),
        _genders(book, rows, chances),
    )
