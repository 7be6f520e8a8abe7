"""Where mentions stand among a book's tokens and quotations."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from llmnet.annotations import Mention
from llmnet.lang.en.cues import ENDEARMENTS
from llmnet.lang.en.pronouns import Person, person_of
from llmnet.pairs import token_spans
from llmnet.text.document import Document, Indices

_BEFORE_ADDRESS = frozenset("“ , ! ? . ; : -- ... oh o ah".split())
_AFTER_ADDRESS = frozenset("” , ! ? . ; : -- ...".split())


@dataclass(frozen=True, eq=False)
class Sites:
    """Where mentions stand among the tokens, in lists that run parallel to `mentions`."""

    mentions: Sequence[Mention]
    starts: list[int]
    ends: list[int]
    quote: list[int]
    """The quotation that holds each mention, or -1."""
    chapter: list[int]
    pronoun: list[Person | None]
    address: list[bool]
    """Whether the mention calls on someone, as in "Come here, my dear Harriet"."""
    narration: np.ndarray
    """For each token of the document, whether it is outside quotations."""

    @cached_property
    def narrating(self) -> np.ndarray:
        """Whether each mention is an "I" outside quotations."""
        return np.array([p == "I" and quote < 0 for p, quote in zip(self.pronoun, self.quote, strict=True)], dtype=bool)


def is_address(words: list[str], start: int, end: int) -> bool:
    """Whether some tokens are set off as a call to someone is."""
    while start and words[start - 1].lower() in ENDEARMENTS:
        start -= 1
    end += end < len(words) and words[end] in ("dear", "darling")
    return words[start - 1].lower() in _BEFORE_ADDRESS and end < len(words) and words[end] in _AFTER_ADDRESS


def locate(document: Document, mentions: Sequence[Mention], quotes: Indices) -> Sites:
    """Find the mentions among a document's tokens, given the token spans of its quotations."""
    numbers = np.full(len(document.words), -1)
    for number, (start, end) in enumerate(quotes.tolist()):
        numbers[start:end] = number
    spans = token_spans(document, [(mention.start, mention.end) for mention in mentions])
    starts, ends, quote = spans[:, 0].tolist(), spans[:, 1].tolist(), numbers[spans[:, 0]].tolist()
    words = document.words
    pronoun = [
        person_of(words[start]) if mention.kind != "name" and end - start == 1 else None
        for mention, start, end in zip(mentions, starts, ends, strict=True)
    ]
    address = [
        number >= 0 and not person and not mention.plural and end - start < 6 and is_address(words, start, end)
        for mention, number, person, start, end in zip(mentions, quote, pronoun, starts, ends, strict=True)
    ]
    chapter = document.chapter_at([mention.start for mention in mentions]).tolist()
    return Sites(mentions, starts, ends, quote, chapter, pronoun, address, numbers < 0)


def find_phrases(words: list[str], phrases: Iterable[str]) -> Iterator[tuple[int, int, str]]:
    """The token spans of phrases, the longest first. Full stops do not count, nor a capital that opens a sentence.

    >>> list(find_phrases("The cook met Ann Lee".split(), ["the cook", "Ann", "Ann Lee"]))
    [(0, 2, 'the cook'), (3, 5, 'Ann Lee')]
    """
    given = {"".join(phrase.replace("’", "'").replace(".", "").split()): phrase for phrase in phrases}
    known = {key[:1].upper() + key[1:]: phrase for key, phrase in given.items()} | given
    beginnings = {key[:length] for key in known for length in range(1, len(key) + 1)}
    plain, done = [word.replace(".", "") or word for word in words], 0
    for start in (start for start, word in enumerate(plain) if word in beginnings):
        found, joined = None, ""
        for end in range(start, len(words)) if start >= done else ():
            if (joined := joined + plain[end]) not in beginnings:
                break
            found = (start, end + 1, known[joined]) if joined in known else found
        if found:
            yield found
            done = found[1]
