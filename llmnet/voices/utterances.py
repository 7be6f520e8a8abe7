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
    """Token spans in one voice. `frame` is the whole of a letter, with any "she wrote" between its marks."""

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


def _speeches(quotes: Sequence[Span], continuing: set[int]) -> list[list[Span]]:
    """The quotations, with those together that are paragraphs of one speech."""
    speeches: list[list[Span]] = []
    for quote in quotes:
        if speeches and quote[0] in continuing and quote[0] - speeches[-1][-1][1] < 3:
            speeches[-1].append(quote)
        else:
            speeches.append([quote])
    return speeches


def find_utterances(words: Words, quotes: Sequence[Span], insets: Sequence[Inset]) -> tuple[Level, Level]:
    """The story's utterances, and those inside its letters and tales, given the token spans of its quotations."""
    continuing = {quote.start for quote in words.document.quotes if quote.continues}
    firsts = np.array([start for start, _ in quotes], dtype=np.int64)
    outer: list[Utterance] = []
    inner: list[Utterance] = []
    taken: set[Span] = set()
    for inset in insets:
        held = list(quotes[slice(*firsts.searchsorted([inset.start, inset.end]))])
        first, last = words.paragraph[[inset.start, inset.end - 1]]
        paragraphs = list(pairwise(words.paragraph_edges[first : last + 2].tolist()))
        if inset.kind == "tale":
            long = [parts for parts in _speeches(held, continuing) if len(parts) > 1]
            parts = held = [quote for quote in held if long and long[0][0] <= quote <= long[-1][-1]]
        elif inset.quoted:
            # A greeting or a signature often stands outside the marks.
            marked = {int(words.paragraph[start]) for start, _ in held}
            parts = sorted(held + [span for number, span in enumerate(paragraphs, first) if number not in marked])
        else:
            parts = paragraphs
        if inset.quoted:
            inner += [_speech(span) for quote in held for span in _inner_quotes(words.document.words, *quote)]
        else:
            inner += map(_speech, held)
        if parts:
            outer.append(Utterance(inset.kind, parts, (inset.start, inset.end)))
        taken.update(held)
    speeches = _speeches([quote for quote in quotes if quote not in taken], continuing)
    outer += [Utterance("speech", parts, (parts[0][0], parts[-1][1])) for parts in speeches]
    return Level(words, sorted(outer, key=lambda utterance: utterance.parts[0])), Level(words, inner)
