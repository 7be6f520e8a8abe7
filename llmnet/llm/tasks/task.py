"""What a task is made of, and what it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Generic, TypeVar

from llmnet.annotations import Annotations, Mention, Span
from llmnet.cast import build_cast
from llmnet.cast.model import Cast
from llmnet.llm.calls.client import Client
from llmnet.llm.questions import Question
from llmnet.llm.reading.passages import Passage, cut
from llmnet.llm.template import Template, Variables
from llmnet.llm.usage import Usage
from llmnet.options import BuildOptions
from llmnet.text.document import Document

T = TypeVar("T")


class Stage(IntEnum):
    """What a task gives. Tasks run in this order, each on what the earlier ones found."""

    MENTIONS = 1
    """Mentions and chains, with or without voices. The bundled model adds the rest."""
    GRAPHS = 2
    """Graphs in place of mentions."""
    CAST = 3
    """Changes to the cast, by name. A reply is cached for the book and the earlier replies, not for the cast shown."""
    DETAILS = 4
    """Anything that leaves the cast as it is. No such task waits for another."""


@dataclass(frozen=True)
class Choice:
    """What the user asked for. `prompt` is LLM-Coref's, and `None` for any other method."""

    method: str
    prompt: str | None
    places: bool | str
    details: Sequence[str] = ()
    """The names of the tasks that are asked for by an option of their own, as with `--relations llm`."""
    review: bool = False
    """Whether LLM-Coref ends with a review of its cast."""


@dataclass(frozen=True)
class PassageQuestion:
    """What the questions about one passage have in common."""

    passage: Passage

    @property
    def span(self) -> Span:
        return self.passage.span

    @property
    def texts(self) -> dict[str, str]:
        """The template's `passage`, and the `context` that is shown before it."""
        text, body = self.passage.text, self.passage.body
        return {"context": text[:body].strip(), "passage": text[body:]}


@dataclass(frozen=True)
class Book:
    """A document with what has been `found` in it so far. `candidates` runs the bundled model for likely mentions.

    There is no `client` when questions are only shown.
    """

    document: Document
    found: Annotations
    options: BuildOptions
    candidates: Callable[[], Sequence[Mention]]
    passage_words: int | None = None
    client: Client | None = None

    @cached_property
    def passages(self) -> list[Passage]:
        return cut(self.document, self.passage_words)

    @cached_property
    def cast(self) -> Cast:
        """A user's corrections are not in it, so they never cost a new request."""
        return build_cast(self.document, self.found, rules=self.options.rules)


@dataclass(frozen=True, kw_only=True)
class Task(Generic[T]):
    """Something that an LLM does to a book. `name` is its folder's and its prompt's; `step` is shown to the user.

    `collect` gets the answers to its `questions`, and returns `book.found` with them, and what it had to drop.
    """

    name: str
    summary: str
    step: str
    stage: Stage
    variables: Variables
    wanted: Callable[[Choice], bool]
    questions: Callable[[Book, Template], Sequence[Question[T]]]
    collect: Callable[[Book, Sequence[T]], tuple[Annotations, Usage]]
    any_language: bool = False


def unzipped(answers: Sequence[tuple[T, Usage]]) -> tuple[list[T], Usage]:
    """Some answers, and all that was dropped from them."""
    return [answer for answer, _ in answers], sum((dropped for _, dropped in answers), Usage())
