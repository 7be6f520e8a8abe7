"""One pass of the model over a book, in stretches that are read independently, so memory stays bounded."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from llmnet.annotations import PairLabels, Span
from llmnet.cascade import inputs
from llmnet.cascade.inputs import FAC, NAME, NONE, PERSON, Passage
from llmnet.cascade.model import Floats, Model, load_model
from llmnet.cores import usable_cores
from llmnet.lang.en.titles import PARTICLES, title_of
from llmnet.pairs import STAGES, near_pairs
from llmnet.progress import Progress
from llmnet.text.document import Document, Indices

STRETCH, BEFORE, AFTER = 5000, 260, 50
"""Tokens in a stretch, and of context before and after it."""
MAX_THREADS = 8
LIKELY = 0.4
"""The probability from which a span is a mention."""
POSSIBLE = 0.1
"""The probability from which a capitalised span is kept until the whole book has been heard."""

T = TypeVar("T")
Guesses = list[tuple[Span | None, float]]
"""Candidates as token spans, `None` for no candidate, with their probabilities."""


class Found(NamedTuple):
    """A possible mention: its token span, its class, and the model's probabilities."""

    span: Span
    label: int
    classes: list[float]
    traits: list[float]
    antecedents: Guesses


@dataclass
class Reading:
    """What the model saw: mentions in text order, speakers by quotation, and labels by person and place."""

    mentions: list[Found] = field(default_factory=list)
    speakers: dict[int, Guesses] = field(default_factory=dict)
    pairs: dict[tuple[Span, Span], PairLabels] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Given:
    """Token spans with their classes, to stand in for whatever the model finds of the `replaced` classes."""

    spans: Indices
    labels: Indices
    replaced: tuple[int, ...]


class Stretch(NamedTuple):
    """A passage that starts at the document's token `offset`, and answers for its own tokens `start` to `end`."""

    passage: Passage
    offset: int
    start: int
    end: int

    def owns(self, tokens: Indices) -> np.ndarray:
        return (tokens >= self.start) & (tokens < self.end)


