"""How a book uses each name of a place: where, and between which words."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from llmnet.lang.en.vessels import follows_ship_words
from llmnet.places.draft import Draft
from llmnet.places.lexicon import WORDS
from llmnet.text.document import Document, Indices


@dataclass(frozen=True, eq=False)
class Usage:
    """The token at which each mention starts, and the words that stand before them, past any "the".

    `aboard` counts the mentions that follow such words as "on board".
    """

    tokens: Indices
    before: Counter[str]
    aboard: int

    @property
    def is_ship(self) -> bool:
        """Ships are named after places, and lie in none."""
        return self.aboard >= max(0.1 * len(self.tokens), 1)

    def after(self, words: Container[str]) -> int:
        """How many of the mentions follow one of these words."""
        return sum(count for word, count in self.before.items() if word in words)

    @property
    def is_town_like(self) -> bool:
        """People are "in Meryton", but only "at Netherfield"."""
        inside = self.after(("in",))
        return inside >= 0.08 * len(self.tokens) and inside > 0.15 * self.after(("at",))

    @property
    def is_locative(self) -> bool:
        """Whether the name is used as a place's, as a stray capitalised word is not."""
        return self.after(WORDS["locatives"]) >= 0.2 * len(self.tokens)


def usage_of(document: Document, draft: Draft) -> Usage:
    """The usage of those mentions of a place that do more than point to it."""
    tokens = np.sort(document.token_at([mention.start for mention, alias in draft.mentions.items() if alias]))
    before: Counter[str] = Counter()
    aboard = 0
    for token in tokens.tolist():
        end = token + (document.words[token].lower() == "the")
        words = [word.lower() for word in document.words[max(end - 4, 0) : end] if word not in ("“", "‘", "'")]
        aboard += follows_ship_words(words)
        before[next((word for word in reversed(words) if word != "the"), "")] += 1
    return Usage(tokens, before, aboard if not draft.phrase.group else 0)


def nearness(first: Indices, second: Indices, reach: float) -> float:
    """The sum over pairs of tokens of exp(-distance / reach). Of very many tokens, an even sample stands for all."""
    steps = len(first) // 300 + 1, len(second) // 300 + 1
    distances = np.abs(first[:: steps[0], None] - second[None, :: steps[1]])
    return float(np.exp(-distances / reach).sum()) * steps[0] * steps[1]
