"""Pairs of a person and a place: which are candidates, and the stages that label them."""

from collections.abc import Sequence
from itertools import chain
from typing import get_args

import numpy as np

from llmnet.annotations import NarrativeTense, Relation, Span, TemporalSpan, Validity
from llmnet.text.document import Document

REACH = 10
"""The most tokens from the last token of one mention to the first of the other."""

STAGES: dict[str, tuple[str, ...]] = {
    "validity": get_args(Validity),
    "relation": get_args(Relation),
    "temporal_span": get_args(TemporalSpan),
    "narrative_tense": get_args(NarrativeTense),
}
"""The labels of each stage, by its field of `PairLabels`."""


def near_pairs(people: np.ndarray, places: np.ndarray) -> list[tuple[int, int]]:
    """The indices of token spans that lie within `REACH` of each other without overlapping."""
    order = np.argsort(places[:, 0], kind="stable")
    widest = int((places[:, 1] - places[:, 0]).max(initial=0))
    firsts = np.searchsorted(places[order, 0], people[:, 0] - REACH - widest).tolist()
    lasts = np.searchsorted(places[order, 0], people[:, 1] + REACH).tolist()
    spans, indices = places.tolist(), order.tolist()
    return [
        (person, place)
        for person, ((start, end), first, last) in enumerate(zip(people.tolist(), firsts, lasts, strict=True))
        for place in indices[first:last]
        if 0 <= max(spans[place][0] - end, start - spans[place][1]) < REACH
    ]


def candidate_pairs(document: Document, people: Sequence[Span], places: Sequence[Span]) -> list[tuple[Span, Span]]:
    """Each person mention with every place mention of its chapter within `REACH` tokens."""
    pairs = near_pairs(token_spans(document, people), token_spans(document, places))
    chapters = [document.chapter_at([start for start, _ in spans]).tolist() for spans in (people, places)]
    return [(people[i], places[j]) for i, j in pairs if chapters[0][i] == chapters[1][j]]


def token_spans(document: Document, spans: Sequence[Sequence[int]]) -> np.ndarray:
    """Character spans as token spans of at least one token."""
    offsets = np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 2)
    starts = np.minimum(document.token_at(offsets[:, 0]), len(document.words) - 1)
    return np.stack([starts, np.maximum(document.token_after(offsets[:, 1]), starts + 1)], axis=1)
