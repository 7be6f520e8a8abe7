"""Turns LLM-Coref's replies, as an output folder stores them, into training labels."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from llmnet.annotations import Mention, Span
from llmnet.cascade.inputs import NAME, PERSON
from llmnet.errors import LlmnetError
from llmnet.lang.en.pronouns import person_of
from llmnet.output.stored import read_stored
from llmnet.text.document import Document
from llmnet.training.examples import TRAITS, UNKNOWN, Example, from_labels

PASSAGE = 1400
"""About how many tokens make one example."""


def _passages(document: Document) -> Iterator[Span]:
    """The offsets of runs of whole paragraphs, none of which crosses into another chapter."""
    firsts = document.paragraphs
    opens = (
        np.diff(firsts // PASSAGE, prepend=-1) + np.diff(document.chapter_at(document.starts[firsts]), prepend=0) > 0
    )
    return (document.offsets(*span) for span in pairwise([*firsts[opens].tolist(), len(document.words)]))


def _row(mention: Mention, start: int) -> list[int]:
    label, chain = NAME if mention.kind == "name" else PERSON, UNKNOWN if mention.chain is None else mention.chain
    return [mention.start - start, mention.end - start, label, chain, TRAITS.get(mention.gender, UNKNOWN)]


def from_replies(folder: Path) -> list[Example]:
    """The passages of a book that an LLM labelled. A quotation has a speaker where the LLM said who its "I" is."""
    stored = read_stored(folder)
    if stored.run.get("method") != "llm-coref" or not stored.run["options"].get("coref", True):
        raise LlmnetError(
            f"{folder} holds no LLM's coreference. Extract the book with --model, and without --no-coref."
        )
    text, annotations, examples = stored.document.text, stored.annotations, []
    for start, end in _passages(stored.document):
        mentions = [mention for mention in annotations.mentions if start <= mention.start and mention.end <= end]
        if not mentions or any(gap.start < end and start < gap.end for gap in annotations.gaps):
            continue
        selves = [m for m in mentions if m.chain is not None and person_of(text[m.start : m.end]) == "I"]
        speakers = [
            [quotation.start - start, quotation.end - start, chains.pop()]
            for quotation in annotations.quotations
            if len(chains := {m.chain for m in selves if quotation.start <= m.start < quotation.end}) == 1
        ]
        record = {"mentions": [_row(mention, start) for mention in mentions], "speakers": speakers, "pairs": []}
        examples.append(from_labels(record, text[start:end], "characters"))
    return examples
