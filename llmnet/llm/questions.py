"""Asking a task's questions together, and shortening those that do not fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from llmnet.annotations import Gap, Span
from llmnet.llm.calls.client import Client
from llmnet.llm.calls.request import Request, digest
from llmnet.llm.calls.together import together
from llmnet.llm.errors import TooLong, Unanswered
from llmnet.llm.transcript import Exchange
from llmnet.progress import Progress

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_MOST_HALVINGS = 4


class Question(Protocol[T_co]):
    """One question about a stretch of a book: how to ask it, and how to read the reply."""

    @property
    def span(self) -> Span:
        """What is left uncovered without an answer."""

    def request(self) -> Request: ...

    def read(self, reply: Any) -> T_co:
        """The answer in a reply that matches the schema. Raises `ValueError` to have the model try again."""

    def shorter(self) -> "Sequence[Question[T_co]]":
        """Questions with shorter prompts and replies that can take this one's place, if there are any."""


@dataclass(frozen=True)
class Keyed(Generic[T]):
    """A question whose reply is cached by what it is `about`, whatever its prompt shows."""

    question: Question[T]
    about: str

    @property
    def span(self) -> Span:
        return self.question.span

    def request(self) -> Request:
        return replace(self.question.request(), about=self.about)

    def read(self, reply: Any) -> T:
        return self.question.read(reply)

    def shorter(self) -> "list[Keyed[T]]":
        return [Keyed(part, digest(self.about, number)) for number, part in enumerate(self.question.shorter())]


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """The answers to some questions, or to the shorter ones that replaced them, and what stayed uncovered, in order."""

    answers: list[T]
    gaps: list[Gap]
    exchanges: list[Exchange]


def run(client: Client, questions: Sequence[Question[T]], step: str, progress: Progress) -> Outcome[T]:
    """Ask every question. If one was held back, raises `Outstanding` once all the others have had their turn."""

    def ask(question: Question[T], halvings: int = _MOST_HALVINGS) -> Outcome[T]:
        shorter = question.shorter() if halvings else ()
        request, heard = question.request(), list[str]()

        def told(problem: str = "") -> list[Exchange]:
            return [Exchange(step, *question.span, request.prompt, tuple(heard), problem)]

        try:
            return Outcome([client.ask(request, question.read, can_shorten=bool(shorter), heard=heard)], [], told())
        except Unanswered as failure:
            if not (shorter and isinstance(failure, TooLong)):
                return Outcome([], [Gap(*question.span, step, str(failure))], told(str(failure)))
        return _joined(together(lambda part: ask(part, halvings - 1), shorter, 1, lambda done, total: None))

    return _joined(together(ask, questions, client.llm.workers, partial(progress, f"{step} by LLM")))


def _joined(parts: Sequence[Outcome[T]]) -> Outcome[T]:
    return Outcome(
        [answer for part in parts for answer in part.answers],
        [gap for part in parts for gap in part.gaps],
        [exchange for part in parts for exchange in part.exchanges],
    )
