"""Who is where, by zero-shot prompt: one request labels all the pairs of a passage at all four stages."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from llmnet.annotations import NarrativeTense, PairLabels, Relation, Span, TemporalSpan, Validity
from llmnet.llm.calls.request import Request
from llmnet.llm.reading.passages import Passage, bracketed, cut
from llmnet.llm.template import Template
from llmnet.llm.usage import Usage
from llmnet.text.document import Document

SpanPair = tuple[Span, Span]
"""A person mention and a place mention."""
Labelled = dict[int, PairLabels]

_TOKENS_PER_PAIR = 34
_MARGIN = 400


class PairAnswer(BaseModel):
    id: int
    validity: Validity
    relation: Relation
    span: TemporalSpan
    tense: NarrativeTense


class SpatialReply(BaseModel):
    pairs: list[PairAnswer]


@dataclass(frozen=True)
class SpatialQuestion:
    """A text and its pairs, by the numbers under which the caller wants their labels."""

    text: str
    pairs: dict[int, SpanPair]
    template: Template
    span: Span = (0, 0)

    def request(self) -> Request:
        people, places = (
            {span: f"{letter}{number}" for number, span in enumerate(sorted(set(spans)))}
            for letter, spans in zip("PL", zip(*self.pairs.values(), strict=True), strict=True)
        )
        lines = (
            f"{number}. {people[person]} {self._quoted(person)} and {places[place]} {self._quoted(place)}"
            for number, (person, place) in enumerate(self.pairs.values())
        )
        prompt = self.template.fill(
            passage=bracketed(self.text, [*people.items(), *places.items()]), pairs="\n".join(lines)
        )
        return Request(prompt, SpatialReply, 10 + _TOKENS_PER_PAIR * len(self.pairs), {"pairs": len(self.pairs)})

    def _quoted(self, span: Span) -> str:
        return f"[{' '.join(self.text[slice(*span)].split())}]"

    def read(self, reply: SpatialReply) -> tuple[Labelled, Usage]:
        answers = {answer.id: answer for answer in reversed(reply.pairs)}
        if missing := [str(number) for number in range(len(self.pairs)) if number not in answers]:
            raise ValueError(f"every pair needs an answer, but these ids have none: {', '.join(missing)}")
        labels = {
            key: PairLabels(answers[n].validity, answers[n].relation, answers[n].span, answers[n].tense)
            for n, key in enumerate(self.pairs)
        }
        return labels, Usage(dropped_numbers=len(reply.pairs) - len(labels))

    def shorter(self) -> list["SpatialQuestion"]:
        keys, middle = list(self.pairs), len(self.pairs) // 2
        return [self._only(keys[:middle]), self._only(keys[middle:])] if middle else []

    def _only(self, keys: list[int]) -> "SpatialQuestion":
        offsets = [offset for key in keys for span in self.pairs[key] for offset in span]
        start = self.text.rfind(" ", 0, max(0, min(offsets) - _MARGIN)) + 1
        end = self.text.find(" ", max(offsets) + _MARGIN)
        pairs = {key: tuple((a - start, b - start) for a, b in self.pairs[key]) for key in keys}
        return replace(self, text=self.text[start : end if end > 0 else None], pairs=pairs)  # type: ignore[arg-type]


def spatial_questions(
    document: Document, pairs: Sequence[SpanPair], template: Template, words: int | None
) -> list[SpatialQuestion]:
    """A question for each passage that has pairs. A pair belongs to the passage in which its later mention starts."""
    passages = cut(document, words)
    starts = [passage.span[0] for passage in passages]
    members = defaultdict(list)
    for number, pair in enumerate(pairs):
        members[max(0, bisect_right(starts, max(pair)[0]) - 1)].append(number)
    questions = []
    for index, numbers in sorted(members.items()):
        spans, own = [span for number in numbers for span in pairs[number]], passages[index]
        first, last = int(document.token_at(min(spans)[0])), int(document.token_after(max(end for _, end in spans)))
        passage = Passage(document, min(own.context, first), own.first, max(own.last, last))
        shown = {number: tuple(map(passage.in_text, pairs[number])) for number in numbers}
        questions.append(SpatialQuestion(passage.text, shown, template, own.span))  # type: ignore[arg-type]
    return questions
