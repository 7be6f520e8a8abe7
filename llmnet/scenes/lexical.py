"""Logistic regression on the words around a span."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from llmnet.scenes.story import Story, holding
from llmnet.text.document import Indices

REACH = 14
"""How many words on each side count, within the sentence."""
SLOTS = 9
"""Three words before the span, its first, three after it, and then any word before it and any word after it."""


@dataclass(frozen=True, eq=False)
class Lexical:
    """A weight for each slot and word. Column 0 stands for any word outside the `vocabulary`."""

    vocabulary: NDArray[np.str_]
    weights: NDArray[np.float16]

    def predict(self, story: Story, spans: Indices) -> np.ndarray:
        """The probability of each span."""
        columns, values = context(story, spans, self.vocabulary)
        return expit((self.weights.astype(np.float32).ravel()[columns] * values).sum(axis=1))

    def save(self, path: Path) -> None:
        """Write the arrays to an `.npz` file."""
        np.savez_compressed(path, **vars(self))


def load_lexical(path: Path) -> Lexical:
    """The model in a file that `Lexical.save` wrote."""
    with np.load(path) as arrays:
        return Lexical(**arrays)


def context(story: Story, spans: Indices, vocabulary: NDArray[np.str_]) -> tuple[Indices, np.ndarray]:
    """For each span, the indices of its features among the flattened weights, and their values."""
    known = {word: number for number, word in enumerate(vocabulary.tolist(), 1)}
    numbers = np.array([known.get(word, 0) for word in story.types])
    starts, ends, steps = spans[:, :1], spans[:, 1:2], np.arange(REACH)
    tokens = np.hstack([starts + np.arange(-3, 1), ends + steps[:3], starts - 1 - steps, ends + steps])
    slots = np.concatenate([np.arange(7), np.repeat([7, 8], REACH)])
    sentence = holding(story.sentences, starts)
    inside = (tokens >= story.sentences[sentence]) & (tokens < story.ends(story.sentences)[sentence])
    words = numbers[story.words[np.clip(tokens, 0, len(story.words) - 1)]]
    return slots * (len(known) + 1) + words, np.where(slots < 7, 1, 0.4 * inside).astype(np.float32)
