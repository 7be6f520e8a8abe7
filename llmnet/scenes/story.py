"""A book as the scene models see it: arrays by token, by mention and by turn of speech."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from llmnet.cast.model import Cast
from llmnet.pairs import token_spans
from llmnet.text.document import Document, Indices

Flags = NDArray[np.bool_]

UNIT = 60
"""After this many tokens, a paragraph is split at its next sentence of narration."""


@dataclass(frozen=True, eq=False)
class Story:
    """Positions are tokens, and people are indices into the cast, or -1 for nobody.

    `types` numbers the book's distinct words in lower case, and `words` has each token's number. A scene can
    start at any of the `units`: the paragraphs, with long ones split. `quoted` marks speech, letters and tales.
    """

    types: dict[str, int]
    words: Indices
    quoted: Flags
    narrator: Indices
    chapters: Indices
    paragraphs: Indices
    sentences: Indices
    units: Indices
    set_off: Flags
    """For each unit, whether a rule or a row of asterisks comes before it."""
    cast_size: int
    mentions: Indices
    """A row for each mention, in text order: its first token, the token after its last, and its character."""
    is_name: Flags
    is_pronoun: Flags
    turns: Indices
    """A row for each quotation that is spoken aloud: its first token, the token after its last, speaker, addressee."""
    confidence: np.ndarray

    @cached_property
    def _quoted_before(self) -> Indices:
        return np.concatenate([[0], np.cumsum(self.quoted)])

    def quoted_share(self, starts: Indices, ends: Indices) -> np.ndarray:
        """The share of each span's tokens that are quoted."""
        return (self._quoted_before[ends] - self._quoted_before[starts]) / np.maximum(ends - starts, 1)

    def ends(self, starts: Indices) -> Indices:
        """Where each of some stretches ends, if they follow one another to the end of the book."""
        return np.append(starts[1:], len(self.words))

    def chapter_around(self, tokens: Indices) -> tuple[Indices, Indices]:
        """The first token of each token's chapter, and the token after its last."""
        index = holding(self.chapters, tokens)
        return self.chapters[index], self.ends(self.chapters)[index]

    def count(self, words: Collection[str], starts: Indices, ends: Indices) -> Indices:
        """How often some words are used in each span."""
        used = np.flatnonzero(self.uses(*words))
        return np.searchsorted(used, ends) - np.searchsorted(used, starts)

    def uses(self, *words: str) -> Flags:
        """For each token, whether it is one of some words."""
        return np.isin(self.words, [self.types.get(word, -1) for word in words], kind="table")


def holding(starts: Indices, tokens: Indices) -> Indices:
    """For each token, the index of the stretch that holds it."""
    return np.searchsorted(starts, tokens, side="right") - 1


def read_story(document: Document, cast: Cast) -> Story:
    """The arrays of a book that has at least one token."""
    index = {character.id: number for number, character in enumerate(cast.characters)}
    numbers: dict[str, int] = {}
    forms = {word: numbers.setdefault(word.lower(), len(numbers)) for word in dict.fromkeys(document.words)}
    quoted, narrator = document.spoken(), np.full(len(document.words), -1)
    speeches = token_spans(document, [(speech.start, speech.end) for speech in cast.speeches])
    for start, end in speeches.tolist():
        quoted[start:end] = True
    for told in cast.narration:
        narrator[document.token_at(told.start) : document.token_after(told.end)] = index[told.narrator]
    aloud = [number for number, speech in enumerate(cast.speeches) if speech.kind != "letter"]
    voices = [
        [index.get(who or "", -1) for who in (cast.speeches[i].speaker, cast.speeches[i].addressee)] for i in aloud
    ]
    own = [(m.start, m.end, i, m.kind) for i, character in enumerate(cast.characters) for m in character.mentions]
    own.sort()
    chapters = np.union1d([0], document.token_at([chapter.start for chapter in document.layout.chapters]))
    chapters = chapters[chapters < len(document.words)].astype(np.int64)
    units = np.union1d(chapters, _units(document, quoted))
    return Story(
        types=numbers,
        words=np.fromiter(map(forms.__getitem__, document.words), np.int64),
        quoted=quoted,
        narrator=narrator,
        chapters=chapters,
        paragraphs=document.paragraphs,
        sentences=np.union1d([0], document.sentences),
        units=units,
        set_off=np.array([unit > 0 and _is_set_off(document, unit) for unit in units.tolist()]),
        cast_size=len(index),
        mentions=np.column_stack([token_spans(document, [m[:2] for m in own]), np.array([m[2] for m in own], int)]),
        is_name=np.array([m[3] == "name" for m in own], dtype=bool),
        is_pronoun=np.array([m[3] == "pronoun" for m in own], dtype=bool),
        turns=np.column_stack([speeches[aloud], np.array(voices, dtype=np.int64).reshape(-1, 2)]),
        confidence=np.array([cast.speeches[i].confidence or 0.5 for i in aloud]),
    )


def _units(document: Document, quoted: Flags) -> list[int]:
    paragraphs, units = set(document.paragraphs.tolist()), [0]
    for start in document.sentences.tolist():
        if start in paragraphs or (start - units[-1] >= UNIT and not quoted[start]):
            units.append(start)
    return units


def _is_set_off(document: Document, token: int) -> bool:
    between = document.text[document.ends[token - 1] : document.starts[token]]
    return between.count("*") > 2 or document.words[token - 1] in ("*", "⁂")
