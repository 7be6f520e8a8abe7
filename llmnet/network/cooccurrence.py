"""Ties between characters who are mentioned close together."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter

import numpy as np

from llmnet.cast.model import Character
from llmnet.network.ties import PASSAGE_LENGTH, Passage, Tie, Weights, joined, tie, total
from llmnet.options import BuildOptions
from llmnet.text.document import Document, Indices


def cooccurrences(document: Document, characters: Sequence[Character], options: BuildOptions | None = None) -> Weights:
    """For each two characters, the number of pairs of their mentions that share a window and a chapter."""
    return total(Cooccurrence(document, characters, options or BuildOptions()).by_chapter.values())


class Cooccurrence:
    """All mentions in text order. Under every rule, a mention's earlier partners are an unbroken run just before it.

    So the start of each run says who co-occurs with whom, and pairs of mentions are never listed.
    """

    def __init__(self, document: Document, characters: Sequence[Character], options: BuildOptions) -> None:
        mentions = sorted((m.start, m.end, character.id) for character in characters for m in character.mentions)
        self._spans = [(start, end) for start, end, _ in mentions]
        self._owners = [owner for _, _, owner in mentions]
        starts, ends = np.array(self._spans, dtype=np.int64).reshape(-1, 2).T
        chapters = document.chapter_at(starts)
        self._chapters: list[int] = chapters.tolist()
        firsts, afters = document.token_at(starts), document.token_after(ends)
        self._run_starts: list[int] = []
        breaks = np.flatnonzero(np.diff(chapters)) + 1
        for first, after in zip(np.split(firsts, breaks), np.split(afters, breaks), strict=True):
            self._run_starts += (_run_starts(document, first, after, options) + len(self._run_starts)).tolist()

    @cached_property
    def by_chapter(self) -> dict[int, Weights]:
        """The weights in each chapter that has any."""
        weights: defaultdict[int, defaultdict[Tie, int]] = defaultdict(lambda: defaultdict(int))
        window: defaultdict[str, int] = defaultdict(int)
        left = right = 0
        for run_start, members in groupby(self._run_starts):
            for owner in self._owners[left:run_start]:
                window[owner] -= 1
                if not window[owner]:
                    del window[owner]
            for owner in self._owners[run_start:left]:
                window[owner] += 1
            chapter = weights[self._chapters[right]]
            size = len(list(members))
            group = {self._owners[right]: 1} if size == 1 else Counter(self._owners[right : right + size])
            for owner, count in group.items():
                for other, earlier in window.items():
                    if other != owner:
                        chapter[tie(owner, other)] += count * earlier
                window[owner] += count
            left, right = run_start, right + size
        return {number: dict(chapter) for number, chapter in weights.items() if chapter}

    @cached_property
    def _mentions_of(self) -> dict[str, list[int]]:
        indices = defaultdict(list)
        for index, owner in enumerate(self._owners):
            indices[owner].append(index)
        return dict(indices)

    def passages(self, first: str, second: str) -> list[Passage]:
        """The passages behind a tie, found from the side of the less mentioned character."""
        if first == second:
            return []
        rare, common = sorted((self._mentions_of.get(owner, []) for owner in tie(first, second)), key=len)
        run_starts, reach = self._run_starts, self._reach
        found = []
        for index in rare:
            nearest = bisect_left(common, run_starts[index])
            if nearest < len(common) and common[nearest] < reach[index]:
                near = common[nearest : bisect_left(common, reach[index], nearest)]
                if partners := [other for other in near if run_starts[other] <= index]:
                    found.append(self._passage(index, partners))
        return joined(sorted(found, key=lambda passage: (passage.start, passage.end)))

    @cached_property
    def _reach(self) -> list[int]:
        """For each mention, the index past the last one whose run holds it."""
        lowest_from = np.minimum.accumulate(self._run_starts[::-1])[::-1]
        return np.searchsorted(lowest_from, np.arange(len(lowest_from)), side="right").tolist()

    def _passage(self, index: int, partners: list[int]) -> Passage:
        """A mention with its partners. In a wide window, only the near ones are shown, or else the nearest."""
        own = self._spans[index]
        spans = [self._spans[partner] for partner in partners]
        shown = [span for span in spans if abs(span[0] - own[0]) <= PASSAGE_LENGTH]
        marks = sorted([own, *(shown or [min(spans, key=lambda span: abs(span[0] - own[0]))])])
        return Passage(marks[0][0], max(map(itemgetter(1), marks)), self._chapters[index], len(spans), tuple(marks))


def _run_starts(document: Document, firsts: Indices, afters: Indices, options: BuildOptions) -> Indices:
    """For each mention of one chapter, the first that co-occurs with it, given their first and past-the-end tokens."""
    if options.window_rule == "renard":
        last_centre = np.searchsorted(firsts, firsts + options.window, side="right") - 1
        limits = np.maximum.accumulate(afters)[last_centre] + options.window
        return np.searchsorted(limits, afters)
    if options.unit == "tokens":
        return np.searchsorted(firsts, firsts - options.window)
    units = np.searchsorted(document.sentences if options.unit == "sentences" else document.paragraphs, firsts, "right")
    return np.searchsorted(units, units - options.window + 1)
