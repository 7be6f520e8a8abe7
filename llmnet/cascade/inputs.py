"""What the bundled model is shown. Training and extraction both build their arrays here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from llmnet.lang.en.pronouns import Person, person_of
from llmnet.text.document import Document, Indices

WINDOW = 254
"""The most word pieces that the encoder reads at once."""
MAX_WIDTH = 14
"""The longest mention, in tokens."""
ANTECEDENTS = 48
SPEAKERS_BEFORE, SPEAKERS_AFTER = 24, 8
PAIR_WINDOW, PAIR_LEAD, PAIR_REACH = 36, 9, 12

NONE, NAME, PERSON, FAC, GPE, LOC = range(6)
"""The classes of a span. `PERSON` is a nominal or a pronoun."""
FEMALE, MALE, PLURAL = range(3)

SHAPES = 8
_PERSONS: list[Person | None] = [None, *get_args(Person)]
FORMS = len(_PERSONS) + 3
_BUCKETS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45, 70, 110, 180, 300])
FEATURE_SIZES = (32, 32, 32, 8, 8, 3, 16, FORMS * FORMS)
"""How many values each of `link_features` takes."""


@dataclass(frozen=True, eq=False)
class Passage:
    """A run of tokens, with the number of each one's sentence, paragraph and quotation (-1 in narration)."""

    words: list[str]
    sentence: Indices
    paragraph: Indices
    quote: Indices
    quotes: Indices
    """The spans of the quotations, cut to the passage."""
    first_quote: int = 0
    """The document's index of `quotes[0]`."""


def passage_of(document: Document, quotes: Indices, start: int, end: int) -> Passage:
    """The tokens from `start` to `end`, given all the document's `quote_spans`."""
    first, last = np.searchsorted(quotes[:, 1], start, side="right"), np.searchsorted(quotes[:, 0], end)
    spans = np.clip(quotes[first:last], start, end) - start
    quote = np.full(end - start, -1)
    for number, (a, b) in enumerate(spans):
        quote[a:b] = number
    tokens = np.arange(start, end)
    sentence = np.searchsorted(document.sentences, tokens, side="right")
    paragraph = np.searchsorted(document.paragraphs, tokens, side="right")
    return Passage(document.words[start:end], sentence, paragraph, quote, spans, int(first))


def as_spans(spans: Sequence[Sequence[int]]) -> Indices:
    """Spans as an array of two columns, even when there are none."""
    return np.array(spans, dtype=np.int64).reshape(-1, 2)


def quote_spans(document: Document) -> Indices:
    """The token span of every quotation."""
    return as_spans([(quote.start, quote.end) for quote in document.quotes])


@dataclass(frozen=True, eq=False)
class Window:
    """One input to the encoder: word pieces, their shapes, and where each word's first piece is."""

    pieces: Indices
    shapes: Indices
    firsts: Indices


class Vocabulary:
    """Cuts passages into the encoder's windows."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self._open, self._close, self._unknown = tokenizer.encode("[CLS] [SEP] [UNK]", add_special_tokens=False).ids
        self._word = lru_cache(maxsize=100_000)(self._read_word)

    def _read_word(self, word: str) -> tuple[list[int], int]:
        pieces = self.tokenizer.encode(word[:40], add_special_tokens=False).ids[:6] or [self._unknown]
        # The encoder is uncased, so letter case is an input of its own. A particle may come first, as in "al-Mansur".
        capital = word[:4] != word[:4].lower()
        return pieces, 2 if word.isupper() and len(word) > 2 else 1 if capital else 3 * (not word.islower())

    def windows(self, passage: Passage) -> list[Window]:
        """Windows that cover the passage once, and end with a sentence wherever one ends in their second half."""
        pieces, cases = zip(*map(self._word, passage.words), strict=True)
        sizes = np.array([len(word) for word in pieces])
        shapes = np.array(cases) + 4 * (passage.quote >= 0)
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        windows, start = [], 0
        while start < len(pieces):
            end = int(np.searchsorted(offsets, offsets[start] + WINDOW, side="right")) - 1
            if end < len(pieces):
                cut = int(np.searchsorted(passage.sentence, passage.sentence[end]))
                end = cut if cut > (start + end) // 2 else end
            ids = np.array([self._open, *chain.from_iterable(pieces[start:end]), self._close])
            shape = np.pad(np.repeat(shapes[start:end], sizes[start:end]), 1)
            windows.append(Window(ids, shape, offsets[start:end] - offsets[start] + 1))
            start = end
        return windows


def forms_of(passage: Passage, spans: Indices, classes: Indices) -> Indices:
    """Each mention's form: nominal (0), a pronoun's person, a name, or a place. The last form is a quotation's."""
    persons = [_PERSONS.index(person_of(passage.words[a])) if b - a == 1 else 0 for a, b in spans.tolist()]
    return np.select([classes == NAME, classes >= FAC], [FORMS - 3, FORMS - 2], np.array(persons, dtype=np.int64))


