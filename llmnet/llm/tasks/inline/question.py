"""LLM-Coref's `inline` prompt: the reply repeats the passage with each mention wrapped in its character's number."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from pydantic import BaseModel

from llmnet.annotations import Gender, Span
from llmnet.llm.calls.request import Request
from llmnet.llm.reading.align import Words, align
from llmnet.llm.reading.chains import Chains, Found, read_chains
from llmnet.llm.reading.passages import bracketed
from llmnet.llm.reading.speech import TAG, Quotations, Speech, asks_for_voices
from llmnet.llm.tasks.task import PassageQuestion
from llmnet.llm.template import Template

_SIGN = re.compile(r"(\[|\]\d{0,6})")
_LEAST_COPIED = 0.7
_LONGEST_OMISSION = 80
_MOST_DRIFT = 2


class InlineCharacter(BaseModel):
    id: int
    names: list[str]
    gender: Gender


class InlineReply(BaseModel):
    characters: list[InlineCharacter]
    text: str
    pronouns: list[str]


class VoicedInlineReply(InlineReply):
    narrator: int | None = None
    speech: list[Speech] = []


@dataclass(frozen=True)
class InlineQuestion(PassageQuestion):
    """A passage to be repeated."""

    template: Template

    def request(self) -> Request:
        text = self.passage.text
        bounds = {"characters": 3 + len(text) // 150, "names": 6, "text": 2 * len(text), "pronouns": 30}
        tokens = 80 + round(len(text.encode()) / 3)
        if not asks_for_voices(self.template):
            return Request(self.template.fill(passage=text), InlineReply, tokens, bounds)
        quotations = Quotations(self.passage)
        prompt = self.template.fill(passage=bracketed(text, (), quotations.tags), quotations=len(quotations.quotes))
        return Request(prompt, VoicedInlineReply, tokens + quotations.reply_tokens, bounds | quotations.bounds)

    def read(self, reply: InlineReply) -> Chains:
        plain, wrapped = unwrap(TAG.sub("", reply.text))
        source, copy = Words.of(self.passage.text), Words.of(plain)
        aligned = align(source.forms, copy.forms)
        _check_whole(source, aligned)
        starts, ends = [span[0] for span in copy.spans], [span[1] for span in copy.spans]
        listed = {character.id for character in reply.characters}
        spans: dict[int, list[Span]] = defaultdict(list)
        misfits = 0
        for (start, end), number in wrapped:
            first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
            found = number in listed and first <= last and first in aligned and last in aligned
            if found and abs(aligned[last] - aligned[first] - (last - first)) <= _MOST_DRIFT:
                spans[number].append((source.spans[aligned[first]][0], source.spans[aligned[last]][1]))
            else:
                misfits += 1
        characters = [Found(one.names, one.gender, spans.pop(one.id, [])) for one in reply.characters]
        pronouns = {word.casefold() for word in reply.pronouns}
        chains = read_chains(self.passage, characters, misfits, offered=None, pronouns=pronouns)
        if not isinstance(reply, VoicedInlineReply):
            return chains
        quotations = Quotations(self.passage)
        voices = quotations.read([one.id for one in reply.characters], reply.speech, reply.narrator)
        return quotations.added_to(chains, voices)

    def shorter(self) -> list["InlineQuestion"]:
        return [InlineQuestion(half, self.template) for half in self.passage.halves()]


def unwrap(text: str) -> tuple[str, list[tuple[Span, int]]]:
    """A text without its brackets, and each wrapped span of it with its number. A stray bracket is ignored.

    >>> unwrap("[[her]1 father]0 came")
    ('her father came', [((0, 3), 1), ((0, 10), 0)])
    """
    pieces, opened, wrapped, length = [], [], [], 0
    for piece in _SIGN.split(text):
        if piece == "[":
            opened.append(length)
        elif not piece.startswith("]"):
            pieces.append(piece)
            length += len(piece)
        elif opened:
            start = opened.pop()
            wrapped += [((start, length), int(piece[1:]))] if piece[1:] else []
    return "".join(pieces), wrapped


def _check_whole(source: Words, aligned: dict[int, int]) -> None:
    """A part that the model left out must not read as a part without characters."""
    copied = [-1, *aligned.values(), len(source.forms)]
    omitted = max(after - before - 1 for before, after in pairwise(copied))
    if omitted > _LONGEST_OMISSION or len(aligned) < _LEAST_COPIED * len(source.forms):
        raise ValueError("text must repeat the whole passage word for word, with nothing left out")
