"""Cuts a book into utterances: what one voice says or writes at one go, and the dialogue inside letters and tales."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from llmnet.annotations import Span
from llmnet.text.document import Indices
from llmnet.text.speech import is_speech
from llmnet.voices.insets import Inset
from llmnet.voices.model import Kind
from llmnet.voices.words import Words


@dataclass(frozen=True, eq=False)
class Utterance:
    """Token spans in one voice. `frame` is the whole of a letter, with any signature that stands outside its marks."""

    kind: Kind
    parts: list[Span]
    frame: Span


class Level:
    """The utterances at one depth, in text order: those of the story, or those inside its letters and tales."""

    def __init__(self, words: Words, utterances: Sequence[Utterance]) -> None:
        self.utterances, self.size = utterances, len(utterances)
        self.starts = np.array([u.parts[0][0] for u in utterances], dtype=np.int64)
        self.ends = np.array([u.parts[-1][1] for u in utterances], dtype=np.int64)
        self.spoken = words.covered([part for utterance in utterances for part in utterance.parts])
        self.is_letter = np.array([u.kind == "letter" for u in utterances], dtype=bool)
        self.is_tale = np.array([u.kind == "tale" for u in utterances], dtype=bool)

    def last_begun(self, tokens: Indices) -> Indices:
        """For each token, the last utterance to start at or before it: the one that holds it, if it is `spoken`."""
        return self.starts.searchsorted(tokens, side="right") - 1


def _inner_quotes(words: list[str], start: int, end: int) -> Iterator[Span]:
    """Speech in the inner marks. A mark that is never closed runs to the end of the part."""
    opened = None
    for token in range(start, end + 1):
        if opened is not None and (token == end or words[token] == "’"):
            if opened < token and is_speech(words, opened, token):
                yield opened, token
            opened = None
        elif token < end and words[token] == "‘" and opened is None:
            opened = token + 1


def _speech(span: Span) -> Utterance:
    return Utterance("speech", [span], span)


def find_utterances(words: Words, quotes: Sequence[Span], insets: Sequence[Inset]) -> tuple[Level, Level]:
    """The story's utterances, and those inside its letters and tales, given the token spans of its quotations."""
    continuing = {quote.start for quote in words.document.quotes if quote.continues}
    speeches: list[list[Span]] = []
    for quote in quotes:
        if speeches and quote[0] in continuing:
            speeches[-1].append(quote)
        else:
            speeches.append([quote])
    firsts = np.array([parts[0][0] for parts in speeches], dtype=np.int64)
    outer: list[Utterance] = []
    inner: list[Utterance] = []
    taken: set[int] = set()
    for inset in insets:
        held = list(range(*firsts.searchsorted([inset.start, inset.end])))
        if inset.kind == "tale":
            long = [number for number in held if len(speeches[number]) > 1]
            held = list(range(long[0], long[-1] + 1)) if long else []
        parts = [part for number in held for part in speeches[number]]
        if inset.quoted:
            inner += [_speech(span) for part in parts for span in _inner_quotes(words.document.words, *part)]
        else:
            inner += map(_speech, parts)
            first, last = words.paragraph[[inset.start, inset.end - 1]]
            parts = list(pairwise(words.paragraph_edges[first : last + 2].tolist()))
        if parts:
            outer.append(Utterance(inset.kind, parts, (inset.start, inset.end)))
        taken.update(held)
    outer += [Utterance("speech", p, (p[0][0], p[-1][1])) for number, p in enumerate(speeches) if number not in taken]
    return Level(words, sorted(outer, key=lambda utterance: utterance.parts[0])), Level(words, inner)