def over_stretches(
    document: Document, work: Callable[[Model, Stretch], T], threads: int | None, progress: Progress
) -> list[T]:
    """The results of `work` on each stretch of a book, in order."""
    length, quotes, model = len(document.words), inputs.quote_spans(document), load_model()

    def snap(token: int) -> int:
        first = int(document.sentences[max(int(np.searchsorted(document.sentences, token, side="right")) - 1, 0)])
        return first if token - first < 100 else token

    def run(start: int, end: int) -> T:
        offset = snap(max(start - BEFORE, 0))
        passage = inputs.passage_of(document, quotes, offset, min(end + AFTER, length))
        return work(model, Stretch(passage, offset, start - offset, end - offset))

    count = -(-length // STRETCH)
    cuts = [*(snap(i * length // count) for i in range(count)), length]
    results = []
    with ThreadPoolExecutor(threads or min(usable_cores(), MAX_THREADS)) as pool:
        for result, end in zip(pool.map(run, cuts, cuts[1:]), cuts[1:], strict=True):
            results.append(result)
            progress("Reading", end, length)
    return results


def capitalised(word: str) -> bool:
    """Whether a word holds a capital, as "Seo-yeon", "d'Arcy", "al-Rashid" and "K-417" do."""
    return word != word.lower()


def _proper(words: list[str]) -> bool:
    """Whether words have the shape of a name: capitals or a number at the ends, and nothing but particles between."""
    first, last = words[0], words[-1]
    inner = all(capitalised(word) or word in PARTICLES or word[0] in ".'" for word in words[1:-1])
    inner &= all(title_of(a) or not (title_of(b) and b.endswith(".")) for a, b in pairwise(words))
    return (capitalised(first) or first in ("de", "van", "von")) and (capitalised(last) or last.isdigit()) and inner


def _join_names(grid: Floats) -> None:
    """Make one name of two that touch, if the model allows it. It can read an unfamiliar full name as two."""
    for start, width in np.argwhere(grid[..., NAME] > POSSIBLE).tolist():
        for cut in range(min(width, len(grid) - start - 1)):
            halves = [start, start + cut + 1], [cut, width - cut - 1]
            if grid[halves][:, NAME].min() > LIKELY:
                grid[start, width] = max(grid[start, width], *grid[halves], key=lambda classes: classes[NAME])
                grid[halves] = np.eye(grid.shape[-1])[NONE]


def _choose(passage: Passage, grid: Floats, likely: float) -> tuple[Indices, Floats]:
    """The likeliest spans that neither cross each other nor put a name inside a name."""
    starts, widths = np.nonzero(grid[..., NONE] < 1 - min(POSSIBLE, likely))
    classes = grid[starts, widths]
    chosen: list[int] = []
    covering: dict[int, list[tuple[int, int, bool]]] = {}
    for index in np.argsort(classes[:, NONE], kind="stable").tolist():
        start = int(starts[index])
        end, name = start + int(widths[index]) + 1, classes[index, 1:].argmax() + 1 == NAME
        if end > len(passage.words) or any(part[start] != part[end - 1] for part in (passage.quote, passage.sentence)):
            continue
        if (name or 1 - classes[index, NONE] < likely) and not _proper(passage.words[start:end]):
            continue
        overlapping = {other for token in range(start, end) for other in covering.get(token, ())}
        if not any(
            a < start < b < end
            or start < a < end < b
            or (other_name and a <= start and end <= b)
            or (name and other_name)
            for a, b, other_name in overlapping
        ):
            chosen.append(index)
            for token in range(start, end):
                covering.setdefault(token, []).append((start, end, name))
    return np.stack([starts, starts + widths + 1], axis=1)[chosen], classes[chosen]


def _mentions(stretch: Stretch, grid: Floats, likely: float, given: Given | None) -> tuple[Indices, Floats]:
    if given:
        grid[..., NONE] += grid[..., given.replaced].sum(axis=-1)
        grid[..., given.replaced] = 0
    _join_names(grid)
    spans, classes = _choose(stretch.passage, grid, likely)
    if given:
        own = given.spans - stretch.offset
        inside = (own[:, 0] >= 0) & (own[:, 1] <= len(grid))
        spans = np.vstack([own[inside], spans])
        classes = np.vstack([np.eye(classes.shape[1], dtype=np.float32)[given.labels[inside]], classes])
    spans, firsts = np.unique(spans, axis=0, return_index=True)
    return spans, classes[firsts]


def _guesses(probabilities: Floats, candidates: Indices, spans: list[Span]) -> list[Guesses]:
    guesses: list[Guesses] = [[] for _ in probabilities]
    rows, columns = np.nonzero(probabilities > 0.01)
    found = zip(rows.tolist(), columns.tolist(), candidates[rows, columns - 1].tolist(), strict=True)
    for (row, column, candidate), probability in zip(found, probabilities[rows, columns].tolist(), strict=True):
        guesses[row].append((spans[candidate] if column else None, probability))
    return guesses


def pair_labels(model: Model, words: Floats, people: Indices, places: Indices) -> list[PairLabels]:
    """The best label at each stage, for each person with the place in the same row."""
    labels: list[PairLabels] = []
    bounds = np.cumsum([len(names) for names in STAGES.values()])[:-1]
    for at in range(0, len(people), 256):
        scores = np.split(model.label(words, people[at : at + 256], places[at : at + 256]), bounds, axis=1)
        best = [np.array(names)[s.argmax(axis=1)].tolist() for names, s in zip(STAGES.values(), scores, strict=True)]
        labels += map(PairLabels, *best)
    return labels


def read(
    document: Document,
    *,
    pairs: bool,
    threads: int | None,
    progress: Progress,
    likely: float = LIKELY,
    given: Given | None = None,
) -> Reading:
    """Find a book's possible mentions with their antecedents, its speakers and, if asked, its pairs' labels."""

    def work(model: Model, stretch: Stretch) -> Reading:
        words, grid = model.read(stretch.passage)
        local, classes = _mentions(stretch, grid, likely, given)
        if not len(local):
            return Reading()
        labels = classes[:, 1:].argmax(axis=1) + 1
        spans = [(start, end) for start, end in (local + stretch.offset).tolist()]
        arrays = inputs.link_inputs(stretch.passage, local, labels)
        probabilities, traits = model.link(words, arrays)
        guesses = _guesses(probabilities, arrays["candidates"], spans)
        owned = stretch.owns(local[:, 0])
        found = map(Found, spans, labels.tolist(), classes.tolist(), traits.tolist(), guesses)
        reading = Reading([mention for mention, own in zip(found, owned, strict=True) if own])
        for quote in np.flatnonzero(stretch.owns(stretch.passage.quotes[:, 0])).tolist():
            reading.speakers[stretch.passage.first_quote + quote] = guesses[len(spans) + quote]
        if pairs:
            # A span that could be either is paired both ways, as the whole book decides which it is.
            people = np.flatnonzero(owned & (classes[:, [NAME, PERSON]].sum(axis=1) > 0.02))
            places = np.flatnonzero(classes[:, FAC:].sum(axis=1) > 0.02)
            near = inputs.as_spans(near_pairs(local[people], local[places]))
            people, places = people[near[:, 0]], places[near[:, 1]]
            keys = [(spans[i], spans[j]) for i, j in zip(people, places, strict=True)]
            reading.pairs = dict(zip(keys, pair_labels(model, words, local[people], local[places]), strict=True))
        return reading

    whole = Reading()
    for part in over_stretches(document, work, threads, progress):
        whole.mentions += part.mentions
        whole.speakers |= part.speakers
        whole.pairs |= part.pairs
    return whole
