"""What was asked and what came back, for those who work on a prompt."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Exchange:
    """A question about a span of the text, with each raw reply in order. `problem` says why none could be used."""

    step: str
    start: int
    end: int
    prompt: str
    replies: tuple[str, ...]
    problem: str = ""
