"""A passage's numbered quotations, and what a reply says of their speakers and addressees and of the narrator."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import BaseModel

from llmnet.annotations import Mention, Quotation, ReadPassage, Span
from llmnet.lang.en.pronouns import person_of
from llmnet.llm.reading.chains import Chains
from llmnet.llm.reading.passages import Passage
from llmnet.llm.reading.thin import check_misfits, check_quotations
from llmnet.llm.template import Template
from llmnet.llm.usage import Usage
from llmnet.text.document import Quote

VARIABLE = "quotations"
SURE = 0.95
"""The confidence of a speaker that an LLM gives. It is nominal, since a reply holds no probabilities."""
TAG = re.compile(r"<q\d+>")


class Speech(BaseModel):
    speaker: int | None
    to: int | None
    quotes: list[int]


def asks_for_voices(template: Template) -> bool:
    """A prompt that does not count the quotations is sent without their numbers, and asked for characters alone."""
    return VARIABLE in template.used


@dataclass(frozen=True)
class Voices:
    """The speaker and the addressee of each quotation that a reply covers, and the narrator.

    People are indices into the reply's characters. `misfits` counts the numbers that led nowhere.
    """

    said: dict[int, tuple[int | None, int | None]]
    narrator: int | None
    misfits: int


@dataclass(frozen=True)
class Quotations:
    """The quotations that reach into a passage or its context, numbered in order."""

    passage: Passage

    @cached_property
    def quotes(self) -> Sequence[Quote]:
        quotes, passage = self.passage.document.quotes, self.passage
        first = bisect_right(quotes, passage.context, key=lambda quote: quote.end)
        return quotes[first : bisect_left(quotes, passage.last, key=lambda quote: quote.start)]

    @cached_property
    def spans(self) -> list[Span]:
        """Where each stands in the passage's text."""
        passage = self.passage
        return [passage.of_tokens(max(q.start, passage.context), min(q.end, passage.last)) for q in self.quotes]

    @property
    def tags(self) -> list[tuple[int, str]]:
        """Each one's label, and the position before its opening mark."""
        text = self.passage.text
        return [(start - text.endswith("“", 0, start), f"<q{n}>") for n, (start, _) in enumerate(self.spans)]

    @property
    def bounds(self) -> dict[str, int]:
        return dict.fromkeys(("speech", "quotes"), len(self.quotes))

    @property
    def reply_tokens(self) -> int:
        return 15 + 4 * len(self.quotes)

    def read(self, ids: Sequence[int], speech: Sequence[Speech], narrator: int | None) -> Voices:
        """The voices in a reply whose characters have these `ids`."""
        index: dict[int | None, int | None] = {own: ids.index(own) for own in ids} | {None: None}
        said: dict[int, tuple[int | None, int | None]] = {}
        listed = [(number, one) for one in speech for number in one.quotes]
        for number, one in listed:
            if 0 <= number < len(self.quotes) and one.speaker in index:
                said.setdefault(number, (index[one.speaker], None if one.to == one.speaker else index.get(one.to)))
        misfits = len(listed) - len(said)
        check_misfits(misfits, len(listed), "speech must give each quotation once, to the id of a listed character")
        check_quotations([n for n, quote in enumerate(self.quotes) if quote.start >= self.passage.first], said)
        return Voices(said, index.get(narrator), misfits + (narrator not in index))

    def implied(self, voices: Voices, marks: Iterable[Span]) -> dict[int | None, list[Span]]:
        """Those of some marks that go without saying, by person: a speaker's "I" and "you", and the narrator's "I"."""
        text, found = self.passage.text, defaultdict(list)
        for start, end in marks:
            if (person := person_of(text[start:end])) not in ("I", "you"):
                continue
            number = bisect_right(self.spans, start, key=lambda span: span[0]) - 1
            opening, closing = self.spans[number] if number >= 0 else (0, 0)
            if start >= closing:
                found[voices.narrator if person == "I" else None].append((start, end))
            elif text.rfind("‘", opening, start) <= text.rfind("’", opening, start):
                found[voices.said.get(number, (None, None))[person == "you"]].append((start, end))
        return found

    def added_to(self, chains: Chains, voices: Voices) -> Chains:
        """The chains with the passage's own quotations and its narrator, each person as one of their mentions."""
        passage, mentions = self.passage, defaultdict(list)
        for mention in chains.mentions:
            mentions[mention.chain].append(mention)

        def nearest(person: int | None, offset: int) -> Span | None:
            return None if person is None else _standing_for(mentions[person], offset, chains.start)

        quotations = []
        for number, (speaker, addressee) in sorted(voices.said.items()):
            if (quote := self.quotes[number]).start >= passage.first:
                start, end = passage.document.offsets(quote.start, quote.end)
                quotations.append(Quotation(start, end, nearest(speaker, start), SURE, nearest(addressee, start), True))
        return replace(
            chains,
            quotations=quotations,
            passage=ReadPassage(*passage.span, nearest(voices.narrator, chains.start)),
            dropped=chains.dropped + Usage(dropped_numbers=voices.misfits),
        )


def _standing_for(mentions: Collection[Mention], offset: int, body: int) -> Span | None:
    """A name if there is one. The context's mentions come last, since the book keeps another reply's for it."""
    best = min(mentions, key=lambda m: (m.start < body, m.kind != "name", abs(m.start - offset)), default=None)
    return (best.start, best.end) if best else None
