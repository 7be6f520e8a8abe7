"""Finds the letters and tales that are set inside a story, with or without quotation marks.

Letters are read off in text order: one model says whether a letter opens at a paragraph, and another, which knows how
it opened, whether it closes there.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from llmnet.lang.en import cues
from llmnet.text.document import Indices
from llmnet.trees import Classifier, Features
from llmnet.voices.model import Kind
from llmnet.voices.paragraphs import paragraph_features
from llmnet.voices.words import Words, at, count, nearest

OPENS, TALE = 0.25, 0.2
"""The probability from which a letter opens at a paragraph, and that from which a long speech is a tale."""
RESUMED = 12
"""For so many paragraphs after a letter, it bears on whether another opens."""
_OF_OPENING = ("quoted", "set off", "announced", "twice marked", "first in book", "signed ahead, unannounced")
_AT_ONCE = 32


@dataclass(frozen=True, slots=True)
class Inset:
    """A letter or a tale as a span of whole paragraphs, in tokens. It is `quoted` if it stands in quotation marks."""

    start: int
    end: int
    kind: Kind
    quoted: bool


def _rows(features: Features, rows: Indices) -> dict[str, np.ndarray]:
    return {name: column[rows] for name, column in features.items()}


def opening_features(features: Features, rows: Indices, last: Indices) -> Features:
    """The features of some paragraphs, given the `last` paragraph of the letter before each, or -1."""
    near = (last >= 0) & (rows - last <= RESUMED)
    signed = np.maximum(features["signs"][last], features["signs -1"][last])
    alike = [abs(features[name][rows] - features[name][last]) < 0.3 for name in ("quoted", "twice marked", "second")]
    alike.append((features["set off"][rows] > 0) == (features["set off"][last] > 0))
    return _rows(features, rows) | {
        "since a letter": np.where(near, rows - last, RESUMED + 1),
        "since an unsigned letter": np.where(near & (signed < 2), rows - last, RESUMED + 1),
        "like that letter": near * np.sum(alike, axis=0),
    }


def closing_features(features: Features, first: int, stop: int) -> Features:
    """The features of the paragraphs from `first` up to `stop`, if a letter opens at the first."""
    rows = np.arange(first, stop)
    own = _rows(features, rows)
    tokens = own["length"].cumsum()
    so_far = {name: (own[name] * own["length"]).cumsum() / tokens for name in ("quoted", "second", "present", "third")}
    return {
        **own,
        **{f"opening: {name}": np.full(len(rows), features[name][first]) for name in _OF_OPENING},
        **{f"{name} so far": share for name, share in so_far.items()},
        **{f"change in {name}": own[f"{name} +1"] - share for name, share in so_far.items()},
        "paragraphs so far": rows - first,
        "tokens so far": tokens,
        "greeted": np.maximum.accumulate(own["greets"] * (rows < first + 5)),
        "signed": np.maximum.accumulate(own["signs"] * (tokens > 25)),
        "block ends": (own["set off"] > 0) * (2 * (own["set off +1"] != 1) - 1),
    }


def _last_paragraph(features: Features, first: int, closings: Classifier) -> int:
    """Where a letter most probably closes. It cannot outlast its chapter."""
    limit = min(int(nearest(features["opens chapter"], np.array([first + 1]))[1][0]), len(features["length"]))
    stop = first + _AT_ONCE
    while True:
        hazard = closings.predict(closing_features(features, first, min(stop, limit)))
        hazard[limit - first - 1 :] = 1
        lasts = np.cumprod(1 - hazard)
        chances = hazard * np.append(1, lasts[:-1])
        if lasts[-1] <= chances.max():
            return first + int(chances.argmax())
        stop += stop - first


def find_letters(features: Features, openings: Classifier, closings: Classifier) -> Iterator[tuple[int, int]]:
    """The first and the last paragraph of each letter."""
    numbers = np.arange(len(features["length"]))
    chances, first = openings.predict(opening_features(features, numbers, np.full(len(numbers), -1))), 0
    while (first := int(nearest(chances > OPENS, np.array([first]))[1][0])) < len(numbers):
        last = _last_paragraph(features, first, closings)
        yield first, last
        first, following = last + 1, numbers[last + 1 : last + 1 + RESUMED]
        chances[following] = openings.predict(opening_features(features, following, np.full(len(following), last)))


def long_speeches(words: Words) -> tuple[Indices, Indices, Features]:
    """Where the runs of paragraphs begin and end that one quotation goes through, and what each is like."""
    continuing = words.paragraph[[quote.start for quote in words.document.quotes if quote.continues]]
    edges = np.delete(np.arange(len(words.paragraph_edges)), continuing[continuing > 0])
    paragraphs = np.diff(edges)
    starts, ends = (words.paragraph_edges[side[paragraphs > 1]] for side in (edges[:-1], edges[1:]))
    lists = {"first": cues.FIRST_PERSON, "second": cues.SECOND_PERSON, "third": cues.THIRD_PERSON}
    lists |= {"present": cues.PRESENT, "past": cues.PAST, "questions": frozenset("?!"), "inner marks": frozenset("‘")}
    accounts = words.among(cues.ACCOUNTS | {"tell", "told", "relate"})
    features = {name: count(words.among(listed), starts, ends) / (ends - starts) for name, listed in lists.items()}
    features |= {
        "length": ends - starts,
        "paragraphs": paragraphs[paragraphs > 1],
        "accounts before": count(accounts, starts - 150, starts + 50),
        "accounts after": count(accounts, ends - 50, ends + 100),
        "since a long speech": np.minimum(starts - at(ends, np.arange(len(ends)) - 1), 5000),
    }
    return starts, ends, features


def _is_quoted(start: int, end: int, spoken: np.ndarray, personal: np.ndarray) -> bool:
    """Whether a letter's own words are those in quotation marks, and not the dialogue that it reports."""
    own = personal[start:end]
    inside, outside = (own & spoken[start:end]).sum(), (own & ~spoken[start:end]).sum()
    return bool(spoken[start:end].mean() > 0.8 or (spoken[start:end].mean() > 0.2 and outside <= inside / 3))


def find_insets(words: Words, openings: Classifier, closings: Classifier, tales: Classifier) -> list[Inset]:
    """The letters and tales in text order. A tale can run on through several chapters."""
    spoken, personal = words.document.spoken(), words.among(cues.FIRST_PERSON | cues.SECOND_PERSON)
    edges = words.paragraph_edges.tolist()
    spans = [(edges[a], edges[z + 1]) for a, z in find_letters(paragraph_features(words), openings, closings)]
    letters = [Inset(*span, "letter", _is_quoted(*span, spoken, personal)) for span in spans]
    starts, ends, features = long_speeches(words)
    chosen = (tales.predict(features) > TALE) & (count(words.covered(spans), starts, ends) == 0)
    told: list[Inset] = []
    for start, end in zip(starts[chosen].tolist(), ends[chosen].tolist(), strict=True):
        goes_on = told and told[-1].end == start and words.chapter[start] != words.chapter[start - 1]
        told.append(Inset(told.pop().start if goes_on else start, end, "tale", quoted=True))
    return sorted(letters + told, key=lambda inset: inset.start)
