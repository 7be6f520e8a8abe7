"""A book's tokens as arrays, for counting cues."""

from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import ArrayLike

from llmnet.lang.en import cues
from llmnet.text.document import Document, Indices
from llmnet.text.tags import SPEECH_VERBS

SAYING = SPEECH_VERBS | cues.PRESENT_TAGS


class Words:
    """For each token: its `ids` in the lower-case `vocabulary`, and its `sentence`, `paragraph` and `chapter`."""

    def __init__(self, document: Document) -> None:
        self.document, self.size = document, len(document.words)
        self.vocabulary: dict[str, int] = {}
        forms = {word: number for number, word in enumerate(dict.fromkeys(document.words))}
        self._forms, self._form = list(forms), np.fromiter(map(forms.__getitem__, document.words), np.int64, self.size)
        lower = [self.vocabulary.setdefault(word.lower(), len(self.vocabulary)) for word in forms]
        self.ids = np.array(lower, dtype=np.int64)[self._form]
        self.sentence_edges = np.union1d(document.sentences, [0, self.size])
        self.paragraph_edges = np.union1d(document.paragraphs, [0, self.size])
        self.sentence, self.paragraph = (
            np.repeat(np.arange(len(edges) - 1), np.diff(edges))
            for edges in (self.sentence_edges, self.paragraph_edges)
        )
        self.chapter = document.chapter_at(document.starts)
        self.capital = self.where(lambda word: word[:1].isupper() and word != "I")
        self.punctuation = self.where(lambda word: not word[:1].isalnum() and not word[-1:].isalnum())

    def where(self, test: Callable[[str], bool]) -> np.ndarray:
        """Whether each token passes a test."""
        return np.array([test(word) for word in self._forms], dtype=bool)[self._form]

    def among(self, words: Collection[str]) -> np.ndarray:
        """Whether each token is one of some lower-case words."""
        listed = np.zeros(len(self.vocabulary), dtype=bool)
        listed[[self.vocabulary[word] for word in words if word in self.vocabulary]] = True
        return listed[self.ids]

    def covered(self, spans: ArrayLike) -> np.ndarray:
        """Whether each token lies in one of some spans."""
        starts, ends = np.array(spans, dtype=np.int64).reshape(-1, 2).T
        opened = np.bincount(starts, minlength=self.size + 1) - np.bincount(ends, minlength=self.size + 1)
        return opened.cumsum()[:-1] > 0


def at(marks: np.ndarray, places: Indices) -> np.ndarray:
    """The marks at some places, and zero beyond either end.

    >>> at(np.array([5, 6]), np.array([-1, 1, 2])).tolist()
    [0, 6, 0]
    """
    padded = np.concatenate([marks, np.zeros(1, marks.dtype)])
    return padded[np.where((places >= 0) & (places < len(marks)), places, len(marks))]


def shifted(marks: np.ndarray, step: int) -> np.ndarray:
    """For each place, the mark `step` places further on."""
    return at(marks, np.arange(len(marks)) + step)


def count(marks: np.ndarray, starts: Indices, ends: Indices) -> np.ndarray:
    """The number of marks in each span.

    >>> count(np.array([True, False, True]), np.array([-4, 1]), np.array([9, 2])).tolist()
    [2, 0]
    """
    marked = np.flatnonzero(marks)
    return np.maximum(marked.searchsorted(ends) - marked.searchsorted(starts), 0)


def nearest(marks: np.ndarray, places: Indices) -> tuple[Indices, Indices]:
    """The last mark before each place and the first from it on. Where there is none, a place far outside the book."""
    far = len(marks) + 10**6
    marked = np.concatenate([[-far], np.flatnonzero(marks), [2 * far]])
    following = marked.searchsorted(places)
    return marked[following - 1], marked[following]
