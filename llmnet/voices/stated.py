"""The speakers, addressees and narrators that an LLM has given, which stand in place of the fitted models' choice."""

from collections.abc import Mapping

import numpy as np

from llmnet.annotations import Annotations, Quotation, Span
from llmnet.text import is_english
from llmnet.text.document import Indices
from llmnet.voices.mentions import NOBODY, UNNAMED, Mentions
from llmnet.voices.words import Words


def tellers(annotations: Annotations, mentions: Mentions) -> dict[Span, int]:
    """For each passage that has a narrator, the index of a mention of them."""
    told = ((passage, mentions.find(passage.narrator)) for passage in annotations.passages if passage.narrator)
    return {(passage.start, passage.end): index for passage, index in told if index is not None}


def with_tellers(found: Indices, words: Words, mentions: Mentions, told: Mapping[Span, int]) -> Indices:
    """The narrator of each paragraph, with the LLM's wherever no named one was `found`.

    In English, the chains of "I" have already had their say, paragraph by paragraph. In another language, a narrator
    whom a passage does not name is the one who was last named, or else the first to be.
    """
    if not told:
        return found
    stated, english = found.copy(), is_english(words.document)
    people = mentions.known[list(told.values())].tolist()
    latest = next((person for person in people if person != NOBODY), UNNAMED)
    for (start, end), person in zip(told, people, strict=True):
        latest = latest if person == NOBODY else person
        if person != NOBODY or not english:
            first, last = words.paragraph[words.document.token_at([start, end - 1])]
            stated[first : last + 1] = latest
    return np.where(np.isin(found, (NOBODY, UNNAMED)), stated, found)


def parties(quotation: Quotation, mentions: Mentions, people: Indices) -> list[int]:
    """The rows of a settled quotation's speaker and addressee, given the row of each mention."""
    indices = (span and mentions.find(span) for span in (quotation.speaker, quotation.addressee))
    return [NOBODY if index is None else int(people[index]) for index in indices]
