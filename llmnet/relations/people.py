"""The characters among whom kin are sought, and where they stand in the text, as arrays."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from llmnet.cast.model import Cast, Character
from llmnet.lang import alias_key
from llmnet.pairs import token_spans
from llmnet.text.document import Document, Indices
from llmnet.voices.mentions import SIGN

NOBODY = -1
MOST_PEOPLE, LEAST_NAMED = 100, 2


def _is_known(character: Character) -> bool:
    named = (mention for mention in character.mentions if mention.kind != "pronoun")
    return bool(character.mentions) and (character.narrator or len(list(islice(named, LEAST_NAMED))) == LEAST_NAMED)


class People:
    """People are numbered as in `characters`. `starts`, `ends`, `owner` and `named` have an entry for each mention.

    For each token, `ending` is the shortest mention that ends with it, `opening` the name that begins with it, and
    `voice` who speaks or narrates it. All three are `NOBODY` where there is none, as is the `hearer` of narration.
    """

    def __init__(self, document: Document, cast: Cast) -> None:
        self.document, self.words = document, [*map(str.lower, document.words), *[""] * 8]
        self.characters: Sequence[Character] = [c for c in cast.characters if _is_known(c)][:MOST_PEOPLE]
        self.size = len(self.characters)
        self.gender = np.array([SIGN[character.gender] for character in self.characters])
        mentions = [mention for character in self.characters for mention in character.mentions]
        self.starts, self.ends = token_spans(document, [(m.start, m.end) for m in mentions]).T
        self.owner = np.repeat(np.arange(self.size), [len(character.mentions) for character in self.characters])
        self.named = np.array([mention.kind == "name" for mention in mentions], dtype=bool)
        self.ending, self.opening, self.voice, self.hearer = np.full((4, len(self.words)), NOBODY)
        longest_first = np.argsort(self.starts - self.ends, kind="stable")
        self.ending[self.ends[longest_first] - 1] = longest_first
        self.ending[document.token_after(sorted(cast.by_kin)) - 1] = NOBODY
        self.opening[self.starts[self.named]] = np.flatnonzero(self.named)
        self.spoken = np.zeros(len(self.words), dtype=bool)
        self._find_voices(cast)
        self._bearers = {alias_key(a): n for n, c in reversed(list(enumerate(self.characters))) for a in c.aliases}

    def _find_voices(self, cast: Cast) -> None:
        number: dict[str | None, int] = {character.id: index for index, character in enumerate(self.characters)}
        told = token_spans(self.document, [(stretch.start, stretch.end) for stretch in cast.narration]).tolist()
        for (start, end), stretch in zip(told, cast.narration, strict=True):
            self.voice[start:end] = number.get(stretch.narrator, NOBODY)
        said = token_spans(self.document, [(speech.start, speech.end) for speech in cast.speeches]).tolist()
        for (start, end), speech in zip(said, cast.speeches, strict=True):
            self.spoken[start:end] = True
            self.voice[start:end] = number.get(speech.speaker, NOBODY)
            self.hearer[start:end] = number.get(speech.addressee, NOBODY)

    def called(self, key: str) -> int:
        """The most mentioned bearer of an alias, given by its `alias_key`."""
        return self._bearers.get(key, NOBODY)

    def owner_of(self, mention: int) -> int:
        return NOBODY if mention == NOBODY else int(self.owner[mention])

    def distances(self, tokens: Indices, counted: np.ndarray) -> np.ndarray:
        """For each token and each person, how far away their nearest mention is, among those `counted`."""
        gap = 2.0**32  # each person's mentions lie on a stretch of their own, far from the next one's
        line = np.concatenate([[-gap], np.sort(self.owner[counted] * gap + self.starts[counted]), [self.size * gap]])
        places = np.add.outer(np.arange(self.size) * gap, tokens)  # person by person, as keys in order are found faster
        after = line.searchsorted(places)
        return np.ascontiguousarray(np.minimum(places - line[after - 1], line[after] - places).T)

    def tally(self, rows: np.ndarray, columns: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
        """A table with a row and a column for each person, that adds up some pairs of two different people."""
        table = np.zeros((self.size + 1, self.size + 1))
        np.add.at(table, (rows, columns), weights)
        np.fill_diagonal(table, 0)
        return table[:-1, :-1]
