"""LLM-Coref's `marked` prompt: candidate mentions are numbered, and the reply groups the numbers."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from pydantic import BaseModel

from llmnet.annotations import Gender, Mention, Span
from llmnet.llm.calls.cache import Marks
from llmnet.llm.calls.client import Client
from llmnet.llm.calls.request import Request, digest
from llmnet.llm.reading.chains import Chains, Found, read_chains
from llmnet.llm.reading.passages import Passage, bracketed, nested
from llmnet.llm.reading.speech import Quotations, Speech, asks_for_voices
from llmnet.llm.tasks.task import PassageQuestion
from llmnet.llm.template import Template


class MarkedCharacter(BaseModel):
    names: list[str]
    gender: Gender
    mentions: list[int]


class MarkedReply(BaseModel):
    characters: list[MarkedCharacter]


class NumberedCharacter(BaseModel):
    id: int
    names: list[str]
    gender: Gender
    mentions: list[int]


class VoicedMarkedReply(BaseModel):
    characters: list[NumberedCharacter]
    narrator: int | None = None
    speech: list[Speech] = []


@dataclass(frozen=True)
class MarkedQuestion(PassageQuestion):
    """A passage with its marks, which are numbered in order."""

    marks: Marks
    template: Template

    def request(self) -> Request:
        text, marks = self.passage.text, [(mark, number) for number, mark in enumerate(self.marks)]
        tokens = 40 + round(3.2 * len(marks))
        bounds = {"characters": 3 + len(marks) // 4, "names": 6, "mentions": len(marks)}
        if not asks_for_voices(self.template):
            return Request(self.template.fill(passage=bracketed(text, marks)), MarkedReply, tokens, bounds)
        quotations = Quotations(self.passage)
        prompt = self.template.fill(passage=bracketed(text, marks, quotations.tags), quotations=len(quotations.quotes))
        return Request(prompt, VoicedMarkedReply, tokens + quotations.reply_tokens, bounds | quotations.bounds)

    def read(self, reply: MarkedReply | VoicedMarkedReply) -> Chains:
        known, offered = range(len(self.marks)), set(self.marks)
        found = [
            Found(one.names, one.gender, [self.marks[number] for number in one.mentions if number in known])
            for one in reply.characters
        ]
        misfits = sum(number not in known for one in reply.characters for number in one.mentions)
        if isinstance(reply, MarkedReply):
            return read_chains(self.passage, found, misfits, offered=offered)
        quotations = Quotations(self.passage)
        voices = quotations.read([one.id for one in reply.characters], reply.speech, reply.narrator)
        implied = quotations.implied(voices, sorted(offered.difference(*(one.spans for one in found))))
        found = [replace(one, spans=[*one.spans, *implied[index]]) for index, one in enumerate(found)]
        return quotations.added_to(read_chains(self.passage, found, misfits, offered=offered), voices)

    def shorter(self) -> list["MarkedQuestion"]:
        spans = [self.passage.in_book(mark) for mark in self.marks]
        return [MarkedQuestion(half, marks_in(half, spans), self.template) for half in self.passage.halves()]


def marks_in(passage: Passage, spans: Sequence[Span]) -> Marks:
    """The marks for those spans of the book, sorted by their starts, that lie in a passage or its context."""
    start, end = int(passage.document.starts[passage.context]), passage.span[1]
    near = spans[bisect_left(spans, start, key=_start) : bisect_left(spans, end, key=_start)]
    return tuple(nested(filter(None, map(passage.in_text, near))))


def _start(span: Span) -> int:
    return span[0]


def marked_questions(
    client: Client | None, passages: Sequence[Passage], template: Template, candidates: Callable[[], Sequence[Mention]]
) -> list[MarkedQuestion]:
    """A question for each passage. Marks are cached by its text, so other weights do not make anyone pay again.

    `candidates` runs the bundled model over the book, and is called only if some passage has no marks yet.
    """
    spans = cache(lambda: sorted((mention.start, mention.end) for mention in candidates()))
    if client is None:
        return [MarkedQuestion(passage, marks_in(passage, spans()), template) for passage in passages]
    questions = []
    for passage in passages:
        key = digest("marks", passage.text)
        if not _stored(client, key, passage):
            client.cache.put_marks(key, marks_in(passage, spans()))
        client.keys.add(key)
        versions = [MarkedQuestion(passage, marks, template) for marks in _stored(client, key, passage)]
        answered = (question for question in versions if len(versions) > 1 and client.has_reply(question.request()))
        questions.append(next(answered, versions[0]))
    return questions


def _stored(client: Client, key: str, passage: Passage) -> list[Marks]:
    """The cached ways of marking a passage. An imported file may be damaged, so each must fit the text."""
    size = len(passage.text)
    return [marks for marks in client.cache.marks(key) if all(0 <= start < end <= size for start, end in marks)]