def antecedent_candidates(classes: Indices) -> Indices:
    """For each mention, the nearest earlier ones of its sort (people or places), nearest first, padded with -1."""
    candidates = np.full((len(classes), ANTECEDENTS), -1)
    for members in np.flatnonzero(classes < FAC), np.flatnonzero(classes >= FAC):
        earlier = np.arange(len(members))[:, None] - np.arange(1, ANTECEDENTS + 1)
        candidates[members] = np.where(earlier >= 0, members[np.maximum(earlier, 0)], -1)
    return candidates


def speaker_candidates(passage: Passage, spans: Indices, classes: Indices) -> Indices:
    """For each quotation, the people mentioned around it, padded with -1. Within speech, only names count."""
    people = np.flatnonzero((classes == NAME) | ((classes == PERSON) & (passage.quote[spans[:, 0]] < 0)))
    before = np.searchsorted(spans[people, 0], passage.quotes[:, :1]) - np.arange(1, SPEAKERS_BEFORE + 1)
    after = np.searchsorted(spans[people, 0], passage.quotes[:, 1:]) + np.arange(SPEAKERS_AFTER)
    return np.append(people, -1)[np.clip(np.hstack([before, after]), -1, len(people))]


def _bucket(distance: Indices) -> Indices:
    return np.searchsorted(_BUCKETS, np.abs(distance), side="right") + 16 * (distance < 0)


def _same(keys: list[str], rows: Indices, others: Indices) -> NDArray[np.bool_]:
    numbers: dict[str, int] = {}
    ids = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    return ids[rows] == ids[others]


def link_features(passage: Passage, spans: Indices, forms: Indices, rows: Indices, others: Indices) -> Indices:
    """Embedding indices that describe how each span in `rows` stands to each of its candidates in `others`."""
    rows = rows[:, None]
    start, end = spans[:, 0], spans[:, 1]
    words = [word.lower() for word in passage.words]
    bounds = spans.tolist()
    later = start[others] >= end[rows]
    near, far = np.where(later, end[rows] - 1, start[rows]), np.where(later, start[others], end[others] - 1)
    quote = passage.quote[start]
    turns = np.abs(np.maximum.accumulate(passage.quote)[near] - np.maximum.accumulate(passage.quote)[far])
    features = [
        _bucket(np.broadcast_to(np.arange(others.shape[1]), others.shape)),
        _bucket(near - far),
        _bucket(passage.sentence[near] - passage.sentence[far]),
        # Many texts have lost their paragraphs, so only the choice of a speaker may depend on them.
        np.minimum(np.abs(passage.paragraph[near] - passage.paragraph[far]), 7) * (forms[rows] == FORMS - 1),
        _same([" ".join(words[a:b]) for a, b in bounds], rows, others)
        + 2 * _same([words[b - 1] for _, b in bounds], rows, others)
        + 4 * _same([words[a] for a, _ in bounds], rows, others),
        ((start[others] <= start[rows]) & (end[rows] <= end[others]))
        + 2 * ((start[rows] <= start[others]) & (end[others] < end[rows])),
        (quote[rows] >= 0) + 2 * (quote[others] >= 0) + 4 * np.minimum(turns, 3),
        forms[rows] * FORMS + forms[others],
    ]
    return np.stack(features, axis=-1) + np.cumsum([0, *FEATURE_SIZES[:-1]])


def link_inputs(passage: Passage, spans: Indices, classes: Indices) -> dict[str, Indices]:
    """The inputs of the head that scores antecedents and speakers, for mentions in text order.

    There is a row of candidates for each mention and then for each quotation.
    """
    speakers = speaker_candidates(passage, spans, classes)
    speakers = np.pad(speakers, ((0, 0), (0, ANTECEDENTS - speakers.shape[1])), constant_values=-1)
    candidates = np.vstack([antecedent_candidates(classes), speakers])
    forms = np.concatenate([forms_of(passage, spans, classes), np.full(len(passage.quotes), FORMS - 1)])
    quotes = np.clip(passage.quotes + np.array([-1, 1]), 0, len(passage.words))
    every = np.vstack([spans, quotes])
    features = link_features(passage, every, forms, np.arange(len(every)), np.maximum(candidates, 0))
    return {"spans": every, "forms": forms, "order": np.arange(len(spans)), "candidates": candidates, "links": features}


def pair_inputs(length: int, people: Indices, places: Indices) -> dict[str, Indices]:
    """The inputs of the head that labels pairs: the tokens around each, and their positions from both mentions."""
    tokens = np.minimum(people[:, :1], places[:, :1]) - PAIR_LEAD + np.arange(PAIR_WINDOW)

    def position(spans: Indices) -> Indices:
        offset = np.minimum(tokens - spans[:, :1], 0) + np.maximum(tokens - spans[:, 1:] + 1, 0)
        return np.clip(offset, -PAIR_REACH, PAIR_REACH) + PAIR_REACH

    positions = np.stack([position(people), position(places) + 2 * PAIR_REACH + 1], axis=-1)
    return {"people": people, "places": places, "tokens": np.clip(tokens, 0, length - 1), "positions": positions}
